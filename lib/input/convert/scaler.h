/* Decoded frames into another format or size, with the same bits on every CPU. */
#ifndef RFX_INPUT_CONVERT_SCALER_H
#define RFX_INPUT_CONVERT_SCALER_H

#include "codec/ffmpeg.h"

bool rfx_av_frame_is_yuv(const AVFrame *frame);

/* Both start NULL, and are kept for later frames. */
typedef struct rfx_scaler {
    struct SwsContext *scaler;
    AVFrame *result;
} rfx_scaler;

/* `frame` itself if it has that shape, else the converter's. NULL on failure. */
const AVFrame *rfx_scaler_convert(rfx_scaler *converter, const AVFrame *frame,
                                  enum AVPixelFormat format, int width, int height,
                                  rfx_error *error);
void rfx_scaler_free(rfx_scaler *converter);

/* Keeps the frame's times and tags. */
bool rfx_av_frame_convert(AVFrame *frame, enum AVPixelFormat format, rfx_error *error);

/* Takes the first plane of `alpha`, which has the frame's size, as the frame's alpha. */
bool rfx_av_frame_attach_alpha(AVFrame *frame, const AVFrame *alpha, rfx_error *error);

const AVFrame *rfx_scaler_convert_to_rgba(rfx_scaler *converter, const AVFrame *frame,
                                          rfx_error *error);

#endif
