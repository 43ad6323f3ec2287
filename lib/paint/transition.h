/* Draws the rows of two shots that overlap. */
#ifndef RFX_PAINT_TRANSITION_H
#define RFX_PAINT_TRANSITION_H

#include "paint/shot_painter.h"

/* All zero but for the studio, until it is first used. */
typedef struct rfx_transition_painter {
    const rfx_studio *studio;
    const rfx_transition *asked;
    double progress;            /* from 0 up to 1 */
    rfx_shot_painter *shots[2]; /* the outgoing and the incoming; NULL for one that does not show */
    rfx_pixel *rows[2], *scratch;
    uint32_t *shares;
} rfx_transition_painter;

/* Which shots show at this moment. */
bool rfx_transition_shows(const rfx_transition *asked, double progress, bool incoming);

/* Set `asked`, `progress` and `shots` first. */
bool rfx_prepare_transition(rfx_transition_painter *painter, rfx_error *error);
void rfx_paint_transition_row(rfx_transition_painter *painter, int y, rfx_pixel *out);
void rfx_transition_painter_free(rfx_transition_painter *painter);

/* One row of the mirage's dissolve. Rows have RFX_ROW_SLACK. */
typedef struct rfx_dissolve_row {
    uint32_t *gone; /* 255 where the outgoing shot has gone, else 0 */
    rfx_pixel *glow;
    int count;
    float y, step;    /* in the noise's units */
    float remoteness; /* as the mirage counts it */
    float phase;
    rfx_pixel color;
} rfx_dissolve_row;

typedef void rfx_dissolver(const rfx_dissolve_row *row);
rfx_dissolver rfx_dissolve_c, rfx_dissolve_neon, rfx_dissolve_avx2, rfx_dissolve_avx512;

#endif
