/* Converts a decoded frame to the picture that a player would show: upright, with square pixels, in
 * sRGB and with straight alpha. */
#ifndef RFX_MEDIA_CONVERT_FRAME_CONVERTER_H
#define RFX_MEDIA_CONVERT_FRAME_CONVERTER_H

#include "media/convert/color_map.h"
#include "media/convert/metadata.h"
#include "media/convert/scaler.h"
#include "param/param.h"

/* How all of a video's frames are shown. Its first frame decides. */
typedef struct rfx_display_format {
    rfx_size size;                    /* with square pixels, before rotation */
    AVRational pixel_aspect;          /* overrides each frame's own, unless it is 0 */
    int orientation;                  /* as EXIF numbers it, or 0 */
    enum AVColorSpace default_matrix; /* for frames that are not tagged with one */
    /* A PNG's or WebP's colour space. If either is set, each frame's own tags are ignored. */
    rfx_cicp cicp;
    rfx_bytes profile;
} rfx_display_format;

typedef struct rfx_frame_converter {
    rfx_cpu cpu;
    rfx_display_format format;
    rfx_scaler scaler;
    rfx_color_map *color_map;
    rfx_picture stored, fitted; /* the frame before rotation, and before letterboxing */
    int16_t *scratch;
} rfx_frame_converter;

void rfx_frame_converter_init(rfx_frame_converter *converter, rfx_display_format format,
                              rfx_cpu cpu);

/* `picture` is allocated, unless it has pixels already. The frame's tags may be filled in. */
bool rfx_frame_converter_convert(rfx_frame_converter *converter, AVFrame *frame,
                                 rfx_picture *picture, rfx_error *error);
void rfx_frame_converter_free(rfx_frame_converter *converter);

bool rfx_av_frame_has_alpha(const AVFrame *frame);

/* The frame's width with square pixels. An `aspect` above 0 overrides the frame's own. */
double rfx_av_frame_display_width(const AVFrame *frame, AVRational aspect);

/* Converts planar YUV of 8 or 10 bits, several times as fast as swscale's bit-exact mode.
 * `color_map` may be NULL. `scratch` holds three rows, each with RFX_ROW_PADDING. */
typedef void rfx_yuv_convert_fn(const AVFrame *frame, const rfx_color_map *color_map,
                                int16_t *scratch, const rfx_picture *picture);
rfx_yuv_convert_fn rfx_yuv_convert_c, rfx_yuv_convert_neon, rfx_yuv_convert_avx2,
    rfx_yuv_convert_avx512;

#endif
