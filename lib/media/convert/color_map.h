/* Tone-maps HDR video and converts wide-gamut video to sRGB. */
#ifndef RFX_MEDIA_CONVERT_COLOR_MAP_H
#define RFX_MEDIA_CONVERT_COLOR_MAP_H

#include "image/picture.h"
#include "media/ffmpeg.h"

enum { RFX_CODED_BITS = 12, RFX_CODED_LEVELS = 1 << RFX_CODED_BITS, RFX_LIGHT_LEVELS = 1 << 14 };

typedef struct rfx_color_matrix {
    float rows[3][3];
} rfx_color_matrix;

typedef struct rfx_color_map {
    enum AVColorTransferCharacteristic transfer;
    rfx_color_matrix to_bt709;
    bool is_hdr;
    float light[RFX_CODED_LEVELS];     /* coded value to linear light */
    float hlg_gain[RFX_LIGHT_LEVELS];  /* by luminance */
    uint8_t encoded[RFX_LIGHT_LEVELS]; /* linear light to sRGB */
} rfx_color_map;

/* If not, its values are treated as sRGB, as browsers treat them. */
bool rfx_color_map_is_needed(const AVFrame *frame);

/* Sets *map up for the frame's tags. *map starts as NULL, is reused for later frames, and is freed
 * with free(). */
bool rfx_color_map_prepare(rfx_color_map **map, const AVFrame *frame, rfx_error *error);

/* Maps a row of red, green and blue planes to opaque pixels. The samples have RFX_CODED_BITS, and
 * the planes are padded as FFmpeg's are. */
typedef void rfx_color_map_row_fn(const rfx_color_map *map, const uint16_t *const planes[3],
                                  rfx_pixel *out, int count);
rfx_color_map_row_fn rfx_color_map_row_c, rfx_color_map_row_neon, rfx_color_map_row_avx2,
    rfx_color_map_row_avx512;

#endif
