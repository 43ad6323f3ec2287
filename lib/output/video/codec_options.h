/* Builds the dictionary of options that an encoder is opened with. */
#ifndef RFX_OUTPUT_VIDEO_CODEC_OPTIONS_H
#define RFX_OUTPUT_VIDEO_CODEC_OPTIONS_H

#include "media/ffmpeg.h"
#include "output/common/encoding.h"

/* Adds --crf, --preset and each --codec-option. */
bool rfx_codec_options_from_encoding(const rfx_encoding *encoding, AVDictionary **options,
                                     rfx_error *error);
void rfx_codec_options_set_crf(AVDictionary **options, double crf);
/* For a list such as x264-params. Ours go before the user's, so that the user's override them. */
bool rfx_codec_options_prepend(AVDictionary **options, const char *key, const char *ours,
                               rfx_error *error);

#endif
