/* A tree of nodes, planned for one output: its rate, its length, its loop and its colours. */
#ifndef RFX_GRAPH_CLIP_H
#define RFX_GRAPH_CLIP_H

#include "graph/graph.h"
#include "graph/segments.h"
#include "graph/timing.h"

/* A clip whose colours are known can be drawn as indices into them. */
typedef struct rfx_indexed {
    rfx_palette palette;
    rfx_picture picture; /* its still source as indices; empty if an effect makes its colours */
    uint32_t background;
} rfx_indexed;

typedef struct rfx_clip {
    int width, height;
    rfx_rational fps;
    int64_t frames;
    int64_t period; /* frame n + period equals frame n; at most `frames`, but at least 1 */
    /* NULL at a constant rate. Otherwise the start of each frame of one period and then that
     * period's end, in seconds from 0, and `fps` is only the mean. */
    const rfx_rational *times;
    rfx_segments segments; /* of the whole film, if they were asked for */
    /* The run of them that its frames are. A shard may have none. */
    size_t first_segment, segment_count;
    bool opaque;                /* false if any pixel might not be */
    const rfx_palette *palette; /* every colour in it, if it can be drawn as indices */
    const rfx_kernels *kernels;
    const struct rfx_output_sound *sound; /* or NULL */
    const struct rfx_shard_info *part;    /* or NULL, if it is the whole film */

    /* The rest is for drawing it. */
    const rfx_node *root;
    const rfx_graph *graph;
    rfx_motion motion;     /* the tree's, retimed for this output */
    rfx_timing timing;     /* of the whole film, if this is a shard */
    int64_t first;         /* this clip's first frame in that */
    rfx_rational origin;   /* the tree's time at which the timing's clock reads 0 */
    bool rounds_to_frames; /* a cut lands on the nearest frame, and not on the next */
    rfx_pixel matte;       /* what lies behind even the background */
    rfx_indexed *indexed;
} rfx_clip;

typedef struct rfx_clip_params {
    const rfx_graph *graph;
    const rfx_node *root;
    rfx_size size; /* the root's, if that is not the graph's frame; else all zero */
    rfx_rational origin;
    rfx_timing_params timing;
    bool keeps_alpha, takes_palette, rounds_to_frames;
} rfx_clip_params;

/* After a failure too, free it. */
bool rfx_clip_init(rfx_clip *clip, const rfx_clip_params *params, rfx_error *error);
void rfx_clip_free(rfx_clip *clip);

typedef struct rfx_cut_params {
    rfx_shard shard;
    bool targets_bit_rate;   /* so a segment that repeats is encoded again */
    bool frames_stand_alone; /* in the output, so a shard may start at any of them */
} rfx_cut_params;

/* Plans its segments, and keeps only its shard's. The sound that its formulas follow must be
 * measured first, since it decides which frames are equal. */
bool rfx_clip_cut(rfx_clip *clip, const rfx_cut_params *params, rfx_error *error);

/* A clip that needs neither planning nor freeing: frame n is the node at n / fps. */
rfx_clip rfx_clip_of_node(const rfx_node *node, rfx_rational fps, int64_t frames,
                          const rfx_kernels *kernels);

/* When a frame starts, from the first. Frame `frames` gives the end. */
static inline rfx_rational rfx_clip_time(const rfx_clip *clip, int64_t frame)
{
    return rfx_frame_start(clip->times, clip->period, clip->fps, frame);
}

#endif
