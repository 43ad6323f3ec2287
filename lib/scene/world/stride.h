/* Measuring a walk, so that it can be played at the pace of the ground going by. */
#ifndef RFX_SCENE_WORLD_STRIDE_H
#define RFX_SCENE_WORLD_STRIDE_H

#include "scene/model/pose.h"

/* How far the planted feet carry the model along +Z in one cycle of the pose's clip, once
 * `transform` has moved it. 0 if they do not. */
double rfx_pose_measure_stride(rfx_pose *pose, const rfx_mat4 *transform);

#endif
