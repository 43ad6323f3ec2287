/* One entry of a scene file's `objects`, as it is written. */
#ifndef RFX_SCENE_WORLD_OBJECT_H
#define RFX_SCENE_WORLD_OBJECT_H

#include "scene/options/options.h"
#include "scene/world/primitive.h"

typedef enum rfx_object_kind {
    RFX_SHAPE_OBJECT,
    RFX_MODEL_OBJECT,
    RFX_USE_OBJECT,
    RFX_GROUP_OBJECT,
    RFX_OBJECT_KINDS
} rfx_object_kind;

typedef struct rfx_object {
    const yaml_node_t *node;
    rfx_object_kind kind;
    const yaml_node_t *body; /* the value of the key that names its kind */
    const yaml_node_t *material, *repeat, *scatter, *path, *animation; /* each may be NULL */

    rfx_point_option at;
    double turn, tilt, roll, scale;
    bool ground, on_ground;
    rfx_primitive primitive;
    double height; /* 0 keeps a model's own size */
    rfx_up_axis up;
    double speed, stride; /* 0 to derive them from the clip */
    bool closed;
} rfx_object;

/* `nested` is set inside a thing or a copy, where the world position is not known. */
bool rfx_object_read(const rfx_yaml *yaml, const yaml_node_t *node, bool nested,
                     rfx_object *object);

/* Reads the points of a `path`. For free(). */
rfx_vec3 *rfx_waypoints_read(const rfx_yaml *yaml, const yaml_node_t *path);

#endif
