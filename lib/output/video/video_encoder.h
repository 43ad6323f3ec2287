/* Opening a video encoder whose bytes do not depend on the machine or the thread count. */
#ifndef RFX_OUTPUT_VIDEO_VIDEO_ENCODER_H
#define RFX_OUTPUT_VIDEO_VIDEO_ENCODER_H

#include "codec/ffmpeg.h"
#include "output/common/format.h"

/* `container` is FFmpeg's name for the muxer. The error lists the encoders that there are. */
const AVCodec *rfx_video_encoder_find(const char *name, const char *container, rfx_error *error);
bool rfx_encodes_alpha(const AVCodec *codec);
bool rfx_needs_even_size(const AVCodec *codec, bool with_alpha);

/* Whether the user's options choose the codec's level. */
bool rfx_encoding_sets_level(const rfx_encoding *encoding);

/* That of the task's format, for frames numbered from 0. YUV is BT.709. */
AVCodecContext *rfx_video_encoder_open(const rfx_task *task, rfx_error *error);
void rfx_video_encoder_close(AVCodecContext **encoder);

/* Whether a frame that is marked as an I picture opens a closed group of pictures. */
bool rfx_encoder_takes_cuts(const AVCodecContext *encoder);

/* What it holds, if it is one that can share a frame among threads instead of being one of many. */
size_t rfx_encoder_bytes(const AVCodecContext *encoder);

/* x264 opens its first packet with a banner that spells out the thread count. This drops it. */
void rfx_drop_banner(const AVCodecContext *encoder, AVPacket *packet);

#endif
