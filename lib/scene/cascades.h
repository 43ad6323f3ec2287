/* Places the shadow maps: a fine one near the camera, and coarser ones that reach further. */
#ifndef RFX_SCENE_CASCADES_H
#define RFX_SCENE_CASCADES_H

#include "scene/scene.h"

/* An orthographic view from the sun, in which `unit` is half the map's width; 0 if it is unused.
 * It moves only in large steps, so that what stands still need seldom be drawn again. */
typedef struct rfx_shadow_view {
    rfx_raster_view view;
    double unit;
} rfx_shadow_view;

/* The side of each map, for a frame of this height. */
int rfx_shadow_side(int height);

/* Sets `views`, and returns the maps' uniforms. */
SunView rfx_cascades_place(const rfx_scene *scene, const rfx_raster_view *camera, double aspect,
                           int side, rfx_shadow_view views[RFX_SHADOW_MAPS]);

#endif
