/* Places the shadow maps: a fine one near the camera, and coarser ones that reach further. */
#ifndef RFX_SCENE_CASCADES_H
#define RFX_SCENE_CASCADES_H

#include "scene/scene.h"

/* The side of each map, for a frame of this height. */
int rfx_shadow_side(int height);

/* Sets `views`, and returns the maps' uniforms. */
SunView rfx_cascades_place(const rfx_scene *scene, const rfx_raster_view *camera, double aspect,
                           int side, rfx_shadow_view views[RFX_SHADOW_MAPS]);

#endif
