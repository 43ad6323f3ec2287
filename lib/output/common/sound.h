/* All that an output knows of a clip's sound: its length, and how to mix any of its samples. */
#ifndef RFX_OUTPUT_COMMON_SOUND_H
#define RFX_OUTPUT_COMMON_SOUND_H

#include "rasterfx.h"

/* Left and right. Full scale is 1. */
typedef double rfx_stereo_sample[2];

typedef struct rfx_output_sound {
    int sample_rate;
    int64_t samples;
    bool has_true_peak_limit; /* which its codec must keep to */

    const void *sound;
    /* A mixer is for one thread, and is fastest when it is read forward. */
    void *(*open)(const void *sound, rfx_error *error);
    void (*close)(void *mixer);
    bool (*mix)(void *mixer, int64_t first, int count, rfx_stereo_sample *out, rfx_error *error);
} rfx_output_sound;

#endif
