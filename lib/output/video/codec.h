/* Finds one of FFmpeg's video encoders, and says what it takes. */
#ifndef RFX_OUTPUT_VIDEO_CODEC_H
#define RFX_OUTPUT_VIDEO_CODEC_H

#include "media/ffmpeg.h"

/* `container` is FFmpeg's name for the muxer. The error lists the encoders that there are. */
const AVCodec *rfx_video_codec_find(const char *name, const char *container, rfx_error *error);
bool rfx_video_codec_has_option(const AVCodec *codec, const char *name);
/* The format that its frames are drawn in. */
enum AVPixelFormat rfx_video_codec_pixel_format(const AVCodec *codec, bool with_alpha);
bool rfx_video_codec_keeps_alpha(const AVCodec *codec);
bool rfx_video_codec_needs_even_size(const AVCodec *codec, bool with_alpha);

#endif
