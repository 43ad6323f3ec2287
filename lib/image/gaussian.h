/* A Gaussian blur whose cost does not grow with sigma. It halves the picture until the blur is a
 * few pixels wide, convolves that, and doubles it back, as the scenes' bloom does. Rows are worked
 * out as they are asked for, so no whole picture is held. The picture's edges are clamped. */
#ifndef RFX_IMAGE_GAUSSIAN_H
#define RFX_IMAGE_GAUSSIAN_H

#include "image/picture.h"

/* One row of up to four planes. Kernels may read and write RFX_ROW_PADDING values past its end. */
typedef struct rfx_planar_row {
    float *values;
    ptrdiff_t stride; /* from one plane to the next */
} rfx_planar_row;

enum { RFX_DOWNSAMPLE_TAPS = 6 };

/* `scratch` needs room for the larger row, and for a few values before it. */
typedef struct rfx_gaussian_kernels {
    /* out[x] is centred between columns 2x and 2x + 1, and between the middle two rows. */
    void (*downsample)(float *out, float *scratch, const float *const *rows, ptrdiff_t count);
    /* Writes twice `count` values, a quarter of the way from the near row to the far one. */
    void (*upsample)(float *out, float *scratch, const float *near, const float *far,
                     ptrdiff_t count);
    /* Value x of line i is the sum of weights[|k|] * taps[i + k][x], for k from -radius to radius.
     */
    void (*convolve)(float *out, ptrdiff_t stride, int lines, const float *const *taps,
                     const float *weights, int radius, int count);
    /* Planes are premultiplied, and run from 0 to 255. Three of them are opaque. */
    void (*to_planes)(rfx_planar_row out, const rfx_pixel *pixels, int planes, int count);
    void (*to_pixels)(rfx_pixel *out, rfx_planar_row row, int planes, int count);
} rfx_gaussian_kernels;

extern const rfx_gaussian_kernels rfx_gaussian_kernels_c, rfx_gaussian_kernels_neon,
    rfx_gaussian_kernels_avx2, rfx_gaussian_kernels_avx512;

typedef struct rfx_gaussian_params {
    int width, height, planes;
    double sigma;
    rfx_cpu cpu;
    /* Fills in one of the picture's rows. */
    void (*read)(void *context, int y, rfx_planar_row out);
    void *context;
} rfx_gaussian_params;

enum {
    RFX_GAUSSIAN_LEVELS = 13,
    RFX_GAUSSIAN_RADIUS = 8,
    /* Rows are convolved this many at a time, so that most taps come from the nearest cache. */
    RFX_GAUSSIAN_BATCH = 4,
    RFX_GAUSSIAN_ROWS = 2 * RFX_GAUSSIAN_RADIUS + RFX_GAUSSIAN_BATCH,
};

/* The last few rows of one level, on the way down the pyramid or back up. */
typedef struct rfx_gaussian_ring {
    rfx_planar_row first;
    int width, height; /* of the level */
    int count;
    int held[RFX_GAUSSIAN_ROWS]; /* which row is in each place */
} rfx_gaussian_ring;

/* All zero is one that has not started. It keeps its memory from picture to picture. */
typedef struct rfx_gaussian {
    rfx_gaussian_params params;
    const rfx_gaussian_kernels *kernels;
    int top_level, radius;
    float weights[RFX_GAUSSIAN_RADIUS + 1];
    rfx_gaussian_ring sharp[RFX_GAUSSIAN_LEVELS], blurred[RFX_GAUSSIAN_LEVELS];
    float *scratch, *memory;
    size_t capacity;
} rfx_gaussian;

/* How many pixels a blur visibly carries a colour. */
int rfx_gaussian_reach(double sigma);

/* About the most that a blur of four planes holds. */
size_t rfx_gaussian_bytes(int width);

bool rfx_gaussian_start(rfx_gaussian *gaussian, const rfx_gaussian_params *params,
                        rfx_error *error);

/* The row lasts until the next call. Any order works, and from the top down is fastest. */
rfx_planar_row rfx_gaussian_row(rfx_gaussian *gaussian, int y);

void rfx_gaussian_free(rfx_gaussian *gaussian);

#endif
