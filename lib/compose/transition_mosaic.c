/* Blocks grow, the shots swap, and the blocks shrink again. */
#include "compose/transition_renderer.h"

#include <math.h>

static bool prepare(rfx_transition_renderer *renderer, rfx_error *error)
{
    const rfx_graph *graph = renderer->base.worker->clip->graph;
    const rfx_frame_geometry *frame = &graph->frame;
    const rfx_size canvas = renderer->base.node->size;
    const double largest = rfx_frame_length(frame, renderer->options->block, RFX_DOWN) *
                           frame->magnification / frame->pixel;
    const double grown = 1 - fabs(2 * renderer->progress - 1);
    if (!renderer->mosaic.drawn &&
        !rfx_mosaic_init(&renderer->mosaic, canvas.width, graph->cpu, error))
        return false;
    rfx_mosaic_start(&renderer->mosaic,
                     (rfx_mosaic_grid){canvas.width / 2.0, canvas.height / 2.0,
                                       1 + fmax(largest - 1, 0) * grown},
                     rfx_rect_of_canvas(canvas));
    return true;
}

static void row(rfx_transition_renderer *renderer, int y, rfx_pixel *out)
{
    const int side = renderer->shows[RFX_INCOMING] ? RFX_INCOMING : RFX_OUTGOING;
    rfx_mosaic_row(&renderer->mosaic, rfx_transition_side(renderer, side), y, out);
}

const rfx_transition_drawer rfx_mosaic_drawer = {prepare, row};
