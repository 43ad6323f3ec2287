/* What transition.c shares with the files that draw each style. */
#ifndef RFX_COMPOSE_TRANSITION_RENDERER_H
#define RFX_COMPOSE_TRANSITION_RENDERER_H

#include "compose/compose.h"
#include "effect/mosaic_rows.h"
#include "graph/worker.h"

enum { RFX_OUTGOING, RFX_INCOMING, RFX_SIDES };

/* Its child is the incoming shot's. */
typedef struct rfx_transition_renderer {
    rfx_renderer base;
    const rfx_transition_options *options;
    const struct rfx_transition_drawer *drawer;
    rfx_renderer *outgoing;
    /* Styles draw the view's scissor as if it were the canvas, and count pixels from its corner. */
    rfx_size size;
    double scale;          /* its pixels to one of those that options count in */
    double progress;       /* from 0 to 1, and beyond once the transition is over */
    bool shows[RFX_SIDES]; /* the row of a side that does not holds the transition's colour */
    rfx_pixel *rows[RFX_SIDES], *scratch;
    uint32_t *shares; /* one side's weight in each pixel, up to 255 */
    struct {
        double x, y, radius, edge; /* in pixels; the edge lies inside the radius */
    } iris;
    rfx_mosaic mosaic;
} rfx_transition_renderer;

typedef struct rfx_transition_drawer {
    /* For each frame, before the shots are sought. It may hide a side, and may be NULL. */
    void (*prepare)(rfx_transition_renderer *renderer);
    void (*row)(rfx_transition_renderer *renderer, int y, rfx_pixel *out);
} rfx_transition_drawer;

extern const rfx_transition_drawer rfx_mix_drawer, rfx_slide_drawer, rfx_iris_drawer,
    rfx_mosaic_drawer;

static inline rfx_renderer *rfx_transition_side(const rfx_transition_renderer *renderer, int side)
{
    return side == RFX_INCOMING ? renderer->base.child : renderer->outgoing;
}

static inline const rfx_pixel *rfx_transition_side_row(const rfx_transition_renderer *renderer,
                                                       int side, int y)
{
    const rfx_rect bounds = renderer->base.bounds;
    if (renderer->shows[side])
        rfx_renderer_row(rfx_transition_side(renderer, side), bounds.top + y, renderer->rows[side]);
    return renderer->rows[side] + bounds.left;
}

static inline bool rfx_direction_is_across(rfx_direction direction)
{
    return direction == RFX_LEFTWARD || direction == RFX_RIGHTWARD;
}

static inline bool rfx_direction_is_backward(rfx_direction direction)
{
    return direction == RFX_LEFTWARD || direction == RFX_UPWARD;
}

#endif
