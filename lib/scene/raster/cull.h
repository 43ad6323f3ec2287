/* Frustum culling: lists a pass's visible clusters, roughly from near to far. */
#ifndef RFX_SCENE_RASTER_CULL_H
#define RFX_SCENE_RASTER_CULL_H

#include "scene/raster/frame.h"

typedef struct rfx_visible_cluster {
    float depth, farthest;
    uint32_t draw;
    const rfx_cluster *cluster;
} rfx_visible_cluster;

/* All zero is empty. Its memory is reused from frame to frame. */
typedef struct rfx_visible {
    RFX_LIST(rfx_draw_call) draws;
    RFX_LIST(rfx_visible_cluster) found;
    RFX_LIST(rfx_visible_cluster) sorted;
} rfx_visible;

/* False if memory runs out. */
bool rfx_visible_find(rfx_visible *visible, const rfx_render_pass *pass, int width, int height);
void rfx_visible_free(rfx_visible *visible);

#endif
