/* One frame from each side, and how the two differ. */
#ifndef RFX_DIFF_FRAME_PAIR_H
#define RFX_DIFF_FRAME_PAIR_H

#include "diff/regions.h"
#include "diff/side.h"

enum { RFX_REFERENCE, RFX_CANDIDATE, RFX_SIDES };

typedef enum rfx_pair_result {
    RFX_PAIR_SAME,
    RFX_PAIR_SIZES_DIFFER,
    RFX_PAIR_HASHES_DIFFER,
    RFX_PAIR_PIXELS_DIFFER
} rfx_pair_result;

typedef struct rfx_pair_params {
    int tolerance; /* the largest error of a pixel that counts as unchanged */
    const rfx_box_list *ignored;
    rfx_cpu cpu;
} rfx_pair_params;

/* Its buffers are reused for later frames, and all zero is an empty one. */
typedef struct rfx_frame_pair {
    int64_t number;
    rfx_side_frame frames[RFX_SIDES];
    AVFrame *planar[RFX_SIDES];
    rfx_regions ignored;
    rfx_pair_result result;
    rfx_difference difference;
} rfx_frame_pair;

/* Loads and compares two fetched frames. `worker` draws the candidate, if that is a render. */
bool rfx_frame_pair_compare(rfx_frame_pair *pair, const rfx_side sides[RFX_SIDES],
                            rfx_worker *worker, const rfx_pair_params *params, rfx_error *error);

void rfx_frame_pair_free(void *pair);

#endif
