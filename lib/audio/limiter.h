/* A look-ahead peak limiter. It has no state: a sample's gain depends only on the blocks near it,
 * and is exactly 1 if none of them exceeds the ceiling. */
#ifndef RFX_AUDIO_LIMITER_H
#define RFX_AUDIO_LIMITER_H

#include "audio/true_peak.h"

enum {
    RFX_LIMITER_BLOCK = RFX_TRUE_PEAK_BLOCK,
    RFX_LIMITER_HISTORY = 32 * RFX_LIMITER_BLOCK + RFX_TRUE_PEAK_REACH,
    RFX_LIMITER_LOOKAHEAD = 2 * RFX_LIMITER_BLOCK + RFX_TRUE_PEAK_REACH,
    RFX_LIMITER_MAX_COUNT = 512 * RFX_LIMITER_BLOCK,
};

typedef enum rfx_ceiling {
    RFX_CEILING_FULL_SCALE, /* for the samples */
    RFX_CEILING_TRUE_PEAK,  /* -1 dB for the wave between them, even after a lossy codec */
} rfx_ceiling;

/* Limits `count` samples in place. They must be whole blocks, aligned to the film's start. It also
 * reads RFX_LIMITER_HISTORY samples before them and RFX_LIMITER_LOOKAHEAD after. */
void rfx_limiter_apply(double (*samples)[RFX_CHANNELS], int count, rfx_ceiling ceiling);

#endif
