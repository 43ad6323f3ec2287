/* Matches pixels to a palette. Each answer is worked out when it is first needed, and then kept. */
#ifndef RFX_EFFECT_PALETTE_MATCH_H
#define RFX_EFFECT_PALETTE_MATCH_H

#include "image/palette.h"

/* Dithering divides the RGB cube into cells of 4 levels a side. A cell's pattern has a palette
 * index for each threshold of an 8x8 Bayer matrix. */
enum { RFX_MATCH_SLOTS = 1 << 21, RFX_DITHER_CELLS = 1 << 18, RFX_DITHER_THRESHOLDS = 64 };

typedef struct rfx_match_palette {
    int count;
    rfx_pixel colors[RFX_PALETTE_SIZE]; /* from dark to light */
    float oklab[RFX_PALETTE_SIZE][3];
    float luma_chroma[RFX_PALETTE_SIZE][3];
    float linear[256];     /* each level, in linear light */
    float cell_linear[64]; /* the middle of each cell */
} rfx_match_palette;

/* One thread's answers. Each array starts all zero. */
typedef struct rfx_matcher {
    const rfx_match_palette *palette;
    uint32_t *slots;
    uint8_t *cell_states, *patterns; /* NULL if it does not dither */
} rfx_matcher;

typedef struct rfx_match_kernels {
    void (*init_palette)(rfx_match_palette *palette, const rfx_palette *colors);
    void (*init_cells)(const rfx_matcher *matcher);
    /* `pixels` is followed by RFX_ROW_PADDING, and starts at column `x` of row `y`. */
    void (*match_row)(const rfx_matcher *matcher, rfx_pixel *out, const rfx_pixel *pixels, int x,
                      int y, int count);
} rfx_match_kernels;

extern const rfx_match_kernels rfx_match_kernels_c, rfx_match_kernels_avx2,
    rfx_match_kernels_avx512, rfx_match_kernels_neon;

#endif
