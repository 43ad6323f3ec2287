/* The sample pictures. Each starts from a clear canvas. */
#ifndef PAINT_PICTURES_H
#define PAINT_PICTURES_H

#include "canvas.h"

void paint_bg(canvas *picture);
void paint_city(canvas *picture);
void paint_dusk(canvas *picture);
void paint_lava(canvas *picture);
void paint_logo(canvas *picture);
void paint_rings(canvas *picture);
void paint_road(canvas *picture);
void paint_ship(canvas *picture);
void paint_stage(canvas *picture);
void paint_stars(canvas *picture);
void paint_track(canvas *picture);

/* The layers of a moonlit valley, from back to front. */
void paint_sky(canvas *picture);
void paint_clouds(canvas *picture);
void paint_peaks(canvas *picture);
void paint_hills(canvas *picture);
void paint_trees(canvas *picture);

#endif
