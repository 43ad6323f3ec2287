/* The one level of water that mirrors the scene, and the pass that draws what it shows. */
#ifndef RFX_SCENE_WATER_H
#define RFX_SCENE_WATER_H

#include "scene/raster/raster.h"
#include "scene/world/posed_world.h"

/* All zero is none. */
typedef struct rfx_water {
    bool exists, ripples;
    size_t shape; /* among the posed ones, with its highest vertex; or SIZE_MAX for an instance */
    uint32_t vertex;
    double level; /* of an instance */
} rfx_water;

/* The top of the widest shape that reflects. */
rfx_water rfx_water_find(const rfx_posed_world *posed);

/* The size of the mirror image, for a frame that is shaded at that size. Ripples hide a smaller
 * one. */
rfx_size rfx_water_image_size(const rfx_water *water, int width, int height);

/* Gives `pass` its waves. Unless there is no water or the camera is under it, this also describes
 * the image to `pass`, makes the pass that draws it, and returns true. */
bool rfx_water_prepare(const rfx_water *water, rfx_size image, rfx_render_pass *pass,
                       rfx_render_pass *mirrored);

#endif
