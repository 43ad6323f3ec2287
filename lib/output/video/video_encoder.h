/* Opening a video encoder whose bytes do not depend on the machine or the thread count. */
#ifndef RFX_OUTPUT_VIDEO_VIDEO_ENCODER_H
#define RFX_OUTPUT_VIDEO_VIDEO_ENCODER_H

#include "media/ffmpeg.h"
#include "output/common/format.h"

/* Opens the encoder of the task's format. Timestamps count frames, and YUV is BT.709. */
AVCodecContext *rfx_video_encoder_open(const rfx_task *task, rfx_error *error);
void rfx_video_encoder_close(AVCodecContext **encoder);

/* False if the task's encoder has no CRF, or if its options set the quality another way. */
bool rfx_video_encoder_follows_crf(const rfx_task *task);

/* The bytes that it allocates, if that limits how many encoders can run at once; else 0. */
size_t rfx_video_encoder_memory(const AVCodecContext *encoder);

#endif
