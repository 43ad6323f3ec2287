/* Any file's sound, as the one kind of sample that is mixed: 16-bit stereo at 48 kHz. */
#ifndef RFX_AUDIO_DECODE_H
#define RFX_AUDIO_DECODE_H

#include "audio/track.h"
#include "base/watch.h"

#include <stdio.h>

enum { RFX_SAMPLE_RATE = 48000, RFX_CHANNELS = 2 };

typedef struct rfx_sample_pair {
    int16_t channels[RFX_CHANNELS];
} rfx_sample_pair;

/* Appends the track's samples to `spool`, until it ends or there are at least `wanted`. */
bool rfx_decode_sound(const rfx_audio_track *track, int64_t wanted, FILE *spool, int64_t *count,
                      const rfx_watch *watch, rfx_error *error);

#endif
