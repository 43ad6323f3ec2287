/* Draws a row by walking a straight line through a picture. Every effect goes through here. */
#ifndef RFX_KERNEL_SAMPLER_H
#define RFX_KERNEL_SAMPLER_H

#include "kernel/picture.h"

typedef enum rfx_filter { RFX_FILTER_AUTO, RFX_FILTER_NEAREST, RFX_FILTER_LINEAR } rfx_filter;

typedef enum rfx_edge {
    RFX_EDGE_WRAP,
    RFX_EDGE_CLAMP,
    RFX_EDGE_MIRROR,
    RFX_EDGE_TRANSPARENT
} rfx_edge;

typedef struct rfx_edges {
    rfx_edge across, down;
} rfx_edges;

/* A line through a picture, whose sides run from 0 to 1. Pixel i reads (u + i * du, v). */
typedef struct rfx_span {
    double u, du, v;
    /* If they differ, filters blend only the rows between these. */
    double lane_top, lane_bottom;
} rfx_span;

/* A position that should lie on a texel's border may come out a hair before it. This much of a
 * texel, far above rounding error and far below sight, puts every such tie on the same side. */
#define RFX_TIE_BREAK (1.0 / 65536)

/* The source rows that a span reads; NULL is a transparent row. */
typedef struct rfx_row_pair {
    const rfx_pixel *upper, *lower;
    int weight;
} rfx_row_pair;

/* A span in texels: all that decides its pixels. */
typedef struct rfx_walk {
    rfx_row_pair rows;
    rfx_fixed start, step;
    int count;
} rfx_walk;

/* Holds scratch rows, so each thread needs its own. Set the first five fields, then init. */
typedef struct rfx_sampler {
    const rfx_kernels *kernels;
    const rfx_picture *picture;
    rfx_filter filter;
    rfx_edges edges;
    rfx_pixel blank; /* drawn where part of a span misses the picture */

    rfx_wide_row wide; /* entry 1 is the first texel; one beyond each end follows the edge */
    rfx_pixel *transparent_row;
    rfx_walk last;
    const rfx_pixel *last_out;
} rfx_sampler;

bool rfx_sampler_init(rfx_sampler *sampler, rfx_error *error);
void rfx_sampler_free(rfx_sampler *sampler);

typedef enum rfx_sampled {
    RFX_MISSED, /* it shows nothing, and `out` is untouched */
    RFX_REPEATED,
    RFX_DRAWN
} rfx_sampled;

/* A span that repeats the one before is copied from where that was drawn. So between calls,
 * either leave those pixels and the picture alone, or call rfx_sampler_forget. */
rfx_sampled rfx_sample(rfx_sampler *sampler, const rfx_span *span, rfx_pixel *out, int count);
void rfx_sampler_forget(rfx_sampler *sampler);

#endif
