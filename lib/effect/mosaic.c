/* Square blocks, laid out from the layer's centre. */
#include "effect/mosaic_rows.h"
#include "effect/scanline.h"
#include "graph/worker.h"

typedef struct values {
    rfx_length block;
} values;

static const rfx_param PARAMS[] = {
    RFX_LENGTH_PARAM(block, "2.5%", RFX_LONGEST_SIDE, "The side of a block"),
    {0},
};

typedef struct mosaic_renderer {
    rfx_renderer base;
    rfx_mosaic mosaic;
    bool is_idle;
} mosaic_renderer;

static void close_mosaic(rfx_renderer *base)
{
    rfx_mosaic_free(&((mosaic_renderer *)base)->mosaic);
}

static bool seek(rfx_renderer *base, rfx_rational time, const rfx_view *view, rfx_error *error)
{
    mosaic_renderer *renderer = (mosaic_renderer *)base;
    const rfx_graph *graph = base->worker->clip->graph;
    rfx_view clear = *view;
    clear.blank = RFX_TRANSPARENT;
    if (!rfx_renderer_seek_child(base, time, &clear, error) ||
        (!renderer->mosaic.drawn &&
         !rfx_mosaic_init(&renderer->mosaic, view->canvas.width, graph->cpu, error)))
        return false;
    values now;
    rfx_spec_values_at(base->node->spec, time, &now);
    const rfx_mosaic_grid grid = {
        view->box.left + view->box.width / 2, view->box.top + view->box.height / 2,
        rfx_frame_length(&graph->frame, now.block, RFX_DOWN) * view->scale};
    base->bounds = base->child->bounds;
    renderer->is_idle = grid.side <= 1 || rfx_rect_is_empty(base->bounds);
    if (renderer->is_idle)
        return true;
    /* An opaque picture keeps its rectangle, but a sprite's has no edge to be seen. */
    if (!base->node->traits.opaque)
        base->bounds = rfx_rect_intersect(rfx_mosaic_cover(grid, base->bounds),
                                          rfx_rect_of_canvas(view->canvas));
    rfx_mosaic_start(&renderer->mosaic, grid, base->bounds);
    return true;
}

static rfx_sampler_result row(rfx_renderer *base, int y, rfx_pixel *out)
{
    mosaic_renderer *renderer = (mosaic_renderer *)base;
    return renderer->is_idle ? rfx_renderer_row(base->child, y, out)
                             : rfx_mosaic_row(&renderer->mosaic, base->child, y, out);
}

static const rfx_node_ops OPS = {sizeof(mosaic_renderer), .close = close_mosaic, .seek = seek,
                                 .row = row, .summarize = rfx_node_summarize_child};

static rfx_node *create(const rfx_spec *spec, rfx_node *child, const rfx_inherited *in,
                        rfx_error *error)
{
    (void)spec;
    rfx_node *mosaic = (child = rfx_node_as_rows(child, in, error))
                           ? rfx_node_alloc(in, &OPS, sizeof *mosaic, child, error)
                           : NULL;
    if (!mosaic)
        return NULL;
    rfx_node_traits *traits = &mosaic->traits;
    traits->hard_edged = traits->opaque;
    traits->overflows |= !traits->opaque;
    traits->copies_texels = traits->is_still = false;
    return mosaic;
}

const rfx_node_kind rfx_mosaic_effect = {
    .info = {.name = "mosaic",
             .summary = "Break the picture into blocks",
             .description =
                 "Fills each square block with the mean of its pixels. The blocks are "
                 "laid out from the centre, so an animated --block grows outwards from there.",
             .edge = "clamp",
             .params = PARAMS},
    .values_size = sizeof(values),
    .create = create,
    .is_screen_effect = true,
};
