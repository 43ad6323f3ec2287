/* A model at one moment of a clip: where its nodes are, and its skinned and morphed vertices. */
#ifndef RFX_SCENE_MODEL_POSE_H
#define RFX_SCENE_MODEL_POSE_H

#include "scene/model/shape.h"

typedef struct rfx_pose {
    const rfx_model *model;
    const rfx_animation *clip; /* NULL for the rest pose */
    rfx_mat4 *nodes;           /* each to the world */
    rfx_shape *shapes;         /* by instance */
    struct rfx_pose_scratch *scratch;
    rfx_arena arena;
} rfx_pose;

/* Poses the model at time 0. After a failure too, free it. */
bool rfx_pose_init(rfx_pose *pose, const rfx_model *model, const rfx_animation *clip,
                   rfx_error *error);
void rfx_pose_free(rfx_pose *pose);

void rfx_pose_seek(rfx_pose *pose, double seconds);

/* Fills in the midpoints' values, after those of the mesh's own vertices. */
void rfx_mesh_fill_midpoints(const rfx_mesh *mesh, rfx_vec4 *values);

/* How far the planted feet carry the model along +Z in one cycle of the pose's clip, once
 * `transform` has moved it. 0 if they do not. */
double rfx_pose_measure_stride(rfx_pose *pose, const rfx_mat4 *transform);

#endif
