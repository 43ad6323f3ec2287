/* The meshes of a scene file's `shape` objects. Each stands on its origin. */
#ifndef RFX_SCENE_WORLD_PRIMITIVE_H
#define RFX_SCENE_WORLD_PRIMITIVE_H

#include "scene/model/model.h"

typedef enum rfx_primitive_kind {
    RFX_PRIMITIVE_BOX,
    RFX_PRIMITIVE_CYLINDER,
    RFX_PRIMITIVE_CONE,
    RFX_PRIMITIVE_SPHERE,
    RFX_PRIMITIVE_TERRAIN,
    RFX_PRIMITIVE_SHAFT
} rfx_primitive_kind;
typedef enum rfx_shading { RFX_SHADED_AUTO, RFX_SHADED_FLAT, RFX_SHADED_SMOOTH } rfx_shading;

typedef struct rfx_primitive {
    rfx_primitive_kind kind;
    rfx_point_option size;
    int sides, seed;
    double taper, arch, lean, rough, hills, valley;
    rfx_shading shading;
} rfx_primitive;

rfx_mesh *rfx_primitive_make_mesh(const rfx_primitive *primitive, rfx_arena *arena,
                                  rfx_error *error);

#endif
