/* A layer that is cut by the alpha of another. */
#include "compose/compose.h"
#include "graph/worker.h"

#include <stdlib.h>

enum { LAYER, MASK };

typedef struct mask_renderer {
    rfx_renderer base;
    rfx_renderer *sides[2];
    rfx_pixel *rows[2], *clear;
    uint32_t *shares;
    uint32_t opacity; /* the mask's */
} mask_renderer;

static void close_mask(rfx_renderer *base)
{
    mask_renderer *renderer = (mask_renderer *)base;
    for (int side = LAYER; side <= MASK; side++) {
        rfx_renderer_close(&renderer->sides[side]);
        free(renderer->rows[side]);
    }
    free(renderer->clear);
    free(renderer->shares);
}

static rfx_coverage cover_of(const rfx_node *node, int side, const rfx_worker *worker,
                             rfx_rational time)
{
    return node->children[side]->ops->cover(node->children[side], worker, time);
}

static rfx_coverage cover(const rfx_node *node, const rfx_worker *worker, rfx_rational time)
{
    const rfx_coverage layer = cover_of(node, LAYER, worker, time);
    return (rfx_coverage){layer.present,
                          cover_of(node, MASK, worker, time).opacity ? layer.opacity : 0,
                          .blend = layer.blend};
}

static bool alloc_rows(mask_renderer *renderer, int width, rfx_error *error)
{
    if (!(renderer->rows[LAYER] = rfx_pixels_alloc((size_t)width, error)) ||
        !(renderer->rows[MASK] = rfx_pixels_alloc((size_t)width, error)) ||
        !(renderer->shares = rfx_pixels_alloc((size_t)width, error)) ||
        !(renderer->clear = rfx_pixels_alloc((size_t)width, error)))
        return false;
    rfx_pixels_fill(renderer->clear, width, RFX_TRANSPARENT);
    return true;
}

static bool seek(rfx_renderer *base, rfx_rational time, const rfx_view *view, rfx_error *error)
{
    mask_renderer *renderer = (mask_renderer *)base;
    if (!renderer->clear && !alloc_rows(renderer, view->canvas.width, error))
        return false;
    for (int side = LAYER; side <= MASK; side++) {
        if (!rfx_renderer_seek(&renderer->sides[side], base->node->children[side], base->worker,
                               time, view, error))
            return false;
        base->bounds = rfx_rect_intersect(renderer->sides[side]->bounds, base->bounds);
    }
    renderer->opacity = (uint32_t)cover_of(base->node, MASK, base->worker, time).opacity;
    return true;
}

static rfx_sampler_result row(rfx_renderer *base, int y, rfx_pixel *out)
{
    const mask_renderer *renderer = (const mask_renderer *)base;
    const int left = base->bounds.left, count = base->bounds.right - left;
    for (int side = MASK; side >= LAYER; side--)
        if (rfx_renderer_row(renderer->sides[side], y, renderer->rows[side]) == RFX_SPAN_MISSED)
            return RFX_SPAN_MISSED;
    const rfx_pixel *restrict mask = renderer->rows[MASK] + left;
    uint32_t *restrict shares = renderer->shares;
    const uint32_t opacity = renderer->opacity * 257;
    for (int x = 0; x < count; x++)
        shares[x] = ((mask[x] >> 24) * opacity + (1 << 15)) >> 16;
    base->worker->clip->kernels->mix(out + left, renderer->clear, renderer->rows[LAYER] + left,
                                     shares, count);
    return RFX_SPAN_DRAWN;
}

static void summarize(const rfx_node *base, const rfx_worker *worker, rfx_rational time,
                      rfx_summary *summary)
{
    RFX_EACH (side, base->children, base->child_count)
        rfx_node_summarize(*side, worker, time, summary);
}

static const rfx_node_ops OPS = {sizeof(mask_renderer), .close = close_mask,
                                 .seek = seek,          .row = row,
                                 .cover = cover,        .summarize = summarize};

static rfx_node *create(const rfx_spec *spec, rfx_node *child, const rfx_inherited *in,
                        rfx_error *error)
{
    rfx_node *node = rfx_node_alloc(in, &OPS, sizeof *node, child, error);
    const rfx_node **sides;
    if (!node || !RFX_NEW(&in->graph->arena, sides, 2, error) ||
        !(sides[LAYER] = rfx_node_create(&spec->children[LAYER], *in, error)))
        return NULL;
    /* A mask has no sky, and is not heard. */
    const size_t sounds = in->report->sounds.count;
    rfx_inherited in_front = *in;
    in_front.has_something_behind = true;
    if (!(sides[MASK] = rfx_node_create(&spec->children[MASK], in_front, error)))
        return NULL;
    in->report->sounds.count = sounds;
    node->children = sides;
    node->child_count = 2;
    node->traits.has_alpha = true;
    node->bytes = sides[LAYER]->bytes + sides[MASK]->bytes;
    return node;
}

/* It is not the source of the group that it lies in, so that group's `crop` is not for it. */
static bool leave_group(const rfx_spec *spec, rfx_inherited *in, rfx_error *error)
{
    (void)spec, (void)error;
    in->layer = NULL;
    return true;
}

const rfx_node_kind rfx_mask_kind = {
    .info.name = "mask", .create = create, .inherit = leave_group, .plans_children = true};
