/* Draws a row by sampling along a line through a picture. All scanline effects use this. */
#ifndef RFX_IMAGE_SAMPLER_H
#define RFX_IMAGE_SAMPLER_H

#include "image/picture.h"

typedef enum rfx_filter {
    RFX_FILTER_AUTO,
    RFX_FILTER_NEAREST,
    RFX_FILTER_LINEAR,
    RFX_FILTER_AREA,
    RFX_FILTER_SMOOTH /* shrinks by averaging, and enlarges by linear interpolation */
} rfx_filter;

static inline bool rfx_filter_averages(rfx_filter filter)
{
    return filter >= RFX_FILTER_AREA;
}

typedef enum rfx_edge {
    RFX_EDGE_WRAP,
    RFX_EDGE_CLAMP,
    RFX_EDGE_MIRROR,
    RFX_EDGE_TRANSPARENT
} rfx_edge;

static inline bool rfx_edge_repeats(rfx_edge edge)
{
    return edge == RFX_EDGE_WRAP || edge == RFX_EDGE_MIRROR;
}

/* Which of `size` texels shows at `index`; or -1 past a transparent edge. */
int rfx_texel_at(int64_t index, int size, rfx_edge edge);

typedef struct rfx_edges {
    rfx_edge across, down;
} rfx_edges;

/* A line through a picture, whose sides run from 0 to 1. Pixel i reads (u + i * du, v + i * dv). */
typedef struct rfx_span {
    double u, du, v, dv;
    /* If they differ, filtering is clamped to the rows between these values of v. */
    double lane_top, lane_bottom;
    rfx_pixel tint; /* colours are blended towards this, by its alpha */
    bool is_flat;   /* fill with the tint, and ignore the picture */
    bool is_part;   /* it covers only the layer's u from `left` to `right` */
    double left, right;
    /* The change in u, du, v and dv per output row. Effects leave this zero. */
    struct {
        double u, du, v, dv;
    } down;
} rfx_span;

/* The same span, starting at pixel `x`. */
static inline rfx_span rfx_span_advance(const rfx_span *span, double x)
{
    rfx_span later = *span;
    later.u += span->du * x;
    later.v += span->dv * x;
    later.down.u += span->down.du * x;
    later.down.v += span->down.dv * x;
    return later;
}

/* Rounding error can put a position just before a texel's border. Adding this invisible fraction of
 * a texel puts every such tie on the same side. */
#define RFX_TIE_BREAK (1.0 / 65536)

/* The source rows that a span reads; NULL is a transparent row. */
typedef struct rfx_row_pair {
    const rfx_pixel *upper, *lower;
    int weight;
} rfx_row_pair;

/* A span in texels. */
typedef struct rfx_texel_span {
    rfx_row_pair rows;
    rfx_fixed start, step;
    int count;
} rfx_texel_span;

typedef struct rfx_drawn_row {
    const rfx_pixel *pixels; /* or NULL */
    int count;
    rfx_pixel tint;
    bool by_area;
} rfx_drawn_row;

enum { RFX_MAX_MIPMAPS = 16 };

typedef struct rfx_sampler_params {
    const rfx_kernels *kernels;
    const rfx_picture *picture; /* borrowed */
    rfx_filter filter;
    rfx_edges edges;
} rfx_sampler_params;

/* Holds scratch rows, so each thread needs its own. */
typedef struct rfx_sampler {
    const rfx_kernels *kernels;
    const rfx_picture *picture;
    rfx_filter filter;
    rfx_edges edges;
    rfx_pixel blank; /* drawn where part of a span misses the picture; the caller may set it */

    rfx_wide_row wide; /* entry 1 is the first texel; each end has one edge texel more */
    rfx_pixel *transparent_row;
    rfx_drawn_row last;
    rfx_texel_span last_walk;
    struct rfx_area *area;
    rfx_picture mipmaps[RFX_MAX_MIPMAPS]; /* each filled when it is first needed */
    int mipmap_count;
} rfx_sampler;

/* The nearest filter allocates nothing, so it needs no `error` and no free. */
bool rfx_sampler_init(rfx_sampler *sampler, const rfx_sampler_params *params, rfx_error *error);
void rfx_sampler_free(rfx_sampler *sampler);

typedef enum rfx_sampler_result {
    RFX_SPAN_MISSED, /* the span is transparent, and `out` is untouched */
    RFX_SPAN_REPEATED,
    RFX_SPAN_DRAWN
} rfx_sampler_result;

/* A span equal to the previous one is copied from the previous `out`. If the caller has changed
 * those pixels, it must call rfx_sampler_forget first. */
rfx_sampler_result rfx_sampler_draw(rfx_sampler *sampler, const rfx_span *span, rfx_pixel *out,
                                    int count);
void rfx_sampler_forget(rfx_sampler *sampler);

/* Call it when the picture's pixels have changed. */
void rfx_sampler_refresh(rfx_sampler *sampler);

/* Shrinks `from` into `to`, which is already allocated, by area averaging. */
bool rfx_picture_shrink(const rfx_kernels *kernels, const rfx_picture *from, rfx_picture *to,
                        rfx_error *error);

#endif
