#include "output/gif/quantizer.h"

#include "base/error.h"

#include <stdlib.h>

/* Each colour has a cell, which is worked out when it is first met. */
enum { CELLS = 1 << 24 };

/* A cell holds two indices, and in how many of 16 places the second stands in for the first. */
enum { SECOND_SHIFT = 8, SHARE_SHIFT = 16, PLACES = 16, KNOWN = 1 << 24 };

/* A colour this close to the palette (squared distance) is not dithered: flat art stays flat. */
enum { CLOSE_ENOUGH = 3 * 3 * 3 };

static const uint8_t BAYER[4][4] = {{0, 8, 2, 10}, {12, 4, 14, 6}, {3, 11, 1, 9}, {15, 7, 13, 5}};

bool rfx_quantizer_init(rfx_quantizer *quantizer, const rfx_color_survey *survey, rfx_error *error)
{
    quantizer->mixes = rfx_alloc(CELLS, sizeof *quantizer->mixes, error);
    return quantizer->mixes && rfx_palette_choose(&quantizer->palette, survey, error);
}

void rfx_quantizer_free(rfx_quantizer *quantizer)
{
    free(quantizer->mixes);
}

static uint32_t closest_index(const rfx_palette *palette, const int color[3])
{
    return rfx_closest_color(palette->colors, palette->count - 1, color);
}

/* The closest entry, mixed with the one that lies opposite it. */
static uint32_t mix_for(const rfx_palette *palette, rfx_pixel pixel)
{
    int color[3], miss[3], opposite[3], squared_miss = 0;
    for (int c = 0; c < 3; c++)
        color[c] = rfx_channel(pixel, c);
    const uint32_t first = closest_index(palette, color);
    for (int c = 0; c < 3; c++) {
        miss[c] = color[c] - rfx_channel(palette->colors[first], c);
        opposite[c] = color[c] + 2 * miss[c];
        squared_miss += miss[c] * miss[c];
    }
    if (squared_miss <= CLOSE_ENOUGH)
        return KNOWN | first;

    const uint32_t second = closest_index(palette, opposite);
    int along = 0, squared_gap = 1;
    for (int c = 0; c < 3; c++) {
        const int gap =
            rfx_channel(palette->colors[second], c) - rfx_channel(palette->colors[first], c);
        along += miss[c] * gap;
        squared_gap += gap * gap;
    }
    const uint32_t share = (uint32_t)RFX_CLAMP(PLACES * along / squared_gap, 0, PLACES);
    return KNOWN | share << SHARE_SHIFT | second << SECOND_SHIFT | first;
}

/* Near colours share a page, so that only the pages of a film's own colours take memory. */
static uint32_t cell_of(rfx_pixel pixel)
{
    return (pixel & 0xf0f00f) | (pixel & 0xf0) << 12 | (pixel >> 4 & 0xf0) | (pixel >> 8 & 0xf00);
}

void rfx_quantize_row(const rfx_quantizer *quantizer, const rfx_pixel *row, int count, int y,
                      uint8_t *indices)
{
    const uint8_t *thresholds = BAYER[y % 4];
    const uint32_t transparent = (uint32_t)quantizer->palette.count - 1;
    _Atomic uint32_t *const mixes = quantizer->mixes;
    for (int x = 0; x < count; x++) {
        const rfx_pixel pixel = row[x];
        _Atomic uint32_t *cell = &mixes[cell_of(pixel)];
        uint32_t mix = atomic_load_explicit(cell, memory_order_relaxed);
        if (!mix) {
            /* Threads that race here store the same value. */
            mix = mix_for(&quantizer->palette, pixel);
            atomic_store_explicit(cell, mix, memory_order_relaxed);
        }
        const bool second = (uint8_t)(mix >> SHARE_SHIFT) > thresholds[x & 3];
        indices[x] =
            (uint8_t)(rfx_alpha(pixel) >= 128 ? mix >> second * SECOND_SHIFT : transparent);
    }
}
