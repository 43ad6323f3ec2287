/* Opening a video encoder whose bytes do not depend on the machine or the thread count. */
#ifndef RFX_OUTPUT_VIDEO_ENCODER_H
#define RFX_OUTPUT_VIDEO_ENCODER_H

#include "codec/ffmpeg.h"
#include "output/task.h"

/* For BT.709 yuv420p frames, numbered from 0. `container` is FFmpeg's name for the muxer. */
AVCodecContext *rfx_open_video_encoder(const rfx_task *task, const char *container,
                                       rfx_error *error);

/* x264 opens its first packet with a banner that spells out the thread count. This drops it. */
void rfx_drop_banner(const AVCodecContext *encoder, AVPacket *packet);

#endif
