/* Chooses which frames of two sides are compared. They are paired by number, or by time if a side
 * is an animation, since that may store a repeated frame once. */
#ifndef RFX_DIFF_FRAME_SYNC_H
#define RFX_DIFF_FRAME_SYNC_H

#include "diff/frame_pair.h"

/* All zero is one that has fetched nothing. */
typedef struct rfx_frame_sync {
    bool by_time, ended;
    int64_t count; /* of the pairs so far */
    /* If one side is the other resampled to a constant rate: its frame duration, and which it is.
     */
    double step; /* else 0 */
    int resampled;
    double time_tolerance; /* the most by which rounding may separate two equal times */
    rfx_side_frame current[RFX_SIDES], next[RFX_SIDES];
} rfx_frame_sync;

/* Fetches the next pair from two open sides. Sets `ended` instead, once either has no more. */
bool rfx_frame_sync_fetch(rfx_frame_sync *sync, rfx_side sides[RFX_SIDES], rfx_frame_pair *pair,
                          rfx_error *error);

/* Once both sides have ended. */
bool rfx_frame_sync_lengths_differ(const rfx_frame_sync *sync, const rfx_side sides[RFX_SIDES]);

/* Leaves it all zero. */
void rfx_frame_sync_free(rfx_frame_sync *sync);

#endif
