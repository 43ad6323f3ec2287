/* An onset envelope: how much the spectrum rises from each moment to the next (spectral flux). */
#ifndef RFX_AUDIO_ONSETS_H
#define RFX_AUDIO_ONSETS_H

#include "audio/sample.h"

#include <libavutil/tx.h>

enum { RFX_ONSET_WINDOW = 256, RFX_ONSET_BANDS = 16, RFX_ONSET_LAG = 2 };

typedef struct rfx_onsets {
    RFX_LIST(float) envelope;
    double rate;  /* of the envelope, in values a second */
    double start; /* the time in the sound, in seconds, that its first value tells of */
    double level; /* the sum of all the spectra, in the envelope's unit */

    AVTXContext *fft;
    av_tx_fn transform;
    int decimation, summed, filled;
    float sum;
    float taper[RFX_ONSET_WINDOW], recent[RFX_ONSET_WINDOW];
    float bands[RFX_ONSET_LAG][RFX_ONSET_BANDS]; /* of the latest spectra */
} rfx_onsets;

/* Free it even after a failure, or if it is all zero. */
bool rfx_onsets_init(rfx_onsets *onsets, int sample_rate, rfx_error *error);
void rfx_onsets_free(rfx_onsets *onsets);

bool rfx_onsets_add(rfx_onsets *onsets, const rfx_stereo_float *samples, int count,
                    rfx_error *error);

#endif
