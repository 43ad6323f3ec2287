/* The user's options for video encoders. */
#ifndef RFX_OUTPUT_COMMON_ENCODING_H
#define RFX_OUTPUT_COMMON_ENCODING_H

#include "param/param.h"

typedef struct rfx_encoding {
    rfx_rational crf;
    char *preset, *codec;
    rfx_strings codec_options;
} rfx_encoding;

/* Whether the user's options choose the codec's level. */
bool rfx_encoding_sets_level(const rfx_encoding *encoding);

bool rfx_encoding_targets_bit_rate(const rfx_encoding *encoding);

#endif
