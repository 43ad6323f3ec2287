/* Draws a stack a row at a time, so that each row is blended while it is in cache. */
#include "compose/stack.h"
#include "graph/rounding.h"
#include "graph/worker.h"

#include <stdlib.h>

enum { WORD_BITS = 64, WORDS = RFX_MOST_LAYERS / WORD_BITS };

/* A bit for each layer. */
typedef struct layer_set {
    uint64_t words[WORDS];
} layer_set;

typedef struct layer_state {
    rfx_renderer *renderer; /* NULL until it first shows */
    rfx_coverage coverage;
    rfx_pixel *row; /* where it is drawn to be blended */
} layer_state;

typedef struct stack_renderer {
    rfx_renderer base;
    layer_state *layers;
    layer_state *lone; /* the only one to show, if it needs no blending and goes straight out */
    rfx_pixel background;
    layer_set *touching; /* for each row, the layers whose bounds it crosses */
    layer_set drawn;     /* those that had anything in the last row */
    rfx_pixel *blended;
    const rfx_pixel *last_out;

    /* Enlarged scenery repeats its rows more often than the sprites in front of it do, so the
     * full-width layers at the back are blended into a row of their own. */
    uint64_t scenery; /* of the first word; 0 if there are not several */
    rfx_pixel *scenery_row;
    bool has_scenery_row;
} stack_renderer;

#define EACH_LAYER(layer, renderer) \
    RFX_EACH (layer, (renderer)->layers, (renderer)->base.node->child_count)

static void close_stack(rfx_renderer *base)
{
    stack_renderer *stack = (stack_renderer *)base;
    EACH_LAYER (layer, stack) {
        rfx_renderer_close(&layer->renderer);
        free(layer->row);
    }
    free(stack->layers);
    free(stack->touching);
    free(stack->blended);
    free(stack->scenery_row);
}

static bool alloc_rows(stack_renderer *stack, rfx_size canvas, rfx_error *error)
{
    return (stack->layers =
                rfx_alloc(stack->base.node->child_count, sizeof *stack->layers, error)) &&
           (stack->touching = rfx_alloc((size_t)canvas.height, sizeof *stack->touching, error)) &&
           (stack->blended = rfx_pixels_alloc((size_t)canvas.width, error)) &&
           (stack->scenery_row = rfx_pixels_alloc((size_t)canvas.width, error));
}

static bool is_plain(const rfx_coverage *coverage)
{
    return coverage->opacity == 255 && coverage->blend == RFX_BLEND_NORMAL;
}

static bool hides_all(const rfx_coverage *coverage)
{
    return is_plain(coverage) && coverage->opaque && coverage->fills_frame;
}

/* Front to back, so that what is hidden need not be drawn. */
static void find_coverage(stack_renderer *stack, rfx_rational time)
{
    const rfx_node *node = stack->base.node;
    size_t showing = 0;
    bool hidden = false;
    for (size_t i = node->child_count; i-- > 0;) {
        layer_state *layer = &stack->layers[i];
        rfx_coverage *coverage = &layer->coverage;
        *coverage = node->children[i]->ops->cover(node->children[i], stack->base.worker, time);
        if (!coverage->present)
            rfx_renderer_close(&layer->renderer);
        if (hidden)
            coverage->opacity = 0;
        if (coverage->opacity == 0)
            continue;
        showing++;
        stack->lone = layer;
        hidden = hides_all(coverage);
    }
    if (showing != 1 || !is_plain(&stack->lone->coverage) ||
        !(stack->base.worker->form == RFX_FORM_INDEXED || stack->lone->coverage.hard_edged ||
          stack->background == RFX_TRANSPARENT))
        stack->lone = NULL;
}

static rfx_pixel background_at(const rfx_stack_node *node, const rfx_worker *worker,
                               rfx_rational time)
{
    if (worker->form == RFX_FORM_INDEXED)
        return worker->clip->indexed->background;
    double seconds = rfx_rational_to_double(time) + node->background_offset;
    if (rfx_rational_is_set(worker->rounding_limit))
        seconds = rfx_round_to_hold_key(&node->background, seconds,
                                        rfx_rational_to_double(worker->rounding_limit) -
                                            node->background_start);
    rfx_pixel background = node->is_group ? RFX_TRANSPARENT : worker->clip->matte;
    rfx_kernels_c.over(&background, &(rfx_pixel){rfx_stack_background_at(node, seconds)}, 1);
    return background;
}

