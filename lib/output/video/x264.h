/* x264's options and threads, and what else is particular to that encoder. */
#ifndef RFX_OUTPUT_VIDEO_X264_H
#define RFX_OUTPUT_VIDEO_X264_H

#include "media/ffmpeg.h"
#include "output/common/format.h"

#define RFX_X264 "libx264"

/* Sets the encoder's threads, and adds defaults for whatever the user's options do not set. */
bool rfx_x264_configure(const rfx_task *task, AVCodecContext *encoder, AVDictionary **options,
                        rfx_error *error);
/* Whether the task's encoder is x264, and spends more on a frame of the task's segment because
 * later ones copy from it. */
bool rfx_x264_looks_ahead(const rfx_task *task);
/* Removes x264's version SEI from a packet, since it states the thread count. Other encoders'
 * packets are left as they are. */
void rfx_x264_strip_version(const AVCodecContext *encoder, AVPacket *packet);

#endif
