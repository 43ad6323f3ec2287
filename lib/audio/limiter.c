#include "audio/limiter.h"

#include "base/common.h"

#include <math.h>
#include <stddef.h>

/* In blocks. The hold is longer than a cycle of the lowest note, so that the gain does not ripple.
 */
enum {
    ATTACK = RFX_LIMITER_LOOKAHEAD / RFX_LIMITER_BLOCK,
    HISTORY = RFX_LIMITER_HISTORY / RFX_LIMITER_BLOCK,
    HOLD = 8,
    RELEASE = HISTORY + 1 - HOLD,
};

static double peak_of(const double *block)
{
    double peak = 1;
    for (int i = 0; i < RFX_LIMITER_BLOCK * RFX_CHANNELS; i++)
        peak = RFX_MAX(peak, fabs(block[i]));
    return peak;
}

/* The gain at the start of a block, whose entry in the array of peaks is `peak`. The gains at both
 * ends of a block keep its peak within full scale. */
static double gain_at(const double *peak)
{
    double gain = 1;
    for (int i = -HISTORY; i < ATTACK; i++) {
        const double weight =
            i >= 0 ? 1 - (double)i / ATTACK : 1 - (double)RFX_MAX(-i - HOLD, 0) / RELEASE;
        if (peak[i] > 1)
            gain = RFX_MIN(gain, 1 - weight * (1 - 1 / peak[i]));
    }
    return gain;
}

void rfx_limiter_apply(double (*samples)[RFX_CHANNELS], int count)
{
    const ptrdiff_t blocks = count / RFX_LIMITER_BLOCK;
    double peaks[HISTORY + RFX_LIMITER_MAX_COUNT / RFX_LIMITER_BLOCK + ATTACK] = {0};
    for (ptrdiff_t b = -HISTORY; b < blocks + ATTACK; b++)
        peaks[HISTORY + b] = peak_of((const double *)(samples + b * RFX_LIMITER_BLOCK));
    double to = gain_at(&peaks[HISTORY]);
    for (ptrdiff_t b = 0; b < blocks; b++, samples += RFX_LIMITER_BLOCK) {
        const double from = to;
        to = gain_at(&peaks[HISTORY + b + 1]);
        for (int i = 0; (from < 1 || to < 1) && i < RFX_LIMITER_BLOCK; i++)
            for (int c = 0; c < RFX_CHANNELS; c++)
                samples[i][c] *= from + (to - from) * i / RFX_LIMITER_BLOCK;
    }
}
