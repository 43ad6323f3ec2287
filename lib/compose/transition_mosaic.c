/* Blocks grow, the shots swap, and the blocks shrink again. */
#include "compose/transition_renderer.h"

#include <math.h>

static void prepare(rfx_transition_renderer *renderer)
{
    const rfx_frame_geometry *frame = &renderer->base.worker->clip->graph->frame;
    const rfx_rect bounds = renderer->base.bounds;
    const double largest =
        rfx_frame_length(frame, renderer->options->block, RFX_DOWN) * renderer->scale;
    const double grown = 1 - fabs(2 * renderer->progress - 1);
    rfx_mosaic_start(&renderer->mosaic,
                     (rfx_mosaic_grid){(bounds.left + bounds.right) / 2.0,
                                       (bounds.top + bounds.bottom) / 2.0,
                                       1 + fmax(largest - 1, 0) * grown},
                     bounds);
}

static void row(rfx_transition_renderer *renderer, int y, rfx_pixel *out)
{
    const int side = renderer->shows[RFX_INCOMING] ? RFX_INCOMING : RFX_OUTGOING;
    const rfx_rect bounds = renderer->base.bounds;
    rfx_mosaic_row(&renderer->mosaic, rfx_transition_side(renderer, side), bounds.top + y,
                   out - bounds.left);
}

const rfx_transition_drawer rfx_mosaic_drawer = {prepare, row};
