/* Samples of sound, which are floats until they are encoded. */
#ifndef RFX_AUDIO_SAMPLE_H
#define RFX_AUDIO_SAMPLE_H

#include "base/list.h"

enum { RFX_SAMPLE_RATE = 48000, RFX_CHANNELS = 2 };

/* Full scale is 1. */
typedef struct rfx_stereo_float {
    float channels[RFX_CHANNELS];
} rfx_stereo_float;

typedef RFX_LIST(rfx_stereo_float) rfx_stereo_floats;

/* Samples from `from`, up to but not including `to`. */
typedef struct rfx_sample_range {
    int64_t from, to;
} rfx_sample_range;

/* Full scale, for 16-bit samples. */
enum { RFX_FULL_SCALE = 32768 };

/* Stands for an end that is not known. */
#define RFX_NO_END INT64_MAX

#endif
