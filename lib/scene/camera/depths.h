/* The depths that follow a camera's target: the clipping planes, and where the mirage, the fog and
 * the shadows count from. Lengths are in units. */
#ifndef RFX_SCENE_CAMERA_DEPTHS_H
#define RFX_SCENE_CAMERA_DEPTHS_H

#include "scene/camera/camera.h"

/* A depth that is 0 for a camera among things, and lies `lead` before a far camera's target. */
typedef struct rfx_depth_start {
    rfx_depth_range clearances; /* over which it goes from one to the other */
    double lead;
} rfx_depth_start;

/* For a mirage and a fog with these depths, each of which is 0 if it is off. */
rfx_depth_start rfx_depth_start_for_mirage(const rfx_scene_options *options, double wobble,
                                           double dissolve);
rfx_depth_start rfx_depth_start_for_shadows(double shadow_distance);

/* From 0 for a camera among things, to 1 for a far one. */
double rfx_depth_start_farness(const rfx_depth_start *start, double clearance);
double rfx_depth_start_at(const rfx_depth_start *start, double target, double farness);

/* The near and far planes, for a target at that depth and a world that lies within `extent`. */
rfx_depth_range rfx_clipping_planes(const rfx_scene_options *options, double target, double extent);

#endif
