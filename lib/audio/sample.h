/* Samples of sound, which are floats until they are encoded. */
#ifndef RFX_AUDIO_SAMPLE_H
#define RFX_AUDIO_SAMPLE_H

#include "base/list.h"

enum { RFX_SAMPLE_RATE = 48000, RFX_CHANNELS = 2 };

/* Full scale is 1. */
typedef struct rfx_float_pair {
    float channels[RFX_CHANNELS];
} rfx_float_pair;

typedef RFX_LIST(rfx_float_pair) rfx_float_pairs;

/* In 16-bit steps. */
enum { RFX_FULL_SCALE = 32768 };

/* The place of an end that has not been found. */
#define RFX_NO_END INT64_MAX

#endif
