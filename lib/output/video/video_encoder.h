/* Opening a video encoder whose bytes do not depend on the machine or the thread count. */
#ifndef RFX_OUTPUT_VIDEO_VIDEO_ENCODER_H
#define RFX_OUTPUT_VIDEO_VIDEO_ENCODER_H

#include "media/ffmpeg.h"
#include "output/common/format.h"

/* `container` is FFmpeg's name for the muxer. The error lists the encoders that there are. */
const AVCodec *rfx_video_encoder_find(const char *name, const char *container, rfx_error *error);
bool rfx_video_codec_keeps_alpha(const AVCodec *codec);
bool rfx_video_codec_needs_even_size(const AVCodec *codec, bool with_alpha);

/* Opens the encoder of the task's format. Timestamps count frames, and YUV is BT.709. */
AVCodecContext *rfx_video_encoder_open(const rfx_task *task, rfx_error *error);
void rfx_video_encoder_close(AVCodecContext **encoder);

/* False if the task's encoder has no CRF, or if its options set the quality another way. */
bool rfx_video_encoder_follows_crf(const rfx_task *task);

/* Whether it spends more on a frame of the task's segment because later ones copy from it. */
bool rfx_video_encoder_looks_ahead(const rfx_task *task);

/* The bytes that it allocates, if that limits how many encoders can run at once; else 0. */
size_t rfx_video_encoder_memory(const AVCodecContext *encoder);

/* Removes x264's version SEI from a packet, since it states the thread count. */
void rfx_video_encoder_strip_version(const AVCodecContext *encoder, AVPacket *packet);

#endif