static rfx_rect bounds_of(const stack_renderer *stack, const layer_state *layer)
{
    return layer->coverage.opacity ? rfx_rect_intersect(layer->renderer->bounds, stack->base.bounds)
                                   : (rfx_rect){0};
}

/* A group is only as large as its layers. */
static void shrink_to_layers(stack_renderer *stack)
{
    rfx_rect all = {0};
    EACH_LAYER (layer, stack) {
        const rfx_rect own = bounds_of(stack, layer);
        if (!rfx_rect_is_empty(own))
            all = rfx_rect_is_empty(all)
                      ? own
                      : (rfx_rect){RFX_MIN(all.left, own.left), RFX_MIN(all.top, own.top),
                                   RFX_MAX(all.right, own.right), RFX_MAX(all.bottom, own.bottom)};
    }
    stack->base.bounds = all;
}

static void sort_into_rows(stack_renderer *stack)
{
    const rfx_rect all = stack->base.bounds;
    memset(stack->touching + all.top, 0, (size_t)(all.bottom - all.top) * sizeof *stack->touching);
    bool is_scenery = true;
    stack->scenery = 0;
    EACH_LAYER (layer, stack) {
        const ptrdiff_t index = layer - stack->layers;
        const uint64_t bit = UINT64_C(1) << index % WORD_BITS;
        const rfx_rect own = bounds_of(stack, layer);
        if (rfx_rect_is_empty(own))
            continue;
        is_scenery &= index < WORD_BITS && own.left == all.left && own.right == all.right;
        stack->scenery |= is_scenery ? bit : 0;
        for (int y = own.top; y < own.bottom; y++)
            stack->touching[y].words[index / WORD_BITS] |= bit;
    }
    if (__builtin_popcountll(stack->scenery) < 2)
        stack->scenery = 0;
}

static bool seek(rfx_renderer *base, rfx_rational time, const rfx_view *view, rfx_error *error)
{
    stack_renderer *stack = (stack_renderer *)base;
    const rfx_stack_node *node = (const rfx_stack_node *)base->node;
    if (!stack->layers && !alloc_rows(stack, view->canvas, error))
        return false;
    time = rfx_time_since(node->start, time);
    stack->last_out = NULL;
    stack->has_scenery_row = false;
    stack->background = background_at(node, base->worker, time);
    find_coverage(stack, time);
    /* A layer might draw past the bounds of a stack that is smaller than the canvas. */
    if (!rfx_rect_fills(view->scissor, view->canvas))
        stack->lone = NULL;

    rfx_view frame = *view;
    frame.blank = stack->lone ? stack->background : RFX_TRANSPARENT;
    EACH_LAYER (layer, stack)
        if (layer->coverage.opacity &&
            !((layer->row || (layer->row = rfx_pixels_alloc((size_t)view->canvas.width, error))) &&
              rfx_renderer_seek(&layer->renderer, node->node.children[layer - stack->layers],
                                base->worker, time, &frame, error)))
            return false;
    if (node->is_group)
        shrink_to_layers(stack);
    if (!stack->lone)
        sort_into_rows(stack);
    return true;
}

/* Draws each layer into its own row. Gives those whose rows differ from their last. */
static layer_set draw_layers(stack_renderer *stack, int y)
{
    layer_set changed = {{0}};
    for (int word = 0; word < WORDS; word++) {
        uint64_t drawn = 0;
        for (uint64_t left = stack->touching[y].words[word]; left; left &= left - 1) {
            const layer_state *layer = &stack->layers[word * WORD_BITS + __builtin_ctzll(left)];
            const rfx_sampler_result result = rfx_renderer_row(layer->renderer, y, layer->row);
            drawn |= result != RFX_SPAN_MISSED ? left & -left : 0;
            changed.words[word] |= result == RFX_SPAN_DRAWN ? left & -left : 0;
        }
        changed.words[word] |= drawn ^ stack->drawn.words[word];
        stack->drawn.words[word] = drawn;
    }
    return changed;
}

static bool is_empty(const layer_set *set)
{
    return memcmp(set, &(layer_set){{0}}, sizeof *set) == 0;
}

static void copy_row(const stack_renderer *stack, rfx_pixel *to, const rfx_pixel *from)
{
    const rfx_rect all = stack->base.bounds;
    if (to != from)
        memcpy(to + all.left, from + all.left, (size_t)(all.right - all.left) * sizeof *to);
}

