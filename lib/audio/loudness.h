/* Finds the gain that gives a sound an integrated loudness, as ITU-R BS.1770 measures it. */
#ifndef RFX_AUDIO_LOUDNESS_H
#define RFX_AUDIO_LOUDNESS_H

#include "audio/soundtrack.h"
#include "base/thread_pool.h"

/* The shortest sound that has a loudness. A shorter one is measured as if it repeated. */
enum { RFX_LOUDNESS_WINDOW = RFX_SAMPLE_RATE * 4 / 10 };

typedef struct rfx_loudness_gain {
    double gain;
    double lufs; /* what that gives; -INFINITY for silence, whose gain is 1 */
} rfx_loudness_gain;

/* The sound's own gain is ignored. What its limiter takes away is made up for,
 * as far as that can be done. */
bool rfx_sound_find_gain(rfx_sound sound, double lufs, rfx_loudness_gain *found,
                         rfx_threads threads, const rfx_monitor *monitor, rfx_error *error);

#endif
