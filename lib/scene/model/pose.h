/* A model at one time in a clip: its nodes' transforms, and its skinned and morphed vertices. */
#ifndef RFX_SCENE_MODEL_POSE_H
#define RFX_SCENE_MODEL_POSE_H

#include "scene/model/shape.h"

/* One of the clips that a pose is blended from. */
typedef struct rfx_clip_sample {
    const rfx_animation *clip; /* NULL for the rest pose */
    double seconds, weight;
} rfx_clip_sample;

enum { RFX_MOST_BLENDED_CLIPS = 4 };

/* The weights are above 0, and add up to 1. */
typedef struct rfx_clip_blend {
    rfx_clip_sample samples[RFX_MOST_BLENDED_CLIPS];
    int count;
} rfx_clip_blend;

typedef struct rfx_pose {
    const rfx_model *model;
    const rfx_animation *clip; /* NULL for the rest pose */
    rfx_mat4 *nodes;           /* each node's transform to the world */
    rfx_shape *shapes;         /* by instance */
    struct rfx_pose_scratch *scratch;
    rfx_arena arena;
} rfx_pose;

/* Poses the model at time 0. Free the pose even after a failure. */
bool rfx_pose_init(rfx_pose *pose, const rfx_model *model, const rfx_animation *clip,
                   rfx_error *error);
void rfx_pose_free(rfx_pose *pose);

void rfx_pose_seek(rfx_pose *pose, double seconds);

/* In place of its own clip. */
void rfx_pose_blend(rfx_pose *pose, const rfx_clip_blend *blend);

#endif
