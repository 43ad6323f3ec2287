/* One frame from each side, and how the two differ. */
#ifndef RFX_DIFF_PAIR_H
#define RFX_DIFF_PAIR_H

#include "diff/side.h"

enum { RFX_REFERENCE, RFX_CANDIDATE, RFX_SIDES };

typedef enum rfx_likeness {
    RFX_IDENTICAL,
    RFX_OTHER_SIZE,
    RFX_OTHER_HASH,
    RFX_OTHER_PIXELS
} rfx_likeness;

/* It starts all zero, and is kept for later frames. */
typedef struct rfx_pair {
    int64_t number;
    rfx_take takes[RFX_SIDES];
    AVFrame *planar[RFX_SIDES];
    rfx_likeness likeness;
    rfx_difference difference;
} rfx_pair;

/* For fetched frames. Only the candidate may be drawn, and then `worker` draws it. */
bool rfx_compare_pair(rfx_pair *pair, const rfx_side sides[RFX_SIDES], rfx_worker *worker,
                      int tolerance, rfx_cpu cpu, rfx_error *error);

void rfx_pair_free(void *pair);

#endif
