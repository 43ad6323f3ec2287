#include "media/convert/tone_map.h"

#include <stdlib.h>

enum { CHUNK = 256 };

static uint16_t coded_level(int64_t sample, int bits, bool is_narrow)
{
    const int64_t black = is_narrow ? 16 << (bits - 8) : 0,
                  span = is_narrow ? 219 << (bits - 8) : (1 << bits) - 1;
    return (uint16_t)RFX_CLAMP(((sample - black) * (RFX_CODED_LEVELS - 1) + span / 2) / span, 0,
                               RFX_CODED_LEVELS - 1);
}

static int sample_at(const rfx_rgb_samples *samples, int x, int y, int channel)
{
    const void *row = samples->rows + (size_t)y * samples->stride;
    const int index = x * samples->channels + channel, max_value = (1 << samples->bits) - 1;
    if (channel == samples->channels)
        return max_value;
    return samples->bits == 8 ? ((const uint8_t *)row)[index]
                              : ((const uint16_t *)row)[index] & max_value;
}

static void map_row(const rfx_color_map *map, const uint16_t *levels,
                    const rfx_rgb_samples *samples, int y, const rfx_picture *picture)
{
    uint16_t planes[3][CHUNK] = {0};
    rfx_pixel *out = rfx_picture_row(picture, y);
    const int width = picture->width;
    for (int left = 0; left < width; left += CHUNK) {
        const int count = RFX_MIN(CHUNK, width - left);
        for (int x = 0; x < count; x++)
            for (int c = 0; c < 3; c++)
                planes[c][x] = levels[sample_at(samples, left + x, y, c)];
        rfx_color_map_row_c(map, (const uint16_t *const[]){planes[0], planes[1], planes[2]},
                            out + left, count);
        for (int x = left; x < left + count; x++)
            out[x] = (out[x] & ~RFX_BLACK) |
                     (rfx_pixel)sample_at(samples, x, y, 3) >> (samples->bits - 8) << 24;
    }
}

bool rfx_rgb_samples_tone_map(const rfx_rgb_samples *samples, rfx_cicp cicp, rfx_color_map **map,
                              const rfx_picture *picture, rfx_error *error)
{
    const AVFrame tags = {.color_primaries = cicp.primaries, .color_trc = cicp.transfer};
    uint16_t *levels = rfx_alloc((size_t)1 << samples->bits, sizeof *levels, error);
    const bool ready = levels && rfx_color_map_prepare(map, &tags, error);
    for (int i = 0; ready && i < 1 << samples->bits; i++)
        levels[i] = coded_level(i, samples->bits, cicp.is_narrow);
    for (int y = 0; ready && y < picture->height; y++)
        map_row(*map, levels, samples, y, picture);
    free(levels);
    return ready;
}
