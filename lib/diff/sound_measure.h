/* Where two sounds differ by more than decoders do, or than a lossy codec adds. */
#ifndef RFX_DIFF_SOUND_MEASURE_H
#define RFX_DIFF_SOUND_MEASURE_H

#include "audio/soundtrack.h"

typedef struct rfx_sound_tolerance {
    bool is_lossy;
    double gain; /* the most that a source's rounding has been amplified by */
    int ignored; /* samples at the start */
} rfx_sound_tolerance;

/* Compares the first `count` samples of each. `found` spans all differences, and is empty if there
 * are none. */
bool rfx_measure_sounds(const rfx_sound sounds[2], int64_t count, rfx_sound_tolerance tolerance,
                        const rfx_watch *watch, rfx_sample_range *found, rfx_error *error);

#endif
