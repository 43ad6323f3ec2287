/* The sample pictures. Each paints the whole canvas. */
#ifndef PAINT_PICTURES_H
#define PAINT_PICTURES_H

#include "canvas.h"

void paint_bg(canvas *picture);
void paint_dusk(canvas *picture);
void paint_lava(canvas *picture);
void paint_stars(canvas *picture);

#endif
