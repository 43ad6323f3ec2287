#include "output/gif/quantizer.h"

#include "base/error.h"

#include <stdlib.h>

enum { RGB_COLORS = 1 << 24 };

/* A mix is two palette indices, and how many of the 16 Bayer thresholds give the second. */
enum { SECOND_SHIFT = 8, SHARE_SHIFT = 16, THRESHOLDS = 16, KNOWN = 1 << 24 };

/* A colour this close to the palette (squared distance) is not dithered: flat art stays flat. */
enum { CLOSE_ENOUGH = 3 * 3 * 3 };

/* The automatic dither fades out by this loss, which would break its pattern up. */
enum { UNDITHERED_LOSS = 10 };

static const uint8_t BAYER[4][4] = {{0, 8, 2, 10}, {12, 4, 14, 6}, {3, 11, 1, 9}, {15, 7, 13, 5}};

static int dither_percent(const rfx_encoding *encoding)
{
    if (encoding->gif_dither != RFX_GIF_DITHER_AUTO)
        return encoding->gif_dither == RFX_GIF_DITHER_BAYER ? 100 : 0;
    return RFX_MAX(100 - 100 * encoding->gif_lossy / UNDITHERED_LOSS, 0);
}

bool rfx_quantizer_init(rfx_quantizer *quantizer, const rfx_color_survey *survey,
                        const rfx_encoding *encoding, rfx_error *error)
{
    *quantizer = (rfx_quantizer){.mixes = rfx_alloc(RGB_COLORS, sizeof *quantizer->mixes, error),
                                 .dither_percent = dither_percent(encoding)};
    return quantizer->mixes && rfx_palette_choose(&quantizer->palette, survey,
                                                  rfx_encoding_gif_colors(encoding), error);
}

void rfx_quantizer_free(rfx_quantizer *quantizer)
{
    free(quantizer->mixes);
}

static uint32_t closest_index(const rfx_palette *palette, const int color[3])
{
    return rfx_colors_find_closest(palette->colors, palette->count - 1, color);
}

/* Mixes the closest entry with one on the other side of the colour. */
static uint32_t mix_for(const rfx_quantizer *quantizer, rfx_pixel pixel)
{
    const rfx_palette *palette = &quantizer->palette;
    int color[3], residual[3], opposite[3], squared_residual = 0;
    for (int c = 0; c < 3; c++)
        color[c] = rfx_channel(pixel, c);
    const uint32_t first = closest_index(palette, color);
    for (int c = 0; c < 3; c++) {
        residual[c] = color[c] - rfx_channel(palette->colors[first], c);
        opposite[c] = color[c] + 2 * residual[c];
        squared_residual += residual[c] * residual[c];
    }
    if (squared_residual <= CLOSE_ENOUGH || quantizer->dither_percent == 0)
        return KNOWN | first;

    const uint32_t second = closest_index(palette, opposite);
    int along = 0, squared_gap = 1;
    for (int c = 0; c < 3; c++) {
        const int gap =
            rfx_channel(palette->colors[second], c) - rfx_channel(palette->colors[first], c);
        along += residual[c] * gap;
        squared_gap += gap * gap;
    }
    const uint32_t share = (uint32_t)RFX_CLAMP(THRESHOLDS * along / squared_gap, 0, THRESHOLDS);
    return KNOWN | share * (uint32_t)quantizer->dither_percent / 100 << SHARE_SHIFT |
           second << SECOND_SHIFT | first;
}

/* Orders the bits so that similar colours share a memory page, and few pages are touched. */
static uint32_t mix_index(rfx_pixel pixel)
{
    return (pixel & 0xf0f00f) | (pixel & 0xf0) << 12 | (pixel >> 4 & 0xf0) | (pixel >> 8 & 0xf00);
}

void rfx_quantizer_map_row(const rfx_quantizer *quantizer, const rfx_pixel *row, int count, int y,
                           uint8_t *indices)
{
    const uint8_t *thresholds = BAYER[y % 4];
    const uint32_t transparent = (uint32_t)quantizer->palette.count - 1;
    _Atomic uint32_t *const mixes = quantizer->mixes;
    for (int x = 0; x < count; x++) {
        const rfx_pixel pixel = row[x];
        _Atomic uint32_t *entry = &mixes[mix_index(pixel)];
        uint32_t mix = atomic_load_explicit(entry, memory_order_relaxed);
        if (!mix) {
            /* Threads that race here store the same value. */
            mix = mix_for(quantizer, pixel);
            atomic_store_explicit(entry, mix, memory_order_relaxed);
        }
        const bool second = (uint8_t)(mix >> SHARE_SHIFT) > thresholds[x & 3];
        indices[x] =
            (uint8_t)(rfx_alpha(pixel) >= 128 ? mix >> second * SECOND_SHIFT : transparent);
    }
}

void rfx_quantizer_target_row(const rfx_quantizer *quantizer, const rfx_pixel *row, int count,
                              const uint8_t *indices, rfx_pixel *colors)
{
    for (int x = 0; x < count; x++) {
        const uint32_t mix =
            atomic_load_explicit(&quantizer->mixes[mix_index(row[x])], memory_order_relaxed);
        colors[x] =
            indices[x] == (uint8_t)mix ? row[x] | RFX_BLACK : quantizer->palette.colors[indices[x]];
    }
}
