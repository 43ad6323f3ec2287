/* A pass's visible clusters, sorted and batched for the GPU. */
#ifndef RFX_SCENE_GPU_DRAW_QUEUE_H
#define RFX_SCENE_GPU_DRAW_QUEUE_H

#include "scene/raster/cull.h"

/* Flags for the render state, which is set once for a run of batches. */
enum {
    RFX_STATE_CULL_BACK = 1,
    RFX_STATE_MIRRORED = 2,
    RFX_STATE_MASKED = 4,
    RFX_STATE_DISSOLVE = 8,
    RFX_STATE_COUNT = 16
};

/* An opaque cluster, or one translucent triangle. */
typedef struct rfx_draw_item {
    uint32_t draw, first_triangle, triangle_count;
    uint32_t sort_key;
    float depth; /* only if translucent */
    const rfx_cluster *cluster;
} rfx_draw_item;

/* All zero is an empty queue. Its memory is reused from frame to frame. */
typedef struct rfx_draw_queue {
    rfx_visible visible;
    RFX_LIST(rfx_draw_item) opaque;      /* by state, depth and cluster */
    RFX_LIST(rfx_draw_item) translucent; /* far to near */
} rfx_draw_queue;

bool rfx_draw_queue_fill(rfx_draw_queue *queue, const rfx_render_pass *pass, int width, int height,
                         rfx_error *error);
void rfx_draw_queue_free(rfx_draw_queue *queue);

/* The RFX_STATE_ flags of an opaque item. */
unsigned rfx_draw_item_state(const rfx_draw_item *item);

#endif
