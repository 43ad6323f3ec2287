/* Resamples to 48 kHz. Each output sample depends only on its number, and is the same on every
 * CPU. */
#ifndef RFX_AUDIO_RESAMPLER_H
#define RFX_AUDIO_RESAMPLER_H

#include "audio/sample.h"

/* The input at `rate` that these samples of output depend on. */
rfx_sample_range rfx_resampler_support(int rate, rfx_sample_range output);

/* The input that rfx_resampler_run needs. It may start earlier, with samples that have no effect.
 */
rfx_sample_range rfx_resampler_input(int rate, rfx_sample_range output);

typedef struct rfx_resampler {
    int rate;
    struct SwrContext *context;
} rfx_resampler;

static inline rfx_resampler rfx_resampler_init(int rate)
{
    return (rfx_resampler){.rate = rate};
}

/* Replaces the input in `samples` with the output. */
bool rfx_resampler_run(rfx_resampler *resampler, rfx_sample_range output,
                       rfx_stereo_floats *samples, rfx_error *error);
void rfx_resampler_free(rfx_resampler *resampler);

#endif
