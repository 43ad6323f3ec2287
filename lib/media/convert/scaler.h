/* Changes a frame's pixel format or size through swscale, with the same bits on every CPU. */
#ifndef RFX_MEDIA_CONVERT_SCALER_H
#define RFX_MEDIA_CONVERT_SCALER_H

#include "media/ffmpeg.h"

bool rfx_av_frame_is_yuv(const AVFrame *frame);

/* A zeroed scaler is ready to use. It keeps its buffers for later frames. */
typedef struct rfx_scaler {
    struct SwsContext *context;
    AVFrame *result;
} rfx_scaler;

/* Returns `frame` if it already has that format and size, else a frame that the scaler owns. NULL
 * on failure. */
const AVFrame *rfx_scaler_convert(rfx_scaler *scaler, const AVFrame *frame,
                                  enum AVPixelFormat format, int width, int height,
                                  rfx_error *error);
void rfx_scaler_free(rfx_scaler *scaler);

/* Keeps the frame's times and tags. */
bool rfx_av_frame_convert(AVFrame *frame, enum AVPixelFormat format, rfx_error *error);

/* Takes the first plane of `alpha`, which has the frame's size, as the frame's alpha. */
bool rfx_av_frame_attach_alpha(AVFrame *frame, const AVFrame *alpha, rfx_error *error);

const AVFrame *rfx_scaler_convert_to_rgba(rfx_scaler *scaler, const AVFrame *frame,
                                          rfx_error *error);

#endif
