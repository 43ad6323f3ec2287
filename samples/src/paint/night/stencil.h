/* A silhouette is cut from simple shapes and then painted as one, so that the moon lights the edge
 * of the whole and not of each part. It wraps across and is clipped above and below. */
#ifndef PAINT_NIGHT_STENCIL_H
#define PAINT_NIGHT_STENCIL_H

#include "../canvas.h"

typedef struct {
    const colour *colours;
    double level;                          /* In shadow. */
    double rim;                            /* Added at the edge that faces the moon, */
    double reach;                          /* and half of it this many pixels further in. */
    double mist_level, mist_y, mist_depth; /* Mist is solid at `mist_y`; no depth, no mist. */
} finish;

void cut_box(int left, int top, int width, int height);
void cut_oval(double x, double y, double half_width, double half_height);

/* Paints what has been cut and leaves the stencil blank. */
void paint_stencil(canvas *picture, finish look);

#endif
