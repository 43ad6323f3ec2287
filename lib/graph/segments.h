/* A clip, cut into segments. A segment stands alone, and so can be encoded by itself, and once for
 * all that have its key. The cuts follow from the film alone, and count from each shot's start. */
#ifndef RFX_GRAPH_SEGMENTS_H
#define RFX_GRAPH_SEGMENTS_H

#include "base/list.h"
#include "graph/summary.h"

struct rfx_clip;

typedef struct rfx_segment {
    int64_t first; /* in the whole film, even under --shard */
    int frames;
    int new_frames;     /* those that differ from the one before; 1 for a hold */
    unsigned movements; /* rfx_movement bits */
    uint64_t key;       /* of its frames' keys; or 0, if it must not be shared */
    double cost;        /* of drawing and encoding it, in frames that move */
    bool opens_shot;
} rfx_segment;

typedef RFX_LIST(rfx_segment) rfx_segments;

/* Fills an empty list with the segments of the whole film. After a failure too, free its items. */
bool rfx_segments_plan(rfx_segments *segments, const struct rfx_clip *clip, rfx_error *error);

/* A frame of the whole film. Its key covers the frame's size, but nothing of any encoder. */
rfx_summary rfx_clip_summarize(const struct rfx_clip *clip, int64_t frame);

#endif
