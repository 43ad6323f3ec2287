/* Two shots that overlap. */
#include "compose/transition_renderer.h"

#include <math.h>
#include <stdlib.h>

/* Its child is the incoming shot. */
typedef struct transition_node {
    rfx_node node;
    const rfx_transition_options *options;
    const rfx_node *outgoing;
    rfx_rational start;
    bool is_first;
    uint64_t key; /* of its options */
} transition_node;

static const rfx_transition_drawer *const DRAWERS[] = {
    [RFX_FADE] = &rfx_mix_drawer,      [RFX_WIPE] = &rfx_mix_drawer,
    [RFX_WAVE] = &rfx_mix_drawer,      [RFX_DISSOLVE] = &rfx_mix_drawer,
    [RFX_SLIDE] = &rfx_slide_drawer,   [RFX_IRIS] = &rfx_iris_drawer,
    [RFX_MOSAIC] = &rfx_mosaic_drawer,
};

static bool start(rfx_transition_renderer *renderer, rfx_size canvas, rfx_error *error)
{
    const size_t width = (size_t)canvas.width;
    renderer->options = ((const transition_node *)renderer->base.node)->options;
    renderer->drawer = DRAWERS[renderer->options->kind];
    return (renderer->rows[RFX_OUTGOING] = rfx_pixels_alloc(width, error)) &&
           (renderer->rows[RFX_INCOMING] = rfx_pixels_alloc(width, error)) &&
           (renderer->scratch = rfx_pixels_alloc(width, error)) &&
           (renderer->options->kind != RFX_MOSAIC ||
            rfx_mosaic_init(&renderer->mosaic, canvas.width,
                            renderer->base.worker->clip->graph->cpu, error)) &&
           (renderer->shares = rfx_pixels_alloc(width, error));
}

static void close_transition(rfx_renderer *base)
{
    rfx_transition_renderer *renderer = (rfx_transition_renderer *)base;
    rfx_renderer_close(&renderer->outgoing);
    free(renderer->rows[RFX_OUTGOING]);
    free(renderer->rows[RFX_INCOMING]);
    free(renderer->scratch);
    free(renderer->shares);
    rfx_mosaic_free(&renderer->mosaic);
}

/* Whether one shot leaves in the first half, and the next arrives in the second. */
static bool has_two_halves(const rfx_transition_options *options)
{
    return options->kind == RFX_MOSAIC ||
           ((options->kind == RFX_FADE || options->kind == RFX_IRIS) && options->color.given);
}

static void fill_hidden_rows(rfx_transition_renderer *renderer)
{
    rfx_pixel color = renderer->base.worker->clip->matte;
    rfx_kernels_c.over(&color, &renderer->options->color.color, 1);
    for (int side = 0; side < RFX_SIDES; side++)
        if (!renderer->shows[side])
            rfx_pixels_fill(renderer->rows[side], renderer->base.bounds.right, color);
}

static bool seek(rfx_renderer *base, rfx_rational time, const rfx_view *view, rfx_error *error)
{
    rfx_transition_renderer *renderer = (rfx_transition_renderer *)base;
    const transition_node *node = (const transition_node *)base->node;
    const rfx_rational elapsed = rfx_time_since(node->start, time);
    if (!rfx_rational_less(elapsed, node->options->duration)) {
        renderer->progress = INFINITY;
        rfx_renderer_close(&renderer->outgoing);
        return rfx_renderer_seek_child(base, time, view, error);
    }
    if (!renderer->shares && !start(renderer, view->canvas, error))
        return false;
    const rfx_rect bounds = base->bounds;
    renderer->size = (rfx_size){bounds.right - bounds.left, bounds.bottom - bounds.top};
    const rfx_frame_geometry *frame = &base->worker->clip->graph->frame;
    renderer->scale =
        frame->magnification / frame->pixel * (view->box.height / frame->canvas.height);
    renderer->progress = rfx_rational_to_double(rfx_rational_div(elapsed, node->options->duration));
    const bool has_halves = has_two_halves(node->options);
    /* With nothing to take away, the first shot starts from the middle. */
    if (node->is_first && has_halves)
        renderer->progress = (1 + renderer->progress) / 2;
    renderer->shows[RFX_OUTGOING] = !has_halves || renderer->progress < 0.5;
    renderer->shows[RFX_INCOMING] = !has_halves || renderer->progress >= 0.5;
    if (renderer->drawer->prepare)
        renderer->drawer->prepare(renderer);
    fill_hidden_rows(renderer);
    return (!renderer->shows[RFX_OUTGOING] || rfx_renderer_seek(&renderer->outgoing, node->outgoing,
                                                                base->worker, time, view, error)) &&
           (!renderer->shows[RFX_INCOMING] || rfx_renderer_seek_child(base, time, view, error));
}

