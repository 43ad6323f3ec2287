/* A picture that wraps at its edges, and the colour ramps that paint it. */
#ifndef PAINT_CANVAS_H
#define PAINT_CANVAS_H

#include <stdbool.h>
#include <stdint.h>

#define COUNT(array) ((int)(sizeof(array) / sizeof((array)[0])))

enum { WIDTH = 512, HEIGHT = 288, RAMP_CAPACITY = 16 };

typedef uint32_t colour; /* 0xRRGGBB */

/* Colours from dark to bright. Zero ends the ramp, so none holds pure black. */
typedef colour ramp[RAMP_CAPACITY + 1];

typedef struct {
    colour pixels[HEIGHT][WIDTH];
} canvas;

/* The colour at `level`, from 0 to 1; levels outside that take the nearer end. */
colour shade(const ramp colours, double level);

/* As `shade`, interleaving whole rows where two colours meet. */
colour shade_striped(const ramp colours, double level, int y);

/* How far `x` lies to the right of `origin`, the shorter way round the canvas. */
double offset_across(double x, double origin);

void plot(canvas *picture, int x, int y, colour ink);

/* As `plot`, unless the pixel is already brighter. */
void lighten(canvas *picture, int x, int y, colour ink);

void fill(canvas *picture, int left, int top, int width, int height, colour ink);

/* Asks `colour_at` for every pixel. */
void cover(canvas *picture, colour (*colour_at)(int x, int y));

bool save_png(const canvas *picture, const char *path);

#endif
