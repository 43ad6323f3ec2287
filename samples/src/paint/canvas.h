/* A picture that wraps at its edges, and the colour ramps that paint it. */
#ifndef PAINT_CANVAS_H
#define PAINT_CANVAS_H

#include <stdbool.h>
#include <stdint.h>

#define COUNT(array) ((int)(sizeof(array) / sizeof((array)[0])))

enum { WIDTH = 512, HEIGHT = 288 };             /* The effects' backgrounds. */
enum { LAYER_WIDTH = 640, LAYER_HEIGHT = 360 }; /* The parallax layers, and the largest canvas. */
enum { LOGO_WIDTH = 360, LOGO_HEIGHT = 80 };
enum { ROAD_WIDTH = 256, ROAD_HEIGHT = 64, TRACK_SIZE = 360 };
enum { SHIP_WIDTH = 640, SHIP_HEIGHT = 300 }; /* 8x5 cells. */
enum { RAMP_CAPACITY = 16 };

typedef uint32_t colour; /* 0xRRGGBB */

enum { CLEAR = 0 }; /* Pure black is saved as transparent. */

/* Colours from dark to bright. Zero ends the ramp, so none holds pure black. */
typedef colour ramp[RAMP_CAPACITY + 1];

typedef struct {
    int width, height;
    colour pixels[LAYER_HEIGHT][LAYER_WIDTH];
} canvas;

/* The colour at `level`, from 0 to 1; levels outside that take the nearer end. */
colour shade(const ramp colours, double level);

/* As `shade`, interleaving whole rows where two colours meet. */
colour shade_striped(const ramp colours, double level, int y);

/* As `shade`, with an ordered dither where two colours meet. */
colour shade_dithered(const ramp colours, double level, int x, int y);

/* How far `x` lies to the right of `origin`, the shorter way round a background. */
double offset_across(double x, double origin);

void plot(canvas *picture, int x, int y, colour ink);

/* As `plot`, unless the pixel is already brighter. */
void lighten(canvas *picture, int x, int y, colour ink);

void fill(canvas *picture, int left, int top, int width, int height, colour ink);

/* Asks `colour_at` for every pixel. */
void paint_pixels(canvas *picture, colour (*colour_at)(int x, int y));

bool save_png(const canvas *picture, const char *path);

#endif
