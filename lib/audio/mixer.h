/* Mixes a soundtrack's voices. Each sample depends only on the film and the sample's number. */
#ifndef RFX_AUDIO_MIXER_H
#define RFX_AUDIO_MIXER_H

#include "audio/soundtrack.h"

typedef struct rfx_mixer {
    const rfx_sound *sound;
    const rfx_voice **voices; /* sorted by start */
    /* voices[first_playing] up to voices[next_voice] are those playing at `position`. */
    size_t first_playing, next_voice;
    int64_t position;
    RFX_LIST(rfx_resampler) resamplers;
    rfx_stereo_floats samples;    /* of one voice */
    double (*sums)[RFX_CHANNELS]; /* the mix, with the limiter's history and look-ahead */
    rfx_sample_range mixed;       /* the finished samples in `sums` */
} rfx_mixer;

/* The sound is borrowed. Free it even after a failure, or if it is all zero. */
bool rfx_mixer_init(rfx_mixer *mixer, const rfx_sound *sound, rfx_error *error);
void rfx_mixer_free(rfx_mixer *mixer);

/* `at` counts from the sound's first sample. Reading forward is cheapest. */
bool rfx_mixer_read(rfx_mixer *mixer, int64_t at, int count, double (*out)[RFX_CHANNELS],
                    rfx_error *error);

#endif
