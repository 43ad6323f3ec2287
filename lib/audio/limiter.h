/* Turns a mix down smoothly round each peak that passes full scale. It has no state: a sample's
 * gain follows from the blocks near it, and is exactly 1 if none of those is too loud. */
#ifndef RFX_AUDIO_LIMITER_H
#define RFX_AUDIO_LIMITER_H

#include "audio/sample.h"

enum {
    RFX_LIMITER_BLOCK = 256,
    RFX_LIMITER_PAST = 32 * RFX_LIMITER_BLOCK,
    RFX_LIMITER_FUTURE = 2 * RFX_LIMITER_BLOCK,
    RFX_MOST_LIMITED = 512 * RFX_LIMITER_BLOCK,
};

/* Limits `count` samples, which are whole blocks of the film. It reads the past before them, and
 * the future after. */
void rfx_limit(double (*samples)[RFX_CHANNELS], int count);

#endif
