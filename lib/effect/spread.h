/* A screen effect that carries pixels some way, and so may draw past its layer's rectangle. */
#ifndef RFX_EFFECT_SPREAD_H
#define RFX_EFFECT_SPREAD_H

#include "graph/layer.h"
#include "image/gaussian.h"

/* Which row is in one place of a ring. A blank one's pixels are not stored. */
typedef struct rfx_held_row {
    int y;
    bool is_blank;
} rfx_held_row;

/* A kind's renderer is this, or a struct that starts with it. Its places are on the child's canvas,
 * which has a margin round the parent's, so that what is about to enter already shows. */
typedef struct rfx_spread_renderer {
    rfx_renderer base;
    const struct rfx_spread_kernels *kernels;
    void *values; /* as the keyframes leave them */
    rfx_gaussian gaussian;
    bool is_idle; /* the effect changes nothing at this time */

    int reach;
    rfx_rect area;   /* that is drawn */
    rfx_rect source; /* that the child draws */
    rfx_edges edges; /* what lies beyond that */
    rfx_rect window; /* that is read, to draw the area; its own edges may be clamped */

    rfx_picture ring;   /* the child's last few rows */
    rfx_held_row *held; /* for each of those */
    rfx_pixel *extended;
    size_t extended_capacity;
} rfx_spread_renderer;

/* What the options come to in pixels. */
typedef struct rfx_spread_scale {
    const rfx_spec *spec;
    const rfx_frame_geometry *frame;
    double pixel; /* canvas pixels to one of the pixels that options count in */
    double texel; /* canvas pixels to a texel of pixel art; 0 for a smooth picture */
} rfx_spread_scale;

typedef struct rfx_spread {
    size_t renderer_size;
    /* How many pixels the effect carries anything; 0 if it does nothing. */
    int (*reach)(const void *values, rfx_spread_scale scale);
    /* After each seek, unless there is nothing to draw. */
    bool (*start)(rfx_spread_renderer *renderer, rfx_spread_scale scale, rfx_error *error);
    /* Draws row `y` of the area, whose first pixel `out` points at. */
    void (*row)(rfx_spread_renderer *renderer, int y, rfx_pixel *out);
    void (*close)(rfx_spread_renderer *renderer); /* may be NULL */
    /* It draws behind the picture, so it leaves opaque pixels as they are. */
    bool lies_behind;
    bool replaces_picture; /* so it reads each of the child's rows only once */
} rfx_spread;

rfx_node *rfx_spread_create(const rfx_spec *spec, rfx_node *child, const rfx_inherited *in,
                            rfx_error *error);

/* Completes a node kind with the fields of an rfx_spread. */
#define RFX_SPREAD(...)                                                                   \
    .values_size = sizeof(values), .create = rfx_spread_create, .is_screen_effect = true, \
    .data = &(const rfx_spread)                                                           \
    {                                                                                     \
        __VA_ARGS__                                                                       \
    }

static inline double rfx_spread_length(rfx_spread_scale scale, rfx_length length, rfx_axis axis)
{
    return rfx_frame_length(scale.frame, length, axis) * scale.pixel;
}

/* The child's pixels from (x, y) on, which may lie beyond its edges. They last until the next call.
 * `count` is at most the area's width, plus twice the reach, plus 1. */
const rfx_pixel *rfx_spread_read(rfx_spread_renderer *renderer, int x, int y, int count);

/* Starts the renderer's Gaussian over its window. `read` is given the renderer. */
bool rfx_spread_start_blur(rfx_spread_renderer *renderer, double sigma, int planes,
                           void (*read)(void *renderer, int y, rfx_planar_row out),
                           rfx_error *error);

/* Row `y` of that, from the area's left. */
rfx_planar_row rfx_spread_blurred_row(rfx_spread_renderer *renderer, int y);

/* Inputs may be read RFX_ROW_PADDING entries past their ends. Planes run from 0 to 255. */
typedef struct rfx_spread_kernels {
    /* Gives three planes of the light that the pixels give off. */
    void (*bright_pass)(rfx_planar_row out, const rfx_pixel *pixels, float threshold, int count);
    void (*screen)(rfx_pixel *out, const rfx_pixel *pixels, rfx_planar_row light, float strength,
                   int count);

    /* Adds weights[0] times each pixel's alpha, and weights[1] times the next one's. */
    void (*add_alpha)(float *sums, const rfx_pixel *pixels, const float weights[2], int count);
    void (*over_shadow)(rfx_pixel *out, const rfx_pixel *pixels, const float *shadow,
                        rfx_pixel color, int count);

    /* Says whether any is not 0. */
    bool (*to_alphas)(uint8_t *out, const rfx_pixel *pixels, int count);
    /* out[i] = max(floor[i], alphas[i] - loss). `out` may be `floor`, but not overlap `alphas`. */
    void (*raise)(uint8_t *out, const uint8_t *floor, const uint8_t *alphas, uint8_t loss,
                  int count);
    void (*over_outline)(rfx_pixel *out, const rfx_pixel *pixels, const uint8_t *dilated,
                         rfx_pixel color, int count);
} rfx_spread_kernels;

extern const rfx_spread_kernels rfx_spread_kernels_c, rfx_spread_kernels_neon,
    rfx_spread_kernels_avx2, rfx_spread_kernels_avx512;

#endif
