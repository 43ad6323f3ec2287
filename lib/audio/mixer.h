/* Mixing a sound. Like a frame, each sample is a pure function of the film and its number. */
#ifndef RFX_AUDIO_MIXER_H
#define RFX_AUDIO_MIXER_H

#include "audio/soundtrack.h"

/* All zero is one that has not been set up. */
typedef struct rfx_mixer {
    const rfx_sound *sound;
    const rfx_voice **voices; /* by their starts */
    /* Those in [first_playing, next_voice) had started and not ended at `swept`. */
    size_t first_playing, next_voice;
    int64_t swept;
    RFX_LIST(rfx_resampler) resamplers;
    rfx_float_pairs samples;      /* of one voice */
    double (*sums)[RFX_CHANNELS]; /* with the limiter's past and future round them */
    rfx_sample_range mixed;       /* which those are */
} rfx_mixer;

/* After a failure too, free it. */
bool rfx_mixer_init(rfx_mixer *mixer, const rfx_sound *sound, rfx_error *error);
void rfx_mixer_free(rfx_mixer *mixer);

/* `at` counts from the sound's first sample. Reading forward is cheapest. */
bool rfx_mixer_read(rfx_mixer *mixer, int64_t at, int count, double (*out)[RFX_CHANNELS],
                    rfx_error *error);

#endif
