#include "graph/shards.h"

#include "base/error.h"

#include <stdlib.h>
#include <string.h>

/* Costs are whole numbers here, so that every machine finds the same cuts. */
enum { COST_UNIT = 1000 };

/* A frame that repeats is only copied, but one that stands alone is large. */
enum { COPIED_FRAME_COST = 5, COPIED_LONE_FRAME_COST = 50 };

/* A cut between shards: before this segment, or this many frames into it. */
typedef struct position {
    size_t segment;
    int frame;
} position;

typedef struct splitter {
    const rfx_segment *segments;
    size_t *originals; /* for each segment, 1 + the last before it with its key, or 0 */
    bool frames_stand_alone;
} splitter;

typedef struct keyed_index {
    uint64_t key;
    size_t index;
} keyed_index;

static int by_key_then_index(const void *a, const void *b)
{
    const keyed_index *left = a, *right = b;
    return left->key != right->key ? RFX_COMPARE(left->key, right->key)
                                   : RFX_COMPARE(left->index, right->index);
}

static size_t *find_originals(const rfx_segments *segments, rfx_error *error)
{
    keyed_index *sorted = rfx_alloc(segments->count, sizeof *sorted, error);
    size_t *originals = sorted ? rfx_alloc(segments->count, sizeof *originals, error) : NULL;
    if (originals) {
        for (size_t i = 0; i < segments->count; i++)
            sorted[i] = (keyed_index){segments->items[i].key, i};
        qsort(sorted, segments->count, sizeof *sorted, by_key_then_index);
        for (size_t i = 1; i < segments->count; i++)
            if (sorted[i].key && sorted[i].key == sorted[i - 1].key)
                originals[sorted[i].index] = sorted[i - 1].index + 1;
    }
    free(sorted);
    return originals;
}

static bool is_before(position a, position b)
{
    return a.segment != b.segment ? a.segment < b.segment : a.frame < b.frame;
}

/* The farthest end of a shard from `first` that costs at most `limit`. */
static position fill_shard(const splitter *split, position first, position end, int64_t limit)
{
    const int copy_cost = split->frames_stand_alone ? COPIED_LONE_FRAME_COST : COPIED_FRAME_COST;
    const size_t first_whole = first.segment + (first.frame > 0);
    for (position at = first; is_before(at, end); at = (position){at.segment + 1, 0}) {
        const rfx_segment *segment = &split->segments[at.segment];
        const int64_t frame_cost = split->originals[at.segment] > first_whole
                                       ? copy_cost
                                       : (int64_t)(segment->cost * COST_UNIT) / segment->frames;
        const int frames = (at.segment == end.segment ? end.frame : segment->frames) - at.frame;
        if (frames * frame_cost > limit)
            return (position){at.segment,
                              split->frames_stand_alone ? at.frame + (int)(limit / frame_cost) : 0};
        limit -= frames * frame_cost;
    }
    return end;
}

static position fill_shards(const splitter *split, position first, position end, int64_t limit,
                            int count)
{
    for (position next; count > 0 && is_before(first, next = fill_shard(split, first, end, limit));
         count--)
        first = next;
    return first;
}

static int64_t least_limit(const splitter *split, position first, position end, int count)
{
    int64_t low = 0, high = INT64_MAX;
    while (low < high) {
        const int64_t middle = low + (high - low) / 2;
        if (is_before(fill_shards(split, first, end, middle, count), end))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* A step is the least that a shard can hold. This stops at `first`. */
static position step_back(const splitter *split, position first, position at, int steps)
{
    for (; steps > 0 && is_before(first, at); steps--) {
        if (at.frame == 0)
            at = (position){at.segment - 1, split->segments[at.segment - 1].frames};
        at.frame = split->frames_stand_alone ? at.frame - 1 : 0;
    }
    return at;
}

static position step_forward(const splitter *split, position at, position end, int steps)
{
    for (; steps > 0 && is_before(at, end); steps--)
        if (!split->frames_stand_alone || ++at.frame == split->segments[at.segment].frames)
            at = (position){at.segment + 1, 0};
    return at;
}

/* Where the first `early` of `count` shards end. Shards are empty only if there are too few steps
 * to go round, and then they come last. */
static position find_cut(const splitter *split, position first, position end, int early, int count)
{
    const position full =
        fill_shards(split, first, end, least_limit(split, first, end, count), early);
    const position latest =
        step_back(split, step_forward(split, first, end, early), end, count - early);
    return is_before(latest, full) ? latest : full;
}

/* Makes the position a boundary. Neither half has the frames that the key stands for. */
static bool cut_segment(rfx_segments *segments, position at, rfx_error *error)
{
    if (at.frame == 0)
        return true;
    if (!RFX_APPEND(*segments, (rfx_segment){0}))
        return rfx_out_of_memory(error);
    rfx_segment *halves = &segments->items[at.segment];
    memmove(halves + 1, halves, (segments->count - 1 - at.segment) * sizeof *halves);
    const int frames = halves->frames;
    halves[0].frames = at.frame;
    halves[1].first += at.frame;
    halves[1].frames -= at.frame;
    halves[1].opens_shot = false;
    RFX_EACH (half, halves, 2) {
        half->key = 0;
        half->new_frames = RFX_MIN(half->new_frames, half->frames);
        half->cost = half->cost * half->frames / frames;
    }
    return true;
}

bool rfx_segments_find_shard(rfx_segments *segments, rfx_shard shard, bool frames_stand_alone,
                             size_t *first, size_t *count, rfx_error *error)
{
    const splitter split = {segments->items, find_originals(segments, error), frames_stand_alone};
    if (!split.originals)
        return false;
    /* Each half is balanced anew, so that the last shards are not much smaller than the rest. */
    position from = {0, 0}, to = {segments->count, 0};
    while (shard.count > 1) {
        const int early = shard.count / 2;
        const position cut = find_cut(&split, from, to, early, shard.count);
        if (shard.number <= early) {
            to = cut;
            shard.count = early;
        } else {
            from = cut;
            shard = (rfx_shard){shard.number - early, shard.count - early};
        }
    }
    free(split.originals);
    *first = from.segment + (from.frame > 0);
    *count = is_before(from, to) ? to.segment + (to.frame > 0) - from.segment : 0;
    return (*count == 0 || cut_segment(segments, to, error)) && cut_segment(segments, from, error);
}
