/* Sound at any rate into 48 kHz. Each sample depends only on its number, and is the same on every
 * CPU. */
#ifndef RFX_AUDIO_RESAMPLER_H
#define RFX_AUDIO_RESAMPLER_H

#include "audio/sample.h"

/* Samples from `from`, up to but not including `to`. */
typedef struct rfx_sample_range {
    int64_t from, to;
} rfx_sample_range;

/* The input at `rate` that these samples of output depend on. */
rfx_sample_range rfx_resampler_reach(int rate, rfx_sample_range output);

/* The input to fill for them. It may start sooner, with samples that do not count. */
rfx_sample_range rfx_resampler_input(int rate, rfx_sample_range output);

/* Set the rate, and leave the rest zero. */
typedef struct rfx_resampler {
    int rate;
    struct SwrContext *context;
} rfx_resampler;

/* `samples` holds the input, and then the output in its place. */
bool rfx_resampler_run(rfx_resampler *resampler, rfx_sample_range output, rfx_float_pairs *samples,
                       rfx_error *error);
void rfx_resampler_free(rfx_resampler *resampler);

#endif
