/* Plain loops for the compiler to vectorize, once for each instruction set. Sums are integers and
 * nothing is fused, so every build gives the same bits. */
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

static void box(rfx_blur_entry *restrict out, const rfx_blur_entry *restrict in, int length,
                rfx_box_filter filter)
{
    const int radius = filter.radius, last = length - 1, inside = RFX_MIN(radius, last);
    int32_t sums[RFX_BLUR_LANES];
    for (int lane = 0; lane < RFX_BLUR_LANES; lane++)
        sums[lane] = radius * in[0].lanes[lane] + (radius - inside) * in[last].lanes[lane];
    for (int i = 0; i <= inside; i++)
        for (int lane = 0; lane < RFX_BLUR_LANES; lane++)
            sums[lane] += in[i].lanes[lane];

    for (int i = 0; i < length; i++) {
        const uint16_t *restrict before = in[RFX_MAX(i - radius - 1, 0)].lanes,
                                 *restrict first = in[RFX_MAX(i - radius, 0)].lanes,
                                 *restrict after = in[RFX_MIN(i + radius + 1, last)].lanes;
#pragma GCC unroll 1
        for (int lane = 0; lane < RFX_BLUR_LANES; lane++) {
            const float total =
                (float)sums[lane] + filter.end_weight * (float)(before[lane] + after[lane]);
            out[i].lanes[lane] = (uint16_t)(int32_t)(total * filter.scale + 0.5f);
            sums[lane] += after[lane] - first[lane];
        }
    }
}

const rfx_blur_kernels RFX_SIMD_NAME(rfx_blur_kernels) = {premultiply, unpremultiply, box};
