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

typedef enum rfx_shape_filter {
    RFX_ALL_SHAPES,
    RFX_OPAQUE_SHAPES,
    RFX_TRANSLUCENT_SHAPES
} rfx_shape_filter;

/* For finding a pass's clusters a chunk at a time. */
typedef struct rfx_cull_cursor {
    size_t most_bytes; /* a chunk ends once drawing it may take this much memory */
    rfx_shape_filter filter;
    bool has_more;
    size_t instanced;
    uint32_t group;
} rfx_cull_cursor;

static inline rfx_cull_cursor rfx_cull_start(rfx_shape_filter filter, size_t most_bytes)
{
    return (rfx_cull_cursor){.most_bytes = most_bytes, .filter = filter};
}

/* Finds the next chunk. False if memory runs out. */
bool rfx_visible_find(rfx_visible *visible, const rfx_render_pass *pass, int width, int height,
                      rfx_cull_cursor *cursor);
void rfx_visible_free(rfx_visible *visible);

#endif
