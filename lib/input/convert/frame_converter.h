/* From a decoded frame to the picture that a player would show: upright, with square pixels, and in
 * straight sRGB. */
#ifndef RFX_INPUT_CONVERT_FRAME_CONVERTER_H
#define RFX_INPUT_CONVERT_FRAME_CONVERTER_H

#include "base/param.h"
#include "input/convert/color_map.h"
#include "input/convert/metadata.h"
#include "input/convert/scaler.h"

/* What a video's first frame settles for all of them. */
typedef struct rfx_display_format {
    rfx_size size;           /* before it is turned */
    AVRational pixel_aspect; /* that overrides each frame's own; or 0 */
    int orientation;
    enum AVColorSpace usual_matrix; /* for frames that name none */
    /* A PNG's colour space. If either is set, each frame's own tags are ignored. */
    rfx_cicp cicp;
    rfx_bytes profile;
} rfx_display_format;

typedef struct rfx_frame_converter {
    rfx_cpu cpu;
    rfx_display_format style;
    rfx_scaler converter;
    rfx_color_map *gamut;
    rfx_picture stored, fitted;
    int16_t *scratch;
} rfx_frame_converter;

void rfx_frame_converter_init(rfx_frame_converter *printer, rfx_display_format style, rfx_cpu cpu);

/* `picture` is allocated, unless it has pixels already. The frame's tags may be filled in. */
bool rfx_frame_converter_convert(rfx_frame_converter *printer, AVFrame *frame, rfx_picture *picture,
                                 rfx_error *error);
void rfx_frame_converter_free(rfx_frame_converter *printer);

bool rfx_av_frame_has_alpha(const AVFrame *frame);

/* Its width with square pixels. A `aspect` above 0 overrides the frame's own. */
double rfx_av_frame_display_width(const AVFrame *frame, AVRational aspect);

/* Planes of 8 or 10 bits to pixels, at several times swscale's exact speed. `gamut` may be NULL.
 * `scratch` holds three rows, each with RFX_ROW_SLACK. */
typedef void rfx_yuv_convert_fn(const AVFrame *frame, const rfx_color_map *gamut, int16_t *scratch,
                                const rfx_picture *picture);
rfx_yuv_convert_fn rfx_yuv_convert_c, rfx_yuv_convert_neon, rfx_yuv_convert_avx2,
    rfx_yuv_convert_avx512;

#endif
