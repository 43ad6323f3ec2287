/* The wobble moves only vertices, so a long edge would shear where it should wave. */
#ifndef RFX_SCENE_SUBDIVIDE_H
#define RFX_SCENE_SUBDIVIDE_H

#include "scene/pose.h"

/* Halves edges until none is longer than `longest` in the pose given, or than the shortest length
 * that keeps the added triangles within a budget. It opens no cracks, even between meshes' seams.
 */
bool rfx_subdivide(rfx_model *model, const rfx_pose *pose, double longest, rfx_error *error);

#endif
