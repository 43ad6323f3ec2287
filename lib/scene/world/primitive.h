/* The simple shapes of scene files. Each stands on its origin. */
#ifndef RFX_SCENE_WORLD_PRIMITIVE_H
#define RFX_SCENE_WORLD_PRIMITIVE_H

#include "scene/model/model.h"

typedef enum rfx_solid_kind {
    RFX_BOX,
    RFX_CYLINDER,
    RFX_CONE,
    RFX_SPHERE,
    RFX_TERRAIN
} rfx_solid_kind;
typedef enum rfx_shading { RFX_SHADED_AUTO, RFX_SHADED_FLAT, RFX_SHADED_SMOOTH } rfx_shading;

typedef struct rfx_solid {
    rfx_solid_kind kind;
    rfx_point_option size;
    int sides, seed;
    double taper, arch, lean, rough, hills, valley;
    rfx_shading shading;
} rfx_solid;

rfx_mesh *rfx_make_solid(const rfx_solid *solid, rfx_arena *arena, rfx_error *error);

#endif
