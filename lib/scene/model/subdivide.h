/* The wobble moves only vertices, so a long edge would shear where it should wave. */
#ifndef RFX_SCENE_MODEL_SUBDIVIDE_H
#define RFX_SCENE_MODEL_SUBDIVIDE_H

#include "scene/model/pose.h"

typedef struct rfx_mesh_use {
    rfx_mesh *mesh;
    rfx_mat4 transform; /* of its largest copy, or a crowd's first: the lengths that are measured */
    size_t copies;      /* that may be in view at once */
} rfx_mesh_use;

/* Gives each mesh that needs them its `fine` clusters. Edges are halved until none is longer than
 * `longest`, or than the shortest length that keeps the added triangles within a budget. It opens
 * no cracks. The wave runs up the screen, so for a level camera, lengths along the ground count for
 * only `horizontal_weight`. */
bool rfx_meshes_subdivide(const rfx_mesh_use *uses, size_t count, double longest,
                          double horizontal_weight, rfx_arena *arena, rfx_error *error);

#endif
