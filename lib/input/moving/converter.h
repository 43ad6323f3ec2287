/* Decoded frames into another format or size, with the same bits on every CPU. */
#ifndef RFX_INPUT_MOVING_CONVERTER_H
#define RFX_INPUT_MOVING_CONVERTER_H

#include "codec/ffmpeg.h"

bool rfx_is_yuv(const AVFrame *frame);

/* Both start NULL, and are kept for later frames. */
typedef struct rfx_converter {
    struct SwsContext *scaler;
    AVFrame *result;
} rfx_converter;

/* `frame` itself if it has that shape, else the converter's. NULL on failure. */
const AVFrame *rfx_convert(rfx_converter *converter, const AVFrame *frame,
                           enum AVPixelFormat format, int width, int height, rfx_error *error);
void rfx_converter_free(rfx_converter *converter);

/* Keeps the frame's times and tags. */
bool rfx_convert_in_place(AVFrame *frame, enum AVPixelFormat format, rfx_error *error);

/* Takes the first plane of `alpha`, which has the frame's size, as the frame's alpha. */
bool rfx_attach_alpha(AVFrame *frame, const AVFrame *alpha, rfx_error *error);

const AVFrame *rfx_to_rgba(rfx_converter *converter, const AVFrame *frame, rfx_error *error);

#endif
