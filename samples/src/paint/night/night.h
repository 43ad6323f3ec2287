/* What the layers of the moonlit valley share: their colours, and noise that tiles with them. */
#ifndef PAINT_NIGHT_NIGHT_H
#define PAINT_NIGHT_NIGHT_H

#include "../canvas.h"

extern const ramp air;       /* Sky, cloud and far rock. */
extern const ramp woodland;  /* Greener and darker, for what is near. */
extern const ramp lamplight; /* The only warm colours. */

/* As `offset_across`, `noise` and `fractal_noise`, for a canvas the size of a layer. */
double layer_offset(double x, double origin);
double layer_noise(int seed, double x, double y, int columns, int rows);
double layer_fractal_noise(int seed, double x, double y, int columns, int rows);

#endif
