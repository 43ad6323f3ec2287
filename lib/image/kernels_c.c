#include "image/footprint.h"

#include <assert.h>

static int weighted(int value, int weight)
{
    return (value * weight + (1 << (RFX_WEIGHT_BITS - 1))) >> RFX_WEIGHT_BITS;
}

static int lerp(int from, int to, int weight)
{
    return from + weighted(to - from, weight);
}

static uint32_t round_to_int(float value)
{
    return (uint32_t)(value + 0.5f);
}

static void nearest_c(rfx_pixel *out, const rfx_pixel *row, int count, rfx_fixed start,
                      rfx_fixed step)
{
    for (int i = 0; i < count; i++)
        out[i] = row[(start + i * step) >> 32];
}

static int premultiplied(rfx_pixel pixel, int channel)
{
    return (channel == 3 ? 255 : rfx_channel(pixel, channel)) * rfx_alpha(pixel) / 2;
}

static void widen_c(rfx_wide_row out, const rfx_pixel *upper, const rfx_pixel *lower, int count,
                    int weight)
{
    assert(weight >= 0 && weight < 1 << RFX_WEIGHT_BITS);
    for (int i = 0; i < count; i++) {
        uint32_t wide[4];
        for (int c = 0; c < 4; c++)
            wide[c] =
                (uint32_t)lerp(premultiplied(upper[i], c), premultiplied(lower[i], c), weight);
        out.red_blue[i] = wide[0] | wide[2] << 16;
        out.green_alpha[i] = wide[1] | wide[3] << 16;
    }
}

static rfx_pixel unpremultiplied(const int wide[4])
{
    const uint32_t alpha = (uint32_t)weighted(wide[3], RFX_WIDE_TO_BYTE);
    if (alpha == 0)
        return RFX_TRANSPARENT;
    uint32_t color[3];
    for (int c = 0; c < 3; c++)
        color[c] = wide[3] == RFX_WIDE_OPAQUE
                       ? (uint32_t)weighted(wide[c], RFX_WIDE_TO_BYTE)
                       : round_to_int((float)wide[c] * (255.0f / (float)wide[3]));
    return rfx_rgba(color[0], color[1], color[2], alpha);
}

static void linear_c(rfx_pixel *out, rfx_wide_row row, int count, rfx_fixed start, rfx_fixed step)
{
    for (int i = 0; i < count; i++) {
        const rfx_fixed position = start + i * step;
        const int weight = (int)((uint32_t)position >> (32 - RFX_WEIGHT_BITS));
        int wide[4];
        for (int c = 0; c < 4; c++) {
            const uint32_t *pair = (c % 2 ? row.green_alpha : row.red_blue) + (position >> 32);
            const int shift = c / 2 * 16;
            wide[c] =
                lerp((int)(pair[0] >> shift & 0xffff), (int)(pair[1] >> shift & 0xffff), weight);
        }
        out[i] = unpremultiplied(wide);
    }
}

/* Each weight is an alpha times a share, both up to 255. */
static rfx_pixel weighted_mean(rfx_pixel a, int a_weight, rfx_pixel b, int b_weight)
{
    const uint32_t alpha = round_to_int((float)(a_weight + b_weight) * (1.0f / 255));
    if (alpha == 0)
        return RFX_TRANSPARENT;
    const float share = 1.0f / (float)(a_weight + b_weight);
    uint32_t color[3];
    for (int c = 0; c < 3; c++)
        color[c] = round_to_int(
            (float)(rfx_channel(a, c) * a_weight + rfx_channel(b, c) * b_weight) * share);
    return rfx_rgba(color[0], color[1], color[2], alpha);
}

static void over_c(rfx_pixel *below, const rfx_pixel *above, int count)
{
    for (int i = 0; i < count; i++) {
        const int alpha = rfx_alpha(above[i]);
        if (alpha)
            below[i] =
                weighted_mean(above[i], alpha * 255, below[i], rfx_alpha(below[i]) * (255 - alpha));
    }
}

