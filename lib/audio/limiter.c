#include "audio/limiter.h"

#include "base/common.h"

#include <math.h>
#include <stddef.h>

/* In blocks. The hold outlasts a wave of the lowest note, so that the gain does not follow it. */
enum {
    ATTACK = RFX_LIMITER_FUTURE / RFX_LIMITER_BLOCK,
    PAST = RFX_LIMITER_PAST / RFX_LIMITER_BLOCK,
    HOLD = 8,
    RELEASE = PAST + 1 - HOLD,
};

static double peak_of(const double *block)
{
    double peak = 1;
    for (int i = 0; i < RFX_LIMITER_BLOCK * RFX_CHANNELS; i++)
        peak = RFX_MAX(peak, fabs(block[i]));
    return peak;
}

/* At the start of the block whose peak this is. Both ends of a block are low enough for it. */
static double gain_at(const double *peak)
{
    double gain = 1;
    for (int i = -PAST; i < ATTACK; i++) {
        const double weight =
            i >= 0 ? 1 - (double)i / ATTACK : 1 - (double)RFX_MAX(-i - HOLD, 0) / RELEASE;
        if (peak[i] > 1)
            gain = RFX_MIN(gain, 1 - weight * (1 - 1 / peak[i]));
    }
    return gain;
}

void rfx_limit(double (*samples)[RFX_CHANNELS], int count)
{
    const ptrdiff_t blocks = count / RFX_LIMITER_BLOCK;
    double peaks[PAST + RFX_MOST_LIMITED / RFX_LIMITER_BLOCK + ATTACK] = {0};
    for (ptrdiff_t b = -PAST; b < blocks + ATTACK; b++)
        peaks[PAST + b] = peak_of((const double *)(samples + b * RFX_LIMITER_BLOCK));
    double to = gain_at(&peaks[PAST]);
    for (ptrdiff_t b = 0; b < blocks; b++, samples += RFX_LIMITER_BLOCK) {
        const double from = to;
        to = gain_at(&peaks[PAST + b + 1]);
        for (int i = 0; (from < 1 || to < 1) && i < RFX_LIMITER_BLOCK; i++)
            for (int c = 0; c < RFX_CHANNELS; c++)
                samples[i][c] *= from + (to - from) * i / RFX_LIMITER_BLOCK;
    }
}
