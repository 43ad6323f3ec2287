/* A look-ahead peak limiter. It has no state: a sample's gain depends only on the blocks near it,
 * and is exactly 1 if none of them exceeds full scale. */
#ifndef RFX_AUDIO_LIMITER_H
#define RFX_AUDIO_LIMITER_H

#include "audio/sample.h"

enum {
    RFX_LIMITER_BLOCK = 256,
    RFX_LIMITER_HISTORY = 32 * RFX_LIMITER_BLOCK,
    RFX_LIMITER_LOOKAHEAD = 2 * RFX_LIMITER_BLOCK,
    RFX_LIMITER_MAX_COUNT = 512 * RFX_LIMITER_BLOCK,
};

/* Limits `count` samples in place. They must be whole blocks, aligned to the film's start. It also
 * reads RFX_LIMITER_HISTORY samples before them and RFX_LIMITER_LOOKAHEAD after. */
void rfx_limiter_apply(double (*samples)[RFX_CHANNELS], int count);

#endif
