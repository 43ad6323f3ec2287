/* How a clip walks: how far, and where it puts its feet. */
#ifndef RFX_SCENE_MODEL_GAIT_H
#define RFX_SCENE_MODEL_GAIT_H

#include "scene/model/pose.h"

enum { RFX_GAIT_PHASES = 32, RFX_SOLE_POINTS = 8 };

/* The lowest points of the feet, from back to front, at even phases of a clip. */
typedef struct rfx_soles {
    rfx_vec3 points[RFX_GAIT_PHASES]
                   [RFX_SOLE_POINTS]; /* y is over the floor, or infinite for none */
    double highest_step;              /* higher ground counts as a wall, and lifts no foot */
} rfx_soles;

/* How far along +Z one cycle of the clip walks the model after `transform`; 0 if it does not. */
double rfx_pose_measure_stride(rfx_pose *pose, const rfx_mat4 *transform);

void rfx_pose_measure_soles(rfx_pose *pose, const rfx_mat4 *transform, rfx_soles *soles);

#endif
