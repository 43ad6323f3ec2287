/* Darker corners, about the part of the layer that shows. */
#include "effect/pixel_filter.h"
#include "effect/shade.h"
#include "graph/worker.h"

#include <math.h>

typedef struct values {
    double strength;
} values;

static const rfx_param PARAMS[] = {
    RFX_NUMBER_PARAM(strength, 0.6, 0, 1, NULL, "How much darker the corners are"),
    {0},
};

typedef struct vignette_node {
    rfx_filter_node filter;
    rfx_tiling tile;
} vignette_node;

typedef struct vignette_renderer {
    rfx_filter_renderer filter;
    rfx_box shown;
    double strength;
} vignette_renderer;

static rfx_box shown_box(const rfx_view *view, rfx_tiling tile)
{
    const rfx_box box = view->box, part = view->visible;
    const rfx_rect scissor = view->scissor;
    const bool across = tile & RFX_TILE_ACROSS, down = tile & RFX_TILE_DOWN;
    return (rfx_box){across ? scissor.left : box.left + part.left * box.width,
                     down ? scissor.top : box.top + part.top * box.height,
                     fmax(across ? scissor.right - scissor.left : part.width * box.width, 1),
                     fmax(down ? scissor.bottom - scissor.top : part.height * box.height, 1)};
}

static bool seek(rfx_renderer *base, rfx_rational time, const rfx_view *view, rfx_error *error)
{
    vignette_renderer *renderer = (vignette_renderer *)base;
    const vignette_node *node = (const vignette_node *)base->node;
    if (!rfx_filter_seek(base, time, view, error))
        return false;
    values now;
    rfx_spec_values_at(base->node->spec, time, &now);
    renderer->strength = now.strength;
    renderer->shown = shown_box(view, node->tile);
    renderer->filter.is_idle = now.strength == 0;
    renderer->filter.varies_by_row = true;
    return true;
}

static void apply(const rfx_filter_renderer *filter, rfx_pixel *out, const rfx_pixel *below, int x,
                  int y, int count)
{
    const vignette_renderer *renderer = (const vignette_renderer *)filter;
    const rfx_box box = renderer->shown;
    const rfx_vignette_row row = {
        .first = (float)(sqrt(2) * ((x + 0.5 - box.left) / box.width - 0.5)),
        .step = (float)(sqrt(2) / box.width),
        .down = (float)(sqrt(2) * ((y + 0.5 - box.top) / box.height - 0.5)),
        .strength = (float)renderer->strength,
        .x = x,
        .y = y,
    };
    rfx_shade_kernels_for(filter->base.worker->clip->graph->cpu)->vignette(out, below, count, &row);
}

static const rfx_pixel_filter FILTER = {{sizeof(vignette_renderer), .close = rfx_filter_close,
                                         .seek = seek, .row = rfx_filter_row,
                                         .summarize = rfx_node_summarize_child},
                                        apply};

static rfx_node *create(const rfx_spec *spec, rfx_node *child, const rfx_inherited *in,
                        rfx_error *error)
{
    vignette_node *node = rfx_filter_node_create(spec, &FILTER, sizeof *node, child, in, error);
    if (!node)
        return NULL;
    node->tile = in->scanline_depth == 0 ? in->layer->options->tile : 0;
    node->filter.node.traits.is_still = false;
    return &node->filter.node;
}

const rfx_node_kind rfx_vignette_effect = {
    .info = {.name = "vignette",
             .summary = "Darken the corners",
             .description = "Darkens the picture towards its corners, as a lens does. It fits the "
                            "visible part of the picture, and is dithered to avoid banding.",
             .edge = "clamp",
             .params = PARAMS},
    .values_size = sizeof(values),
    .create = create,
    .is_screen_effect = true,
};
