/* Drawing a frame in the pixel format that an encoder takes. */
#ifndef RFX_OUTPUT_VIDEO_VIDEO_FRAME_H
#define RFX_OUTPUT_VIDEO_VIDEO_FRAME_H

#include "media/ffmpeg.h"
#include "output/common/task.h"

/* Its buffers are allocated on first use, and kept for later frames. */
typedef struct rfx_video_frame {
    AVFrame *frame, *rgba;
    struct SwsContext *scaler;
} rfx_video_frame;

bool rfx_video_frame_draw(rfx_video_frame *drawn, rfx_worker *worker, int64_t number,
                          const AVCodecContext *encoder, rfx_error *error);

/* Takes a void pointer so that it can be a pass's `release`. */
void rfx_video_frame_free(void *frame);

#endif