/* If nothing is in `out` yet, the background goes in first, unless the first layer hides it. */
static void blend_layers(const stack_renderer *stack, const layer_set *layers, bool is_blank,
                         rfx_pixel *out)
{
    const rfx_kernels *kernels = stack->base.worker->clip->kernels;
    const rfx_rect all = stack->base.bounds;
    for (int word = 0; word < WORDS; word++) {
        for (uint64_t left = layers->words[word]; left; left &= left - 1, is_blank = false) {
            const layer_state *layer = &stack->layers[word * WORD_BITS + __builtin_ctzll(left)];
            const rfx_coverage *coverage = &layer->coverage;
            const rfx_rect own = bounds_of(stack, layer);
            const int count = own.right - own.left;
            const rfx_pixel *above = layer->row + own.left;
            if (is_blank && count == all.right - all.left && is_plain(coverage) &&
                coverage->opaque) {
                copy_row(stack, out, layer->row);
                continue;
            }
            rfx_pixels_fill(out + all.left, is_blank ? all.right - all.left : 0, stack->background);
            if (!is_plain(coverage)) {
                kernels->blend(stack->blended, out + own.left, above, count, coverage->blend,
                               coverage->opacity);
                above = stack->blended;
            }
            kernels->over(out + own.left, above, count);
        }
    }
    rfx_pixels_fill(out + all.left, is_blank ? all.right - all.left : 0, stack->background);
}

static void blend_row(stack_renderer *stack, rfx_pixel *out)
{
    const layer_set scenery = {{stack->drawn.words[0] & stack->scenery}};
    layer_set front = stack->drawn;
    front.words[0] &= ~stack->scenery;
    if (is_empty(&scenery) || (is_empty(&front) && !stack->has_scenery_row)) {
        blend_layers(stack, &stack->drawn, true, out);
        return;
    }
    if (!stack->has_scenery_row)
        blend_layers(stack, &scenery, true, stack->scenery_row);
    stack->has_scenery_row = true;
    copy_row(stack, out, stack->scenery_row);
    blend_layers(stack, &front, false, out);
}

static rfx_sampler_result draw_lone(const stack_renderer *stack, int y, rfx_pixel *out)
{
    const rfx_rect all = stack->base.bounds, own = stack->lone->renderer->bounds;
    const bool missed = rfx_renderer_row(stack->lone->renderer, y, out) == RFX_SPAN_MISSED;
    rfx_pixels_fill(out + all.left, (missed ? own.right : own.left) - all.left, stack->background);
    rfx_pixels_fill(out + own.right, all.right - own.right, stack->background);
    return RFX_SPAN_DRAWN;
}

static rfx_sampler_result row(rfx_renderer *base, int y, rfx_pixel *out)
{
    stack_renderer *stack = (stack_renderer *)base;
    if (y < base->bounds.top || y >= base->bounds.bottom)
        return RFX_SPAN_MISSED;
    if (stack->lone)
        return draw_lone(stack, y, out);
    const layer_set changed = draw_layers(stack, y);
    const bool repeats = stack->last_out && is_empty(&changed);
    stack->has_scenery_row &= !(changed.words[0] & stack->scenery);
    if (((const rfx_stack_node *)base->node)->is_group && is_empty(&stack->drawn))
        return RFX_SPAN_MISSED;
    if (repeats)
        copy_row(stack, out, stack->last_out);
    else
        blend_row(stack, out);
    stack->last_out = out;
    return repeats ? RFX_SPAN_REPEATED : RFX_SPAN_DRAWN;
}

static void summarize(const rfx_node *base, const rfx_worker *worker, rfx_rational time,
                      rfx_summary *summary)
{
    const rfx_stack_node *node = (const rfx_stack_node *)base;
    time = rfx_time_since(node->start, time);
    for (size_t i = base->child_count; i-- > 0;) {
        const rfx_node *layer = base->children[i];
        const rfx_coverage coverage = layer->ops->cover(layer, worker, time);
        if (coverage.opacity)
            rfx_node_summarize(layer, worker, time, summary);
        if (hides_all(&coverage))
            break;
    }
    /* It comes last, and so also marks where a group ends. */
    const rfx_pixel background = background_at(node, worker, time);
    RFX_SUMMARY_ADD(summary, background);
}

const rfx_node_ops rfx_stack_ops = {sizeof(stack_renderer), .close = close_stack, .seek = seek,
                                    .row = row, .summarize = summarize};
