/* The loops that touch every pixel. kernels_c.c is their specification; kernels_simd.c is built
 * once for each instruction set, and gives the same bits. */
#ifndef RFX_IMAGE_KERNELS_H
#define RFX_IMAGE_KERNELS_H

#include "base/color.h"
#include "image/cpu.h"

/* A position along a row, in texels with 32 fractional bits. */
typedef int64_t rfx_fixed;
#define RFX_FIXED_ONE (INT64_C(1) << 32)

/* Kernels may read this many entries past a row's end, but ignore their values. */
enum { RFX_ROW_PADDING = 64 };

/* Premultiplied pixels for filtering, two 16-bit channels to a word. A channel holds
 * colour * alpha / 2, so that the difference of two fits in 16 signed bits. */
typedef struct rfx_wide_row {
    uint32_t *red_blue, *green_alpha;
} rfx_wide_row;

enum {
    RFX_WIDE_OPAQUE = 255 * 255 / 2,
    RFX_WEIGHT_BITS = 15,
    RFX_WIDE_TO_BYTE = 257, /* the weight that divides by 127.5 */
};

/* Full-range RGB to limited-range BT.709, with 15 fractional bits. */
enum {
    // clang-format off
    RFX_Y_RED =  5983, RFX_Y_GREEN =  20127, RFX_Y_BLUE =  2032,
    RFX_U_RED = -3298, RFX_U_GREEN = -11094, RFX_U_BLUE = 14392,
    RFX_V_RED = 14392, RFX_V_GREEN = -13072, RFX_V_BLUE = -1320,
    // clang-format on
    RFX_LUMA_SHIFT = 15,
    RFX_LUMA_OFFSET = 33 << (RFX_LUMA_SHIFT - 1), /* 16, and a half to round */
    RFX_CHROMA_SHIFT = RFX_LUMA_SHIFT + 2,        /* also takes the mean of four */
    RFX_CHROMA_OFFSET = 257 << (RFX_CHROMA_SHIFT - 1),
};

/* Two rows of luma, and the row of each chroma plane that they share. */
typedef struct rfx_yuv_rows {
    uint8_t *upper, *lower, *u, *v;
} rfx_yuv_rows;

typedef enum rfx_blend {
    RFX_BLEND_NORMAL,
    RFX_BLEND_ADD,
    RFX_BLEND_MULTIPLY,
    RFX_BLEND_SCREEN
} rfx_blend;

typedef struct rfx_kernels {
    /* out[i] = row[floor(start + i * step)]. No position is negative. */
    void (*nearest)(rfx_pixel *out, const rfx_pixel *row, int count, rfx_fixed start,
                    rfx_fixed step);

    /* Premultiplies two rows and blends them. `weight` is the lower row's share. */
    void (*widen)(rfx_wide_row out, const rfx_pixel *upper, const rfx_pixel *lower, int count,
                  int weight);

    /* Like nearest, but blends each entry with the next, and gives straight pixels. */
    void (*linear)(rfx_pixel *out, rfx_wide_row row, int count, rfx_fixed start, rfx_fixed step);

    /* Composites `above` over `below`, in place. */
    void (*over)(rfx_pixel *below, const rfx_pixel *above, int count);

    /* Applies the blend mode and opacity (0 to 255); composite the result with `over`. */
    void (*blend)(rfx_pixel *out, const rfx_pixel *below, const rfx_pixel *above, int count,
                  rfx_blend mode, int opacity);

    /* Cross-fades two rows. `shares` holds the second's weight for each pixel, up to 255. */
    void (*mix)(rfx_pixel *out, const rfx_pixel *first, const rfx_pixel *second,
                const uint32_t *shares, int count);

    /* Converts two rows to 4:2:0, ignoring alpha. `count` is even. */
    void (*to_yuv)(rfx_yuv_rows out, const rfx_pixel *upper, const rfx_pixel *lower, int count);

    /* Packs palette indices, which are sampled as whole words. */
    void (*to_bytes)(uint8_t *out, const uint32_t *indices, int count);

    const struct rfx_box_kernels *boxes;
    const struct rfx_tap_kernels *taps;
} rfx_kernels;

extern const rfx_kernels rfx_kernels_c, rfx_kernels_neon, rfx_kernels_avx2, rfx_kernels_avx512;

/* This machine must support `level`. */
const rfx_kernels *rfx_kernels_for(rfx_cpu level);

static inline rfx_wide_row rfx_wide_row_advance(rfx_wide_row row, int first)
{
    return (rfx_wide_row){row.red_blue + first, row.green_alpha + first};
}

#endif
