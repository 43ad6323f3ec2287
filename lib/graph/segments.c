#include "graph/segments.h"

#include "graph/worker.h"

#include <stdlib.h>

/* Key frames are large, so a segment is usually as long as x264's own group of pictures. A loop
 * that is shorter than SHORTEST_LAP is repeated within one. */
enum { USUAL_FRAMES = 240, SHORTEST_LAP = 48, LONGEST_LAP = 1 << 14 };

/* A layer that comes or goes starts a segment, so that two films which differ in a caption
 * still share most segments. It must be this far from the cuts before and after it. */
enum { SHORTEST_STRETCH = 30 };

/* Longer clips that never repeat are cut evenly, so that planning stays quick. */
enum { MOST_SUMMARIES = 1 << 22, FRAMES_BETWEEN_CANCEL_CHECKS = 1 << 12 };

/* Encoding a frame that equals the one before, opening an encoder, and a whole segment. */
#define HELD_FRAME_COST 0.3
#define SEGMENT_COST 6.0
#define USUAL_COST 450.0

typedef enum boundary { NO_BOUNDARY, LAYER_BOUNDARY, SHOT_BOUNDARY } boundary;

typedef struct frame_info {
    uint64_t key;
    float cost;
    uint16_t movements;
    uint8_t boundary; /* before it */
    bool recurs;      /* a later frame has its key */
} frame_info;

typedef struct planner {
    const rfx_clip *clip;
    rfx_segments *segments;
    frame_info *frames; /* of one period */
    int64_t period;
    int *matches; /* scratch for find_loop */
} planner;

/* Frames that repeat with some period, from `first` to `end`. */
typedef struct loop {
    int64_t first, end, period;
} loop;

rfx_summary rfx_clip_summarize(const rfx_clip *clip, int64_t frame)
{
    rfx_summary summary = {0};
    rfx_clip_summarize_time(clip, rfx_timing_time_of(&clip->timing, frame % clip->timing.period),
                            (rfx_rational){clip->timing.fps.den, clip->timing.fps.num}, &summary);
    return summary;
}

static const frame_info *frame_at(const planner *plan, int64_t frame)
{
    return &plan->frames[frame % plan->period];
}

static bool summarize_frames(planner *plan, rfx_error *error)
{
    rfx_summary before = rfx_clip_summarize(plan->clip, plan->period - 1);
    for (int64_t i = 0; i < plan->period; i++) {
        const rfx_summary now = rfx_clip_summarize(plan->clip, i);
        plan->frames[i] = (frame_info){now.key, (float)now.cost, (uint16_t)now.movements,
                                       .boundary = now.shots != before.shots     ? SHOT_BOUNDARY
                                                   : now.layers != before.layers ? LAYER_BOUNDARY
                                                                                 : NO_BOUNDARY};
        before = now;
        if (i % FRAMES_BETWEEN_CANCEL_CHECKS == 0 && plan->clip->graph &&
            !rfx_monitor_check(plan->clip->graph->monitor, error))
            return false;
    }
    return true;
}

/* It must be exact: a false match moves the search for a loop, and cuts would then depend on the
 * values of keys, which hold files' times or contents. The table holds frames counted from 1. */
static bool mark_recurring(planner *plan, rfx_error *error)
{
    const size_t slots = 2 * (size_t)plan->period;
    int32_t *later = rfx_alloc(slots, sizeof *later, error);
    for (int64_t i = plan->period; later && i-- > 0;) {
        size_t slot = plan->frames[i].key % slots;
        while (later[slot] && plan->frames[later[slot] - 1].key != plan->frames[i].key)
            slot = (slot + 1) % slots;
        plan->frames[i].recurs = plan->period < plan->clip->timing.frames || later[slot];
        later[slot] = (int32_t)i + 1;
    }
    const bool marked = later != NULL;
    free(later);
    return marked;
}

static bool add_segment(planner *plan, int64_t first, int64_t end, rfx_error *error)
{
    rfx_segment segment = {first, (int)(end - first), .cost = SEGMENT_COST,
                           .opens_shot = frame_at(plan, first)->boundary == SHOT_BOUNDARY};
    for (int64_t i = first; i < end; i++) {
        const frame_info *frame = frame_at(plan, i);
        const bool is_new = i == first || frame->key != frame_at(plan, i - 1)->key;
        segment.key = rfx_hash_number(segment.key, frame->key);
        segment.new_frames += is_new;
        segment.movements |= is_new && i > first ? frame->movements : 0;
        segment.cost += is_new ? 1 + frame->cost : HELD_FRAME_COST;
    }
    return RFX_APPEND(*plan->segments, segment) || rfx_out_of_memory(error);
}

/* Costly frames make shorter segments, so that they can be shared out among machines. */
static int64_t usual_length(const planner *plan, int64_t first)
{
    const double frames = USUAL_COST / (1 + frame_at(plan, first)->cost);
    const bool is_held = frame_at(plan, first)->key == frame_at(plan, first + 1)->key;
    return is_held ? USUAL_FRAMES : (int64_t)RFX_CLAMP(frames, SHORTEST_LAP, USUAL_FRAMES);
}

/* A short remainder joins the segment before it. */
static bool add_evenly(planner *plan, int64_t first, int64_t end, rfx_error *error)
{
    for (int64_t next; first < end; first = next) {
        const int64_t length = usual_length(plan, first);
        next = end - first > length + length / 4 ? first + length : end;
        if (!add_segment(plan, first, next, error))
            return false;
    }
    return true;
}

