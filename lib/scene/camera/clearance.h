/* How much empty space lies before a camera. This tells a camera among things from a far one. */
#ifndef RFX_SCENE_CAMERA_CLEARANCE_H
#define RFX_SCENE_CAMERA_CLEARANCE_H

#include "scene/camera/framing.h"

/* The distance from the eye to the nearest surface, clamped to `range`, in the world's lengths.
 * It is measured in clip space, so under a long lens what lies beside the view is far away. Unlike
 * the nearest depth in view, it does not jump as things enter the frame. The meshes must have
 * their clusters. */
double rfx_clearance(const rfx_posed_world *posed, const rfx_raster_view *view, double aspect,
                     rfx_depth_range range);

#endif
