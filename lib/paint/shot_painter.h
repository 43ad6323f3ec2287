/* Draws one shot's rows: its layers over its background. */
#ifndef RFX_PAINT_SHOT_PAINTER_H
#define RFX_PAINT_SHOT_PAINTER_H

#include "paint/layer_painter.h"

typedef struct rfx_shot_painter rfx_shot_painter;

/* Makes *painter one for this shot, unless it is, and readies it for a time in the shot. A NULL
 * shot is only the film's background. */
bool rfx_seek_shot(rfx_shot_painter **painter, const rfx_studio *studio, const rfx_shot *shot,
                   rfx_rational time, rfx_error *error);

/* Leave the previous row as it was drawn: a row that repeats it is copied. */
void rfx_paint_shot_row(rfx_shot_painter *painter, int y, rfx_pixel *out);

void rfx_close_shot_painter(rfx_shot_painter **painter);

#endif
