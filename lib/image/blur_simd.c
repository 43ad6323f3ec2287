/* Built once for each instruction set. Sums are integers and nothing is fused, so every build gives
 * the same bits. */
#include "base/common.h"
#include "image/blur.h"
#include "image/simd.h"

static void premultiply(uint16_t *restrict out, const rfx_pixel *restrict pixels, int count)
{
    for (int x = 0; x < count; x++) {
        const uint32_t pixel = pixels[x], alpha = pixel >> 24;
        const uint32_t red_green = ((pixel & 0xff) | (pixel & 0xff00) << 8) * alpha,
                       blue_alpha = ((pixel >> 16 & 0xff) | 0xff0000) * alpha;
        memcpy(out + 4 * x, &red_green, sizeof red_green);
        memcpy(out + 4 * x + 2, &blue_alpha, sizeof blue_alpha);
    }
}

RFX_INLINE uint32_t to_byte(uint32_t channel, float scale)
{
    const int32_t value = (int32_t)((float)(int32_t)channel * scale + 0.5f);
    return (uint32_t)RFX_MIN(value, 255);
}

static void unpremultiply(rfx_pixel *restrict out, const uint16_t *restrict channels, int count)
{
    for (int x = 0; x < count; x++) {
        uint32_t red_green, blue_alpha;
        memcpy(&red_green, channels + 4 * x, sizeof red_green);
        memcpy(&blue_alpha, channels + 4 * x + 2, sizeof blue_alpha);
        const uint32_t weight = blue_alpha >> 16, alpha = to_byte(weight, 1.0f / 255);
        const float scale = 255 / (float)(int32_t)(weight + (weight == 0));
        const rfx_pixel pixel =
            rfx_rgba(to_byte(red_green & 0xffff, scale), to_byte(red_green >> 16, scale),
                     to_byte(blue_alpha & 0xffff, scale), alpha);
        out[x] = pixel & -(uint32_t)(alpha != 0);
    }
}

/* A pair of channels to a word, as they lie in memory. */
enum { PARTS = RFX_BLUR_LANES / 2 / LANES };

RFX_INLINE vint channels_of(const rfx_blur_entry *entry, int part, int half)
{
    const vword pairs = v_load(entry->lanes + 2 * LANES * part);
    return (vint)(half ? pairs >> 16 : pairs & 0xffff);
}

static void box(rfx_blur_entry *out, const rfx_blur_entry *in, int length, rfx_box_filter filter)
{
    const int radius = filter.radius, last = length - 1, inside = RFX_MIN(radius, last);
    for (int part = 0; part < PARTS; part++) {
        vint sums[2];
        for (int half = 0; half < 2; half++) {
            sums[half] = radius * channels_of(in, part, half) +
                         (radius - inside) * channels_of(in + last, part, half);
            for (int i = 0; i <= inside; i++)
                sums[half] += channels_of(in + i, part, half);
        }
        for (int i = 0; i < length; i++) {
            const rfx_blur_entry *before = in + RFX_MAX(i - radius - 1, 0),
                                 *first = in + RFX_MAX(i - radius, 0),
                                 *after = in + RFX_MIN(i + radius + 1, last);
            vword pairs = {0};
            for (int half = 0; half < 2; half++) {
                const vint entering = channels_of(after, part, half);
                const vfloat total =
                    v_to_float(sums[half]) +
                    filter.end_weight * v_to_float(channels_of(before, part, half) + entering);
                pairs |= (vword)v_to_int(total * filter.scale + 0.5f) << 16 * half;
                sums[half] += entering - channels_of(first, part, half);
            }
            v_store(out[i].lanes + 2 * LANES * part, pairs);
        }
    }
}

const rfx_blur_kernels RFX_SIMD_NAME(rfx_blur_kernels) = {premultiply, unpremultiply, box};