static int64_t lap_frames(int64_t period)
{
    return period >= SHORTEST_LAP ? period : USUAL_FRAMES / period * period;
}

/* A second lap that is cut short still repeats a long lap's first segments. */
static int64_t saving_of(loop found)
{
    const int64_t lap = lap_frames(found.period), rest = found.end - found.first - lap;
    return rest < 0 ? 0 : rest / lap * lap + rest % lap / USUAL_FRAMES * USUAL_FRAMES;
}

/* The loop from `first` that saves most. matches[d] is how many frames from `first` equal those d
 * later, by the Z algorithm. */
static loop find_loop(planner *plan, int64_t first, int64_t end)
{
    const int count = (int)RFX_MIN(end - first, 2 * LONGEST_LAP);
    int *matches = plan->matches;
    loop best = {first, first, 1};
    for (int d = 1, left = 0, right = 0; d < count; d++) {
        int length = d < right ? RFX_MIN(right - d, matches[d - left]) : 0;
        while (d + length < count &&
               frame_at(plan, first + length)->key == frame_at(plan, first + d + length)->key)
            length++;
        matches[d] = length;
        /* A period that reaches no farther than a shorter one is a multiple of that. */
        if (d + length <= right)
            continue;
        left = d;
        right = d + length;
        const loop found = {first, first + right, d};
        if (saving_of(found) > saving_of(best))
            best = found;
    }
    while (best.end > first && best.end < end &&
           frame_at(plan, best.end)->key == frame_at(plan, best.end - best.period)->key)
        best.end++;
    return best;
}

/* Cuts every lap as the first, for as long as whole segments fit. Gives the frame after them. */
static bool add_laps(planner *plan, loop found, int64_t *next, rfx_error *error)
{
    size_t model = plan->segments->count;
    *next = found.first + lap_frames(found.period);
    bool going = add_evenly(plan, found.first, *next, error);
    for (; going && *next + plan->segments->items[model].frames <= found.end; model++) {
        const int64_t first = *next;
        *next += plan->segments->items[model].frames;
        going = add_segment(plan, first, *next, error);
    }
    return going;
}

static int64_t next_boundary(const planner *plan, int64_t first, int64_t end, boundary kind,
                             int64_t margin)
{
    for (int64_t i = first + margin; i <= end - margin && i < end; i++)
        if (frame_at(plan, i)->boundary == kind)
            return i;
    return end;
}

static bool add_unrepeated(planner *plan, int64_t first, int64_t end, rfx_error *error)
{
    for (int64_t next; first < end; first = next)
        if (!add_evenly(plan, first,
                        next = next_boundary(plan, first, end, LAYER_BOUNDARY, SHORTEST_STRETCH),
                        error))
            return false;
    return true;
}

/* A loop is looked for where frames start to recur, where layers change, and every so often. */
static bool add_shot(planner *plan, int64_t first, int64_t end, rfx_error *error)
{
    for (int64_t i = first, searched = INT64_MIN / 2; i < end; i++) {
        const frame_info *frame = frame_at(plan, i);
        if (!frame->recurs || (i > first && frame_at(plan, i - 1)->recurs && !frame->boundary &&
                               i - searched < USUAL_FRAMES))
            continue;
        searched = i;
        const loop found = find_loop(plan, i, end);
        if (saving_of(found) == 0)
            continue;
        if (!add_unrepeated(plan, first, i, error) || !add_laps(plan, found, &first, error))
            return false;
        i = first - 1;
    }
    return add_unrepeated(plan, first, end, error);
}

/* Each has a key of its own. */
static bool add_unsummarized(rfx_segments *segments, const rfx_clip *clip, rfx_error *error)
{
    const int64_t frames = clip->timing.frames;
    for (int64_t first = 0; first < frames; first += USUAL_FRAMES) {
        const int count = (int)RFX_MIN(frames - first, USUAL_FRAMES);
        const rfx_summary summary = rfx_clip_summarize(clip, first);
        const rfx_segment segment = {first,    count,
                                     count,    summary.movements,
                                     .key = 0, .cost = SEGMENT_COST + count * (1 + summary.cost)};
        if (!RFX_APPEND(*segments, segment))
            return rfx_out_of_memory(error);
    }
    return true;
}

bool rfx_segments_plan(rfx_segments *segments, const rfx_clip *clip, rfx_error *error)
{
    const int64_t frames = clip->timing.frames;
    planner plan = {.clip = clip, .segments = segments, .period = clip->timing.period};
    if (plan.period > MOST_SUMMARIES)
        return add_unsummarized(segments, clip, error);
    bool going = (plan.frames = rfx_alloc((size_t)plan.period, sizeof *plan.frames, error)) &&
                 (plan.matches = rfx_alloc((size_t)RFX_MIN(frames, 2 * LONGEST_LAP),
                                           sizeof *plan.matches, error)) &&
                 summarize_frames(&plan, error) && mark_recurring(&plan, error);
    for (int64_t first = 0, end; going && first < frames; first = end)
        going = add_shot(&plan, first, end = next_boundary(&plan, first, frames, SHOT_BOUNDARY, 1),
                         error);
    free(plan.frames);
    free(plan.matches);
    return going;
}
