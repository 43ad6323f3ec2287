/* Built once for each instruction set. Nothing is fused or reordered, so every build gives the same
 * bits. The scalar loops are left for the compiler to vectorize. */
#include "image/planar_simd.h"

#define INLINE RFX_INLINE
#include "image/pyramid.glsl"

INLINE float binomial(float a, float b, float c, float d, float e, float f)
{
    return blur_weight(0) * (a + f) + blur_weight(1) * (b + e) + blur_weight(2) * (c + d);
}

static void downsample(float *restrict out, float *restrict scratch, const float *const *rows,
                       ptrdiff_t count)
{
    const float *a = rows[0], *b = rows[1], *c = rows[2], *d = rows[3], *e = rows[4], *f = rows[5];
    for (ptrdiff_t x = -2; x < 2 * count + 2; x++)
        scratch[x] = binomial(a[x], b[x], c[x], d[x], e[x], f[x]);
    for (ptrdiff_t x = 0; x < count; x++) {
        const float *at = scratch + 2 * x;
        out[x] = binomial(at[-2], at[-1], at[0], at[1], at[2], at[3]);
    }
}

static void upsample(float *restrict out, float *restrict scratch, const float *near,
                     const float *far, ptrdiff_t count)
{
    for (ptrdiff_t x = -1; x <= count; x++)
        scratch[x] = upsample_y(near[x], far[x]);
    for (ptrdiff_t x = 0; x < count; x++) {
        out[2 * x] = upsample_x(scratch[x], scratch[x - 1]);
        out[2 * x + 1] = upsample_x(scratch[x], scratch[x + 1]);
    }
}

/* Several sums at once hide the latency of adding. */
enum { SUMS = 4 };

INLINE void convolve_block(float *out, const float *const *taps, ptrdiff_t x, const float *weights,
                           int radius)
{
    vfloat sums[SUMS];
    for (ptrdiff_t i = 0; i < SUMS; i++)
        sums[i] = weights[0] * (vfloat)v_load(taps[0] + x + i * LANES);
    for (int k = 1; k <= radius; k++)
        for (ptrdiff_t i = 0; i < SUMS; i++)
            sums[i] += weights[k] * ((vfloat)v_load(taps[-k] + x + i * LANES) +
                                     (vfloat)v_load(taps[k] + x + i * LANES));
    for (ptrdiff_t i = 0; i < SUMS; i++)
        v_store(out + x + i * LANES, (vword)sums[i]);
}

static void convolve(float *out, ptrdiff_t stride, int lines, const float *const *taps,
                     const float *weights, int radius, int count)
{
    for (ptrdiff_t x = 0; x < count; x += (ptrdiff_t)SUMS * LANES)
        for (int line = 0; line < lines; line++)
            convolve_block(out + line * stride, taps + line, x, weights, radius);
}

static void to_planes(rfx_planar_row out, const rfx_pixel *pixels, int planes, int count)
{
    for (int x = 0; x < count; x += LANES) {
        const vcolor color = v_channels(v_load(pixels + x));
        v_store_planes(out, planes, x, planes > 3 ? v_premultiply(color) : color);
    }
}

static void to_pixels(rfx_pixel *out, rfx_planar_row row, int planes, int count)
{
    for (int x = 0; x < count; x += LANES) {
        const vcolor color = v_load_planes(row, planes, x);
        v_store_some(out + x, planes > 3 ? v_straight_pixels(color) : v_opaque_pixels(color),
                     count - x);
    }
}

const rfx_gaussian_kernels RFX_SIMD_NAME(rfx_gaussian_kernels) = {downsample, upsample, convolve,
                                                                  to_planes, to_pixels};
