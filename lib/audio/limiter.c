#include "audio/limiter.h"

#include "base/common.h"

#include <math.h>
#include <stddef.h>

enum {
    ATTACK = RFX_LIMITER_LOOKAHEAD / RFX_LIMITER_BLOCK,
    HISTORY = RFX_LIMITER_HISTORY / RFX_LIMITER_BLOCK,
};

/* In blocks. The hold is longer than half a cycle of the lowest note, so that the gain does not
 * ripple. */
typedef struct recovery {
    int hold, release;
} recovery;

/* A mix that must reach a loudness has to recover sooner from its peaks. */
static const recovery RECOVERIES[] = {
    [RFX_CEILING_FULL_SCALE] = {8, HISTORY + 1 - 8},
    [RFX_CEILING_TRUE_PEAK] = {3, 9},
};

/* -2.5 dB, which leaves room for what AAC and Opus add to a peak. */
#define TRUE_PEAK_CEILING 0.75

/* No point between samples is this many times as high as those that the filter reads. */
#define MOST_OVERSHOOT 2.2

static double sample_peak_of(double (*samples)[RFX_CHANNELS], int count)
{
    /* Several maximums, so that none waits for the one before. */
    double peaks[4 * RFX_CHANNELS] = {0}, peak = 0;
    for (int i = 0; i < count; i += 4)
        for (size_t k = 0; k < RFX_COUNT(peaks); k++)
            peaks[k] = RFX_MAX(peaks[k], fabs(((const double *)(samples + i))[k]));
    RFX_EACH (each, peaks, RFX_COUNT(peaks))
        peak = RFX_MAX(peak, *each);
    return peak;
}

/* As a multiple of the ceiling. It is exact only if it is over 1. */
static double true_peak_of(const rfx_true_peak_filter *filter, double (*block)[RFX_CHANNELS])
{
    const double peak =
        sample_peak_of(block - RFX_TRUE_PEAK_REACH, RFX_LIMITER_BLOCK + 2 * RFX_TRUE_PEAK_REACH);
    if (peak * MOST_OVERSHOOT < TRUE_PEAK_CEILING)
        return 0;
    return fmax(peak, rfx_true_peak_of(filter, block)) / TRUE_PEAK_CEILING;
}

/* The gain at the start of a block, whose entry in the array of peaks is `peak`. The gains at both
 * ends of a block keep its peak under the ceiling. */
static double gain_at(const double *peak, recovery after)
{
    double gain = 1;
    for (int i = 1 - after.hold - after.release; i < ATTACK; i++) {
        const double weight = i >= 0 ? 1 - (double)i / ATTACK
                                     : 1 - (double)RFX_MAX(-i - after.hold, 0) / after.release;
        if (peak[i] > 1)
            gain = RFX_MIN(gain, 1 - weight * (1 - 1 / peak[i]));
    }
    return gain;
}

void rfx_limiter_apply(double (*samples)[RFX_CHANNELS], int count, rfx_ceiling ceiling)
{
    const rfx_true_peak_filter filter = rfx_true_peak_filter_init();
    const ptrdiff_t blocks = count / RFX_LIMITER_BLOCK;
    double peaks[HISTORY + RFX_LIMITER_MAX_COUNT / RFX_LIMITER_BLOCK + ATTACK] = {0};
    for (ptrdiff_t b = -HISTORY; b < blocks + ATTACK; b++)
        peaks[HISTORY + b] =
            ceiling == RFX_CEILING_TRUE_PEAK
                ? true_peak_of(&filter, samples + b * RFX_LIMITER_BLOCK)
                : sample_peak_of(samples + b * RFX_LIMITER_BLOCK, RFX_LIMITER_BLOCK);
    double to = gain_at(&peaks[HISTORY], RECOVERIES[ceiling]);
    for (ptrdiff_t b = 0; b < blocks; b++, samples += RFX_LIMITER_BLOCK) {
        const double from = to;
        to = gain_at(&peaks[HISTORY + b + 1], RECOVERIES[ceiling]);
        for (int i = 0; (from < 1 || to < 1) && i < RFX_LIMITER_BLOCK; i++)
            for (int c = 0; c < RFX_CHANNELS; c++)
                samples[i][c] *= from + (to - from) * i / RFX_LIMITER_BLOCK;
    }
}
