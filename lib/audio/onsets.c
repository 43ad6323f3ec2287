#include "audio/onsets.h"

#include "base/error.h"
#include "base/maths.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The sound is first averaged down to about this rate, at which a hop is about 5 ms. */
enum { ANALYSIS_RATE = 11025, HOP = RFX_ONSET_WINDOW / 4 };

/* How far a hit has come into the window when the spectrum rises fastest. */
#define DELAY (0.42 * RFX_ONSET_WINDOW)

/* In bins. Narrow low bands give the kick drum and the bass, which carry the beat, most weight. */
static const int BAND_EDGES[RFX_ONSET_BANDS + 1] = {1,  2,  3,  4,  5,  7,  9,  12, 16,
                                                    21, 27, 35, 45, 58, 75, 98, 128};

bool rfx_onsets_init(rfx_onsets *onsets, int sample_rate, rfx_error *error)
{
    const int decimation = RFX_MAX((sample_rate + ANALYSIS_RATE / 2) / ANALYSIS_RATE, 1);
    const double rate = (double)sample_rate / decimation;
    *onsets = (rfx_onsets){.rate = rate / HOP,
                           .start = (HOP - DELAY) / rate,
                           .decimation = decimation,
                           .filled = RFX_ONSET_WINDOW - HOP};
    for (int i = 0; i < RFX_ONSET_WINDOW; i++)
        onsets->taper[i] = (float)(1 - rfx_cos((i + 0.5) / RFX_ONSET_WINDOW));
    return av_tx_init(&onsets->fft, &onsets->transform, AV_TX_FLOAT_FFT, 0, RFX_ONSET_WINDOW,
                      &(float){1}, 0) >= 0 ||
           rfx_out_of_memory(error);
}

void rfx_onsets_free(rfx_onsets *onsets)
{
    av_tx_uninit(&onsets->fft);
    free(onsets->envelope.items);
}

/* The root of each amplitude lets quiet instruments count, and favours no overall level. */
static float measure_flux(rfx_onsets *onsets)
{
    _Alignas(64) AVComplexFloat in[RFX_ONSET_WINDOW], out[RFX_ONSET_WINDOW];
    for (int i = 0; i < RFX_ONSET_WINDOW; i++)
        in[i] = (AVComplexFloat){onsets->recent[i] * onsets->taper[i], 0};
    onsets->transform(onsets->fft, out, in, sizeof *in);
    float *earlier = onsets->bands[onsets->envelope.count % RFX_ONSET_LAG], flux = 0;
    for (int band = 0; band < RFX_ONSET_BANDS; band++) {
        float power = 0;
        for (int bin = BAND_EDGES[band]; bin < BAND_EDGES[band + 1]; bin++)
            power += out[bin].re * out[bin].re + out[bin].im * out[bin].im;
        const float level = isfinite(power) ? sqrtf(sqrtf(power)) : 0;
        flux += RFX_MAX(level - earlier[band], 0);
        earlier[band] = level;
        onsets->level += level;
    }
    return flux;
}

bool rfx_onsets_add(rfx_onsets *onsets, const rfx_stereo_float *samples, int count,
                    rfx_error *error)
{
    RFX_EACH (sample, samples, count) {
        onsets->sum += sample->channels[0] + sample->channels[1];
        if (++onsets->summed < onsets->decimation)
            continue;
        onsets->recent[onsets->filled++] = onsets->sum;
        onsets->sum = 0;
        onsets->summed = 0;
        if (onsets->filled < RFX_ONSET_WINDOW)
            continue;
        const float flux = measure_flux(onsets);
        if (!RFX_APPEND(onsets->envelope, flux))
            return rfx_out_of_memory(error);
        onsets->filled -= HOP;
        memmove(onsets->recent, onsets->recent + HOP, (size_t)onsets->filled * sizeof(float));
    }
    return true;
}
