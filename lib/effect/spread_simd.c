/* The pixels of glow, shadow and outline. The scalar loops are left for the compiler to vectorize.
 */
#include "base/common.h"
#include "effect/spread.h"
#include "image/planar_simd.h"

RFX_INLINE vfloat brightest(vcolor color)
{
    return v_max(v_max(color.red, color.green), color.blue);
}

static void bright_pass(rfx_planar_row out, const rfx_pixel *pixels, float threshold, int count)
{
    const float start = 255 * threshold, slope = 1 / (255 * RFX_MAX(1 - threshold, 0.1f));
    for (int x = 0; x < count; x += LANES) {
        const vcolor color = v_channels(v_load(pixels + x));
        const vfloat knee = v_clamp((brightest(color) - start) * slope, 0, 1);
        const vfloat share = knee * knee * (3 - 2 * knee) * (color.alpha * (1.0f / 255));
        v_store_planes(out, 3, x, v_scale_color(color, share));
    }
}

RFX_INLINE vfloat screened(vfloat below, vfloat share)
{
    return below + share * (255 - below);
}

RFX_INLINE vcolor lit(vcolor color, vcolor light)
{
    return (vcolor){screened(color.red, light.red), screened(color.green, light.green),
                    screened(color.blue, light.blue), screened(color.alpha, brightest(light))};
}

static void screen(rfx_pixel *out, const rfx_pixel *pixels, rfx_planar_row light, float strength,
                   int count)
{
    const float gain = strength / 255;
    for (int x = 0; x < count; x += LANES) {
        const vword below = v_load(pixels + x);
        const vcolor color = v_channels(below), glow = v_load_planes(light, 3, x);
        const vcolor shares = {v_min(glow.red * gain, v_real(1)),
                               v_min(glow.green * gain, v_real(1)),
                               v_min(glow.blue * gain, v_real(1)), glow.alpha};
        /* Both ways give an opaque pixel the same bits. */
        v_store_some(out + x,
                     v_all(below >= RFX_BLACK)
                         ? v_opaque_pixels(lit(color, shares))
                         : v_straight_pixels(lit(v_premultiply(color), shares)),
                     count - x);
    }
}

static void add_alpha(float *sums, const rfx_pixel *pixels, const float weights[2], int count)
{
    const float left = weights[0], right = weights[1];
    for (int x = 0; x < count; x += LANES)
        v_store(sums + x,
                (vword)((vfloat)v_load(sums + x) + left * v_channels(v_load(pixels + x)).alpha +
                        right * v_channels(v_load(pixels + x + 1)).alpha));
}

/* Adds `alpha` of the colour, which the pixels have room for. */
RFX_INLINE vword with_color(vword pixels, vfloat alpha, vcolor color)
{
    const vint is_added = alpha > 0.25f;
    if (!v_any(is_added))
        return pixels;
    const vcolor own = v_premultiply(v_channels(pixels));
    const vfloat share = alpha * (1.0f / 255);
    const vcolor sum = {own.red + share * color.red, own.green + share * color.green,
                        own.blue + share * color.blue, own.alpha + alpha};
    return v_select(is_added, v_straight_pixels(sum), pixels);
}

static void over_shadow(rfx_pixel *out, const rfx_pixel *pixels, const float *shadow,
                        rfx_pixel color, int count)
{
    const vcolor shade = v_channels(v_splat(color));
    const vfloat opacity = shade.alpha * (1.0f / (255 * 255));
    for (int x = 0; x < count; x += LANES) {
        const vword own = v_load(pixels + x);
        const vfloat alpha = (vfloat)v_load(shadow + x) * opacity * (255 - v_channels(own).alpha);
        v_store_some(out + x, with_color(own, alpha, shade), count - x);
    }
}

static bool to_alphas(uint8_t *restrict out, const rfx_pixel *restrict pixels, int count)
{
    rfx_pixel any = 0;
    for (int x = 0; x < count; x++) {
        out[x] = (uint8_t)(pixels[x] >> 24);
        any |= pixels[x];
    }
    return any >> 24;
}

static void raise_alphas(uint8_t *out, const uint8_t *floor, const uint8_t *restrict alphas,
                         uint8_t loss, int count)
{
    /* Whole vectors, so that no scalar loop has to finish the row. */
    const int rounded = RFX_CEIL_DIV(count, 4 * LANES) * 4 * LANES;
    for (int x = 0; x < rounded; x++) {
        const uint8_t left = (uint8_t)((alphas[x] > loss ? alphas[x] : loss) - loss);
        out[x] = left > floor[x] ? left : floor[x];
    }
}

static void over_outline(rfx_pixel *out, const rfx_pixel *pixels, const uint8_t *dilated,
                         rfx_pixel color, int count)
{
    enum { CHUNK = RFX_ROW_PADDING };
    const vcolor line = v_channels(v_splat(color));
    const vfloat opacity = line.alpha * (1.0f / 255);
    for (int start = 0; start < count; start += CHUNK) {
        float covered[CHUNK];
        for (int i = 0; i < CHUNK; i++)
            covered[i] = dilated[start + i];
        for (int x = start; x < RFX_MIN(start + CHUNK, count); x += LANES) {
            const vword own = v_load(pixels + x);
            const vfloat ring = (vfloat)v_load(covered + x - start) - v_channels(own).alpha;
            v_store_some(out + x, with_color(own, ring * opacity, line), count - x);
        }
    }
}

const rfx_spread_kernels RFX_SIMD_NAME(rfx_spread_kernels) = {
    bright_pass, screen, add_alpha, over_shadow, to_alphas, raise_alphas, over_outline};
