/* Kernels for area filtering and for spans that cross rows. A footprint is the part of the picture
 * that one output pixel covers. They are built for every level, plain C too. */
#ifndef RFX_IMAGE_FOOTPRINT_H
#define RFX_IMAGE_FOOTPRINT_H

#include "image/sampler.h"

#include <math.h>

enum { RFX_MAX_BAND_ROWS = 64, RFX_MAX_SLICES = 4 };

/* Rows to average vertically. The weights add up to 1 << RFX_WEIGHT_BITS at most. */
typedef struct rfx_row_band {
    const rfx_pixel *rows[RFX_MAX_BAND_ROWS];
    int weights[RFX_MAX_BAND_ROWS];
    int count;
    bool opaque;
} rfx_row_band;

/* A prefix sum of premultiplied channels along a band. It may wrap, so use only differences. */
typedef uint32_t rfx_prefix_sum __attribute__((vector_size(4 * sizeof(uint32_t))));

/* A linear function of the pixel's index, in texels. */
typedef struct rfx_ramp {
    float first, step;
} rfx_ramp;

/* A slanted footprint is approximated by a stack of axis-aligned boxes, one per slice. */
typedef struct rfx_boxes {
    int slices;
    const rfx_prefix_sum *sums[RFX_MAX_SLICES];
    rfx_ramp centres[RFX_MAX_SLICES];
    rfx_ramp shear; /* how far the centre moves within a slice */
    float narrowest;
    int width;
    rfx_edge edge;
} rfx_boxes;

/* A grid of taps covers each footprint. Each tap is a box of up to a texel a side. */
typedef struct rfx_taps {
    const rfx_picture *picture;
    rfx_edges edges;
    rfx_ramp x, y;           /* the footprint's centre */
    rfx_ramp down_x, down_y; /* how far that moves from row to row */
    int across, down;
    float width, height; /* of a tap */
    rfx_pixel blank;
} rfx_taps;

typedef struct rfx_box_kernels {
    /* `sums` has room for twice the width, and RFX_ROW_PADDING more. */
    void (*sum_band)(rfx_prefix_sum *sums, const rfx_row_band *band, int width, rfx_edge edge);
    void (*boxes)(rfx_pixel *out, const rfx_boxes *boxes, int count);
} rfx_box_kernels;

typedef struct rfx_tap_kernels {
    void (*taps)(rfx_pixel *out, const rfx_taps *taps, int count);

    /* Copies the texel at each centre. */
    void (*points)(rfx_pixel *out, const rfx_taps *taps, int count);

    /* Blends each colour towards the tint's, by the tint's alpha. `out` may be `pixels`. */
    void (*tint)(rfx_pixel *out, const rfx_pixel *pixels, int count, rfx_pixel tint);
} rfx_tap_kernels;

extern const rfx_box_kernels rfx_box_kernels_c, rfx_box_kernels_neon, rfx_box_kernels_avx2,
    rfx_box_kernels_avx512;
extern const rfx_tap_kernels rfx_tap_kernels_c, rfx_tap_kernels_neon, rfx_tap_kernels_avx2,
    rfx_tap_kernels_avx512;

/* A whole number of repeats to subtract from a span, since floats are most precise near 0. It is
 * even, so that mirrored edges keep their direction. */
static inline double rfx_whole_repeats(double first, double step, int count, rfx_edge edge)
{
    return rfx_edge_repeats(edge) ? 2 * round((first + step * count / 2) / 2) : 0;
}

/* The sampler's paths that use these kernels. The first writes `out` only for RFX_SPAN_DRAWN. */
rfx_sampler_result rfx_sampler_draw_area(rfx_sampler *sampler, const rfx_span *span, rfx_pixel *out,
                                         int count, bool may_repeat);
void rfx_sampler_draw_oblique(rfx_sampler *sampler, const rfx_span *span, rfx_pixel *out,
                              int count);

/* The picture halved `level` times, which is computed on first use. */
const rfx_picture *rfx_sampler_mipmap(rfx_sampler *sampler, int level);

/* NULL for a transparent row. */
const rfx_pixel *rfx_sampler_row(const rfx_sampler *sampler, int64_t y);

/* Allocates the mipmaps too; their pages cost no memory until they are written. */
bool rfx_sampler_init_area(rfx_sampler *sampler, rfx_error *error);
void rfx_sampler_free_area(rfx_sampler *sampler);

#endif
