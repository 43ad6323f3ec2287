/* Which frames of two sides are compared. They go by number, unless a side is an animation, which
 * may store a held frame once. Then each frame meets those that show at the same time. */
#ifndef RFX_DIFF_PAIRING_H
#define RFX_DIFF_PAIRING_H

#include "diff/pair.h"

/* It starts all zero. */
typedef struct rfx_pairing {
    bool by_time, ended;
    int64_t count; /* of the pairs so far */
    /* When one side holds the other's frames resampled to its own steady rate, that side's frame
     * length; else 0. */
    double step;
    int resampled;
    double slack; /* how far rounding may have put two equal times apart */
    rfx_take current[RFX_SIDES], next[RFX_SIDES];
} rfx_pairing;

/* Fetches the next pair from two open sides. Sets `ended` instead, once either has no more. */
bool rfx_pairing_fetch(rfx_pairing *pairing, rfx_side sides[RFX_SIDES], rfx_pair *pair,
                       rfx_error *error);

/* Once both sides have ended. */
bool rfx_pairing_lengths_differ(const rfx_pairing *pairing, const rfx_side sides[RFX_SIDES]);

/* Leaves it all zero. */
void rfx_pairing_free(rfx_pairing *pairing);

#endif
