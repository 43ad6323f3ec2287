/* Keeps a child's rows while they do not change, so that a still under a costly effect is not
 * worked out again for each frame. Rows that change pass straight through. */
#include "graph/spec.h"

#include <stdlib.h>
#include <string.h>

typedef enum row_state { ROW_UNKNOWN, ROW_MISSED, ROW_KEPT } row_state;

typedef struct cache_renderer {
    rfx_renderer base;
    rfx_picture rows; /* of the bounds' width; allocated once the child first stays the same */
    uint8_t *states;  /* a row_state for each */
    rfx_pixel *drawn; /* the child's last row, as wide as the canvas */
    bool is_keeping;
} cache_renderer;

static void close_cache(rfx_renderer *base)
{
    cache_renderer *cache = (cache_renderer *)base;
    rfx_picture_free(&cache->rows);
    free(cache->states);
    free(cache->drawn);
    cache->states = NULL;
    cache->drawn = NULL;
}

static bool start_keeping(cache_renderer *cache, int canvas_width, rfx_error *error)
{
    const rfx_rect bounds = cache->base.bounds;
    close_cache(&cache->base);
    return rfx_picture_alloc(&cache->rows, bounds.right - bounds.left, bounds.bottom - bounds.top,
                             error) &&
           (cache->states = rfx_alloc((size_t)cache->rows.height, 1, error)) &&
           (cache->drawn = rfx_pixels_alloc((size_t)canvas_width, error));
}

static bool seek(rfx_renderer *base, rfx_rational time, const rfx_view *view, rfx_error *error)
{
    cache_renderer *cache = (cache_renderer *)base;
    const bool is_unchanged = rfx_renderer_is_unchanged(base, time, view);
    /* The child stays at the time at which keeping began, for any row that is still unknown. */
    if (!(is_unchanged && cache->is_keeping)) {
        if (!rfx_renderer_seek_child(base, time, view, error))
            return false;
        cache->is_keeping = is_unchanged && !rfx_rect_is_empty(base->child->bounds);
        base->bounds = base->child->bounds;
        return !cache->is_keeping || start_keeping(cache, view->canvas.width, error);
    }
    base->bounds = base->child->bounds;
    return true;
}

static rfx_sampler_result row(rfx_renderer *base, int y, rfx_pixel *out)
{
    cache_renderer *cache = (cache_renderer *)base;
    const rfx_rect bounds = base->bounds;
    if (!cache->is_keeping)
        return rfx_renderer_row(base->child, y, out);
    if (y < bounds.top || y >= bounds.bottom)
        return RFX_SPAN_MISSED;
    uint8_t *state = &cache->states[y - bounds.top];
    rfx_pixel *kept = rfx_picture_row(&cache->rows, y - bounds.top);
    const size_t bytes = (size_t)cache->rows.width * sizeof *kept;
    if (*state == ROW_UNKNOWN) {
        *state = rfx_renderer_row(base->child, y, cache->drawn) == RFX_SPAN_MISSED ? ROW_MISSED
                                                                                   : ROW_KEPT;
        if (*state == ROW_KEPT)
            memcpy(kept, cache->drawn + bounds.left, bytes);
    }
    if (*state == ROW_MISSED)
        return RFX_SPAN_MISSED;
    memcpy(out + bounds.left, kept, bytes);
    return RFX_SPAN_DRAWN;
}

static const rfx_node_ops OPS = {sizeof(cache_renderer), .close = close_cache, .seek = seek,
                                 .row = row, .summarize = rfx_node_summarize_child};

rfx_node *rfx_node_cache_rows(rfx_node *node, const rfx_inherited *in, rfx_error *error)
{
    const rfx_size canvas = in->graph->frame.canvas;
    rfx_node *cache = rfx_node_alloc(in, &OPS, sizeof *cache, node, error);
    if (cache)
        cache->bytes += (size_t)canvas.width * (size_t)canvas.height * sizeof(rfx_pixel);
    return cache;
}
