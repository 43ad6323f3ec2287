/* A renderer's rows as square blocks, each of which is the mean of its pixels. */
#ifndef RFX_EFFECT_MOSAIC_ROWS_H
#define RFX_EFFECT_MOSAIC_ROWS_H

#include "graph/node.h"

/* Four blocks meet at (x, y). Their side is at least 1, and each border is rounded to a pixel's. */
typedef struct rfx_mosaic_grid {
    double x, y, side;
} rfx_mosaic_grid;

/* One row of blocks, which is called a band, is summed at a time. */
typedef struct rfx_mosaic {
    const struct rfx_mosaic_kernels *kernels;
    rfx_pixel *drawn, *means; /* the source's last row, and the band's own */
    uint32_t *sums;           /* of each column, as four planes of `stride` words */
    float *columns;           /* the same, as red, green, blue and weight together */
    int stride;

    rfx_mosaic_grid grid;
    rfx_rect area;
    int *borders; /* from the area's left; the last is its width */
    int block_count;
    int top, bottom; /* of the band in `means` */
} rfx_mosaic;

/* After a failure too, free it. */
bool rfx_mosaic_init(rfx_mosaic *mosaic, int canvas_width, rfx_cpu cpu, rfx_error *error);
void rfx_mosaic_free(rfx_mosaic *mosaic);

/* The rectangle, grown to whole blocks. */
rfx_rect rfx_mosaic_cover(rfx_mosaic_grid grid, rfx_rect rect);

/* For each frame. Blocks are cut off at the area's edges. */
void rfx_mosaic_start(rfx_mosaic *mosaic, rfx_mosaic_grid grid, rfx_rect area);

/* The source is transparent beyond its bounds, and if it is opaque, the area lies within them. */
rfx_sampler_result rfx_mosaic_row(rfx_mosaic *mosaic, rfx_renderer *source, int y, rfx_pixel *out);

/* A sum of this many opaque pixels fits in 16 bits, so two channels share a plane. */
enum { RFX_MOST_PACKED_ROWS = 257 };

typedef struct rfx_mosaic_kernels {
    /* Adds `drawn` to the sums. */
    void (*add_row)(const rfx_mosaic *mosaic, bool is_packed);
    /* Turns the sums into `means`, and clears them. */
    void (*finish_band)(const rfx_mosaic *mosaic, bool is_packed);
} rfx_mosaic_kernels;

extern const rfx_mosaic_kernels rfx_mosaic_kernels_c, rfx_mosaic_kernels_neon,
    rfx_mosaic_kernels_avx2, rfx_mosaic_kernels_avx512;

#endif
