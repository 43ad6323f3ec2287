/* The loops of a CRT. They work in linear light, on one plane of floats for each channel, and may
 * read and write RFX_CRT_PADDING floats past a row's end. */
#ifndef RFX_EFFECT_CRT_KERNELS_H
#define RFX_EFFECT_CRT_KERNELS_H

#include "base/color.h"

#include <stddef.h>

enum {
    RFX_CRT_PADDING = 48,
    RFX_CRT_GLOW_REACH = 8, /* in texels */
    /* A line has the signal's red, green, blue and alpha, premultiplied, and then its glow's. */
    RFX_CRT_GLOW = 4,
    RFX_CRT_PLANES = 8,
    /* The mask has a plane for each colour, and then the shift of each column's beams. */
    RFX_CRT_STAGGER = 3
};

/* Stretches one line of the signal over the pixels of a row. */
typedef struct rfx_crt_sweep {
    const float *signal; /* its first plane. One texel can be read before each. */
    size_t signal_stride;
    int texels, channels;
    float start, step; /* pixel x is at start + x * step, in texels; `step` is at most 2 */
    float spot;        /* the spot's radius, in texels; at most 1 */
} rfx_crt_sweep;

/* All that is the same for each row of a frame. Pixels count from the left of the bounds. */
typedef struct rfx_crt_raster {
    const float *lines; /* swept line n is in slot n & slot_mask */
    const float *mask;
    size_t stride; /* between the planes of both */
    int slot_mask, last_line, width;
    bool is_opaque;
    float left, half_width, half_height; /* pixel 0 from the tube's centre, and its half sides */
    float bow_across, bow_down;
    float middle_line, lines_to_a_pixel;
    float blend; /* the inverse of the distance over which a line gives way to the next */
    float beams_to_a_line, first_beam;
    float depth, overtone;  /* of the beams' first and second harmonics */
    float corner, softness; /* of the glass, in pixels */
    float direct;           /* the share of the light that does not glow */
} rfx_crt_raster;

typedef struct rfx_crt_kernels {
    /* Sums the entries that are up to RFX_CRT_GLOW_REACH steps to each side, by their distance. */
    void (*spread)(float *out, const float *in, ptrdiff_t step, const float *weights, int count);
    void (*sweep)(float *out, size_t stride, int width, const rfx_crt_sweep *sweep);
    /* `y` is in pixels from the tube's centre. */
    void (*shade)(rfx_pixel *out, const rfx_crt_raster *raster, float y);
} rfx_crt_kernels;

extern const rfx_crt_kernels rfx_crt_kernels_c, rfx_crt_kernels_neon, rfx_crt_kernels_avx2,
    rfx_crt_kernels_avx512;

#endif
