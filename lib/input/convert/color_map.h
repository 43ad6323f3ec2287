/* HDR and wide-gamut video into sRGB. */
#ifndef RFX_INPUT_CONVERT_COLOR_MAP_H
#define RFX_INPUT_CONVERT_COLOR_MAP_H

#include "codec/ffmpeg.h"
#include "kernel/picture.h"

enum { RFX_CODED_BITS = 12, RFX_CODED_LEVELS = 1 << RFX_CODED_BITS, RFX_LIGHT_LEVELS = 1 << 14 };

typedef struct rfx_color_matrix {
    float rows[3][3];
} rfx_color_matrix;

typedef struct rfx_color_map {
    enum AVColorTransferCharacteristic transfer;
    rfx_color_matrix from;
    bool is_hdr;
    float light[RFX_CODED_LEVELS];
    float hlg_gain[RFX_LIGHT_LEVELS]; /* by luminance */
    uint8_t encoded[RFX_LIGHT_LEVELS];
} rfx_color_map;

/* Otherwise its values are taken as sRGB, as browsers take them. */
bool rfx_color_map_is_needed(const AVFrame *frame);

/* *gamut starts NULL, is kept for later frames, and is for free(). */
bool rfx_color_map_prepare(rfx_color_map **gamut, const AVFrame *frame, rfx_error *error);

/* From planes of red, green and blue of RFX_CODED_BITS, which are padded as FFmpeg's are, to opaque
 * pixels. */
typedef void rfx_color_map_row_fn(const rfx_color_map *gamut, const uint16_t *const planes[3],
                                  rfx_pixel *out, int count);
rfx_color_map_row_fn rfx_color_map_row_c, rfx_color_map_row_neon, rfx_color_map_row_avx2,
    rfx_color_map_row_avx512;

#endif
