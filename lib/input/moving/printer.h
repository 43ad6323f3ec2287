/* From a decoded frame to the picture that a player would show: upright, with square pixels, and in
 * straight sRGB. */
#ifndef RFX_INPUT_MOVING_PRINTER_H
#define RFX_INPUT_MOVING_PRINTER_H

#include "base/param.h"
#include "input/moving/converter.h"
#include "input/moving/gamut.h"
#include "input/moving/video.h"

/* What a video's first frame settles for all of them. */
typedef struct rfx_print_style {
    rfx_size size;           /* before it is turned */
    AVRational pixel_aspect; /* that overrides each frame's own; or 0 */
    int orientation;
    enum AVColorSpace usual_matrix; /* for frames that name none */
} rfx_print_style;

rfx_print_style rfx_style_of(const rfx_video *video, const AVFrame *first);

/* Set the first two fields, and leave the rest zero. */
typedef struct rfx_printer {
    rfx_cpu cpu;
    rfx_print_style style;
    rfx_converter converter;
    rfx_gamut *gamut;
    rfx_picture stored, fitted;
    int16_t *scratch;
} rfx_printer;

/* `picture` is allocated, unless it has pixels already. The frame's tags may be filled in. */
bool rfx_print_frame(rfx_printer *printer, AVFrame *frame, rfx_picture *picture, rfx_error *error);
void rfx_printer_free(rfx_printer *printer);

bool rfx_has_alpha(const AVFrame *frame);

/* Planes of 8 or 10 bits to pixels, at several times swscale's exact speed. `gamut` may be NULL.
 * `scratch` holds three rows, each with RFX_ROW_SLACK. */
typedef void rfx_yuv_reader(const AVFrame *frame, const rfx_gamut *gamut, int16_t *scratch,
                            const rfx_picture *picture);
rfx_yuv_reader rfx_read_yuv_c, rfx_read_yuv_neon, rfx_read_yuv_avx2, rfx_read_yuv_avx512;

#endif