static int div_255(int value)
{
    return (value + 127) / 255;
}

static int blended(rfx_blend mode, int below, int above)
{
    switch (mode) {
    case RFX_BLEND_ADD:
        return below + above < 255 ? below + above : 255;
    case RFX_BLEND_MULTIPLY:
        return div_255(below * above);
    case RFX_BLEND_SCREEN:
        return below + above - div_255(below * above);
    default:
        return above;
    }
}

/* Where `below` is transparent, the blend mode leaves the colour unchanged. */
static void blend_c(rfx_pixel *out, const rfx_pixel *below, const rfx_pixel *above, int count,
                    rfx_blend mode, int opacity)
{
    for (int i = 0; i < count; i++) {
        const int cover = rfx_alpha(below[i]);
        rfx_pixel pixel = (uint32_t)div_255(rfx_alpha(above[i]) * opacity) << 24;
        for (int c = 0; c < 3; c++) {
            const int own = rfx_channel(above[i], c);
            pixel |= (uint32_t)div_255(blended(mode, rfx_channel(below[i], c), own) * cover +
                                       own * (255 - cover))
                     << 8 * c;
        }
        out[i] = pixel;
    }
}

static void mix_c(rfx_pixel *out, const rfx_pixel *first, const rfx_pixel *second,
                  const uint32_t *shares, int count)
{
    for (int i = 0; i < count; i++)
        out[i] = weighted_mean(second[i], rfx_alpha(second[i]) * (int)shares[i], first[i],
                               rfx_alpha(first[i]) * (255 - (int)shares[i]));
}

static int dot(rfx_pixel pixel, int red, int green, int blue)
{
    return rfx_channel(pixel, 0) * red + rfx_channel(pixel, 1) * green +
           rfx_channel(pixel, 2) * blue;
}

static uint8_t luma(rfx_pixel pixel)
{
    return (uint8_t)((dot(pixel, RFX_Y_RED, RFX_Y_GREEN, RFX_Y_BLUE) + RFX_LUMA_OFFSET) >>
                     RFX_LUMA_SHIFT);
}

static uint8_t chroma(const rfx_pixel block[4], int red, int green, int blue)
{
    int sum = RFX_CHROMA_OFFSET;
    for (int i = 0; i < 4; i++)
        sum += dot(block[i], red, green, blue);
    return (uint8_t)(sum >> RFX_CHROMA_SHIFT);
}

static void to_yuv_c(rfx_yuv_rows out, const rfx_pixel *upper, const rfx_pixel *lower, int count)
{
    assert(count % 2 == 0);
    for (int i = 0; i < count; i += 2) {
        const rfx_pixel block[4] = {upper[i], upper[i + 1], lower[i], lower[i + 1]};
        out.upper[i] = luma(block[0]);
        out.upper[i + 1] = luma(block[1]);
        out.lower[i] = luma(block[2]);
        out.lower[i + 1] = luma(block[3]);
        out.u[i / 2] = chroma(block, RFX_U_RED, RFX_U_GREEN, RFX_U_BLUE);
        out.v[i / 2] = chroma(block, RFX_V_RED, RFX_V_GREEN, RFX_V_BLUE);
    }
}

static void to_bytes_c(uint8_t *out, const uint32_t *indices, int count)
{
    for (int i = 0; i < count; i++)
        out[i] = (uint8_t)indices[i];
}

const rfx_kernels rfx_kernels_c = {
    .nearest = nearest_c,
    .widen = widen_c,
    .linear = linear_c,
    .over = over_c,
    .blend = blend_c,
    .mix = mix_c,
    .to_yuv = to_yuv_c,
    .to_bytes = to_bytes_c,
    .boxes = &rfx_box_kernels_c,
    .taps = &rfx_tap_kernels_c,
};
