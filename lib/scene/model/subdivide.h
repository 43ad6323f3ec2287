/* Subdivides meshes. The wobble and the wind move only vertices, so long edges would stay straight.
 */
#ifndef RFX_SCENE_MODEL_SUBDIVIDE_H
#define RFX_SCENE_MODEL_SUBDIVIDE_H

#include "scene/model/model.h"

typedef struct rfx_mesh_use {
    rfx_mesh *mesh;
    /* Edges are measured after this. It is that of the largest copy, or of the first instance. */
    rfx_mat4 transform;
    size_t copies;       /* how many may be in view at once */
    double longest_bent; /* the longest edge that its sway allows; or infinity */
} rfx_mesh_use;

/* Builds `fine` clusters by halving edges over `longest`, which may be infinite, and which grows to
 * fit a triangle budget. The wobble varies with screen height, so horizontal lengths are scaled by
 * `horizontal_weight`. */
bool rfx_meshes_subdivide(const rfx_mesh_use *uses, size_t count, double longest,
                          double horizontal_weight, rfx_arena *arena, rfx_error *error);

#endif
