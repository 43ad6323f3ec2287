/* A burst of colour that dies away. */
#include "effect/impulse.h"
#include "effect/pixel_filter.h"
#include "effect/scanline.h"
#include "graph/worker.h"
#include "image/footprint.h"

typedef struct values {
    rfx_impulses impulses;
    rfx_color_option color;
} values;

static const rfx_param PARAMS[] = {
    RFX_IMPULSE_PARAMS("0.1"),
    RFX_COLOR_PARAM(color, "white", "The colour of the flash; its alpha is the strength"),
    {0},
};

typedef struct flash_node {
    rfx_filter_node filter;
    const rfx_layer *layer;
} flash_node;

typedef struct flash_renderer {
    rfx_filter_renderer filter;
    rfx_pixel color; /* as it has faded by now */
} flash_renderer;

static rfx_pixel color_at(const rfx_node *node, const rfx_worker *worker, rfx_rational time)
{
    values now;
    rfx_spec_values_at(node->spec, time, &now);
    const double age =
        rfx_seconds_since_last(&now.impulses.at, ((const flash_node *)node)->layer, worker, time);
    return rfx_faded(now.color.color, rfx_impulse_level(&now.impulses, age));
}

static bool seek(rfx_renderer *base, rfx_rational time, const rfx_view *view, rfx_error *error)
{
    flash_renderer *renderer = (flash_renderer *)base;
    if (!rfx_filter_seek(base, time, view, error))
        return false;
    renderer->color = color_at(base->node, base->worker, time);
    renderer->filter.is_idle = rfx_alpha(renderer->color) == 0;
    return true;
}

static void summarize(const rfx_node *base, const rfx_worker *worker, rfx_rational time,
                      rfx_summary *summary)
{
    const rfx_pixel color = color_at(base, worker, time);
    RFX_SUMMARY_ADD(summary, color);
    rfx_node_summarize_child(base, worker, time, summary);
}

static void apply(const rfx_filter_renderer *filter, rfx_pixel *out, const rfx_pixel *below, int x,
                  int y, int count)
{
    (void)x;
    (void)y;
    filter->base.worker->clip->kernels->taps->tint(out, below, count,
                                                   ((const flash_renderer *)filter)->color);
}

static const rfx_pixel_filter FILTER = {{sizeof(flash_renderer), .close = rfx_filter_close,
                                         .seek = seek, .row = rfx_filter_row,
                                         .summarize = summarize},
                                        apply};

static rfx_node *create(const rfx_spec *spec, rfx_node *child, const rfx_inherited *in,
                        rfx_error *error)
{
    flash_node *node = rfx_filter_node_create(spec, &FILTER, sizeof *node, child, in, error);
    if (!node)
        return NULL;
    node->layer = in->layer;
    return rfx_impulse_add_motion(&((const values *)spec->values)->impulses, &node->filter.node, in,
                                  error);
}

const rfx_node_kind rfx_flash_effect = {
    .info = {.name = "flash",
             .summary = "Flash at given times",
             .description = "Turns the picture to one colour at each given time, and lets that die "
                            "away. A sprite keeps its shape.",
             .edge = "clamp",
             .params = PARAMS},
    .values_size = sizeof(values),
    .create = create,
    .is_screen_effect = true,
};
