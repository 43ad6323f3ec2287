/* The row loops of the effects that lighten or darken each pixel, and leave its alpha alone. Each
 * may read RFX_ROW_PADDING past its inputs, and writes only `count` pixels. */
#ifndef RFX_EFFECT_SHADE_H
#define RFX_EFFECT_SHADE_H

#include "image/kernels.h"

typedef struct rfx_vignette_row {
    float first, step; /* from the centre, in units that put the corners at a distance of 1 */
    float down;
    float strength;
    int x, y; /* of the first pixel, for the dither */
} rfx_vignette_row;

/* What stands for 1 in each. After two 15-bit multiplications their product is 1/256. */
enum { RFX_FULL_NOISE = 2048, RFX_FULL_GRAIN = 2048 };

/* A line of the noise texture wraps, and is followed by a copy of its start. */
enum { RFX_NOISE_SIDE = 256, RFX_NOISE_STRIDE = RFX_NOISE_SIDE + 16 };

typedef struct rfx_shade_kernels {
    void (*vignette)(rfx_pixel *out, const rfx_pixel *below, int count,
                     const rfx_vignette_row *row);
    /* Reads a line of noise from `first` on. Each word has the same signed number in both halves.
     */
    void (*grain)(rfx_pixel *out, const rfx_pixel *below, int count, const uint32_t *noise,
                  int first, int strength);
} rfx_shade_kernels;

extern const rfx_shade_kernels rfx_shade_kernels_c, rfx_shade_kernels_neon, rfx_shade_kernels_avx2,
    rfx_shade_kernels_avx512;

static inline const rfx_shade_kernels *rfx_shade_kernels_for(rfx_cpu cpu)
{
    static const rfx_shade_kernels *const builds[RFX_CPU_COUNT] = {RFX_BY_CPU(rfx_shade_kernels)};
    return builds[cpu];
}

#endif
