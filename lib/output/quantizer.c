#include "output/quantizer.h"

#include "base/error.h"

#include <libimagequant.h>
#include <limits.h>
#include <stdlib.h>

/* Each colour has a cell, which is worked out when it is first met. */
enum { CELLS = 1 << 24 };

/* A cell holds two indices, and in how many of 16 places the second stands in for the first. */
enum { SECOND_SHIFT = 8, SHARE_SHIFT = 16, PLACES = 16, KNOWN = 1 << 24 };

/* A colour this close to the palette (squared distance) is not dithered: flat art stays flat. */
enum { CLOSE_ENOUGH = 3 * 3 * 3 };

static const uint8_t BAYER[4][4] = {{0, 8, 2, 10}, {12, 4, 14, 6}, {3, 11, 1, 9}, {15, 7, 13, 5}};

/* libimagequant crashes if some of its allocations fail, so ample room is tried first. */
static bool has_room_to_choose(rfx_error *error)
{
    void *room = rfx_alloc(64, 1 << 20, error);
    const bool found = room != NULL;
    free(room);
    return found;
}

static bool choose_palette(rfx_palette *palette, rfx_pixel *samples, int count)
{
    liq_attr *settings = liq_attr_create();
    if (!settings)
        return false;
    liq_set_max_colors(settings, RFX_PALETTE_SIZE - 1);
    liq_image *image = liq_image_create_rgba(settings, samples, count, 1, 0);
    liq_result *result = NULL;
    const bool chosen = image && liq_image_quantize(image, settings, &result) == LIQ_OK;
    if (chosen) {
        const liq_palette *best = liq_get_palette(result);
        for (int green = 0; green < 256; green++)
            RFX_EACH (entry, best->entries, best->count)
                if (entry->g == green)
                    rfx_palette_add(palette,
                                    &(rfx_pixel){rfx_rgba(entry->r, entry->g, entry->b, 255)}, 1);
        rfx_palette_add(palette, &(rfx_pixel){RFX_TRANSPARENT}, 1);
        liq_result_destroy(result);
    }
    if (image)
        liq_image_destroy(image);
    liq_attr_destroy(settings);
    return chosen;
}

bool rfx_quantizer_init(rfx_quantizer *quantizer, rfx_pixel *samples, int count, rfx_error *error)
{
    quantizer->mixes = rfx_alloc(CELLS, sizeof *quantizer->mixes, error);
    return quantizer->mixes && has_room_to_choose(error) &&
           (choose_palette(&quantizer->palette, samples, count) || rfx_out_of_memory(error));
}

void rfx_quantizer_free(rfx_quantizer *quantizer)
{
    free(quantizer->mixes);
}

/* The palette is in order of green, so the search can go outward from there and end early. */
static uint32_t closest_index(const rfx_palette *palette, const int color[3])
{
    const int count = palette->count - 1;
    int middle = 0;
    for (int stride = RFX_PALETTE_SIZE / 2; stride > 0; stride /= 2)
        if (middle + stride < count && rfx_channel(palette->colors[middle + stride], 1) <= color[1])
            middle += stride;
    int best = INT_MAX; /* the distance, with the index in its low byte */
    for (int way = -1; way <= 1; way += 2) {
        for (int i = middle + (way > 0); i >= 0 && i < count; i += way) {
            const int red = rfx_channel(palette->colors[i], 0) - color[0],
                      green = rfx_channel(palette->colors[i], 1) - color[1],
                      blue = rfx_channel(palette->colors[i], 2) - color[2];
            if (green * green > best >> 8)
                break;
            best = RFX_MIN(best, (red * red + green * green + blue * blue) << 8 | i);
        }
    }
    return (uint32_t)best & 0xff;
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
        indices[x] = (uint8_t)(pixel ? mix >> second * SECOND_SHIFT : transparent);
    }
}
