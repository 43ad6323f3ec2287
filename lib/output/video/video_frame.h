/* Drawing a frame in the pixel format that an encoder takes. */
#ifndef RFX_OUTPUT_VIDEO_VIDEO_FRAME_H
#define RFX_OUTPUT_VIDEO_VIDEO_FRAME_H

#include "codec/ffmpeg.h"
#include "output/common/task.h"

/* Starts all zero, and keeps its buffers for later frames. */
typedef struct rfx_video_frame {
    AVFrame *frame, *rgba;
    struct SwsContext *scaler;
} rfx_video_frame;

bool rfx_draw_video_frame(const rfx_easel *easel, int64_t number, const AVCodecContext *encoder,
                          rfx_video_frame *drawn, rfx_error *error);

/* It takes a void pointer, as a pass's `release`. */
void rfx_video_frame_free(void *frame);

#endif
