/* A screen effect that works out each pixel from the one beneath it, a row at a time. */
#ifndef RFX_EFFECT_PIXEL_FILTER_H
#define RFX_EFFECT_PIXEL_FILTER_H

#include "graph/layer.h"

/* A kind's node and renderer are these, or structs that start with them. */
typedef struct rfx_filter_node {
    rfx_node node;
    const struct rfx_pixel_filter *filter;
} rfx_filter_node;

typedef struct rfx_filter_renderer {
    rfx_renderer base;
    rfx_pixel *below; /* the child's last row */
    const rfx_pixel *last_out;
    /* A kind's seek may set these, after rfx_filter_seek has cleared them. */
    bool is_idle;       /* the filter changes nothing at this time */
    bool varies_by_row; /* equal rows may give different ones */
} rfx_filter_renderer;

typedef struct rfx_pixel_filter {
    rfx_node_ops ops; /* with rfx_filter_row; its seek and close call those below */
    /* Works out `count` pixels of row `y`, from column `x`, which both pointers point at. */
    void (*apply)(const rfx_filter_renderer *renderer, rfx_pixel *out, const rfx_pixel *below,
                  int x, int y, int count);
} rfx_pixel_filter;

/* For a kind's `create`: a node of `size` bytes, whose alpha is taken to be its child's. */
void *rfx_filter_node_create(const rfx_spec *spec, const rfx_pixel_filter *filter, size_t size,
                             rfx_node *child, const rfx_inherited *in, rfx_error *error);

bool rfx_filter_seek(rfx_renderer *renderer, rfx_rational time, const rfx_view *view,
                     rfx_error *error);
rfx_sampler_result rfx_filter_row(rfx_renderer *renderer, int y, rfx_pixel *out);
void rfx_filter_close(rfx_renderer *renderer);

#endif
