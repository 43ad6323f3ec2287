/* Finds where two sounds differ by more than a decoder's rounding or a lossy codec's noise. */
#ifndef RFX_DIFF_SOUND_METRICS_H
#define RFX_DIFF_SOUND_METRICS_H

#include "audio/soundtrack.h"

typedef struct rfx_sound_tolerance {
    bool is_lossy;
    double gain; /* the largest gain of any track, which amplifies its rounding */
    int ignored; /* how many samples to skip at the start */
} rfx_sound_tolerance;

/* Compares the first `count` samples of each. `found` spans all differences, and is empty if there
 * are none. */
bool rfx_sound_find_difference(const rfx_sound sounds[2], int64_t count,
                               rfx_sound_tolerance tolerance, const rfx_monitor *monitor,
                               rfx_sample_range *found, rfx_error *error);

#endif
