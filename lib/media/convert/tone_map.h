/* Converts HDR and linear RGB samples to sRGB, with the same colour map as video. */
#ifndef RFX_MEDIA_CONVERT_TONE_MAP_H
#define RFX_MEDIA_CONVERT_TONE_MAP_H

#include "media/convert/color_map.h"
#include "media/convert/metadata.h"

/* Rows of RGB or RGBA. Samples of 9 to 16 bits are uint16_t. */
typedef struct rfx_rgb_samples {
    const uint8_t *rows;
    size_t stride;
    int channels, bits;
} rfx_rgb_samples;

/* `cicp` is the samples' colour space. `map` is as for rfx_color_map_prepare. */
bool rfx_rgb_samples_tone_map(const rfx_rgb_samples *samples, rfx_cicp cicp, rfx_color_map **map,
                              const rfx_picture *picture, rfx_error *error);

#endif