static rfx_sampler_result row(rfx_renderer *base, int y, rfx_pixel *out)
{
    rfx_transition_renderer *renderer = (rfx_transition_renderer *)base;
    if (renderer->progress > 1)
        return rfx_renderer_row(base->child, y, out);
    if (y < base->bounds.top || y >= base->bounds.bottom || renderer->size.width == 0)
        return RFX_SPAN_MISSED;
    renderer->drawer->row(renderer, y - base->bounds.top, out + base->bounds.left);
    return RFX_SPAN_DRAWN;
}

static void summarize(const rfx_node *base, const rfx_worker *worker, rfx_rational time,
                      rfx_summary *summary)
{
    const transition_node *node = (const transition_node *)base;
    const rfx_rational elapsed = rfx_time_since(node->start, time);
    if (rfx_rational_less(elapsed, node->options->duration)) {
        RFX_SUMMARY_ADD(summary, node->key);
        RFX_SUMMARY_ADD(summary, elapsed);
        summary->shots = rfx_hash_number(summary->shots, (uintptr_t)node->outgoing);
        summary->movements |= RFX_MOVES_TRANSITION;
        rfx_node_summarize(node->outgoing, worker, time, summary);
    }
    rfx_node_summarize(base->child, worker, time, summary);
}

static const rfx_node_ops OPS = {sizeof(rfx_transition_renderer), .close = close_transition,
                                 .seek = seek, .row = row, .summarize = summarize};

bool rfx_transition_seek(rfx_renderer **renderer, const rfx_node *node, const rfx_worker *worker,
                         rfx_rational time, const rfx_view *view, rfx_error *error)
{
    if (*renderer && (*renderer)->node != node && node->ops == &OPS) {
        rfx_renderer **shot = (*renderer)->node->ops == &OPS ? &(*renderer)->child : renderer;
        rfx_renderer *outgoing = *shot;
        *shot = NULL;
        if (!rfx_renderer_open(renderer, node, worker, error)) {
            rfx_renderer_close(&outgoing);
            return false;
        }
        ((rfx_transition_renderer *)*renderer)->outgoing = outgoing;
    }
    return rfx_renderer_seek(renderer, node, worker, time, view, error);
}

rfx_node *rfx_transition_create(const rfx_spec *spec, rfx_rational start, const rfx_node *outgoing,
                                bool is_first, rfx_node *incoming, const rfx_inherited *in,
                                rfx_error *error)
{
    transition_node *transition = rfx_node_alloc(in, &OPS, sizeof *transition, incoming, error);
    if (!transition)
        return NULL;
    const rfx_transition_options *options = transition->options = spec->values;
    transition->key = rfx_settings_hash(&spec->settings, is_first);
    transition->outgoing = outgoing;
    transition->start = start;
    transition->is_first = is_first;
    transition->node.bytes += outgoing->bytes;
    transition->node.traits.copies_texels = false;
    transition->node.traits.opaque &=
        outgoing->traits.opaque &&
        (!options->color.given || rfx_alpha(options->color.color) == 255);
    return &transition->node;
}

const rfx_node_kind rfx_transition_kind = {
    .info = {.name = "transition", .params = rfx_transition_params},
    .values_size = sizeof(rfx_transition_options)};
