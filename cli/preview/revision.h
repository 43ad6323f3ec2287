/* The job as it was at one save or one edit. Threads share it, and the last to release it frees it.
 */
#ifndef PREVIEW_REVISION_H
#define PREVIEW_REVISION_H

#include "controls.h"

#include <pthread.h>
#include <stdatomic.h>

/* The size at which a frame is drawn. */
typedef enum detail { FULL_SIZE, HALF_SIZE, QUARTER_SIZE, DETAIL_COUNT } detail;

/* From `first` up to but not including `end`. */
typedef struct frame_range {
    int64_t first, end;
} frame_range;

typedef struct shot {
    frame_range frames;
    size_t number;    /* from 1; or 0 in a command that is no film */
    const char *name; /* or NULL */
} shot;

typedef struct revision {
    atomic_int references;
    uint64_t number; /* later ones have higher numbers, from 1 */
    rfx_context *context;
    edits changes;
    rfx_preview *preview;
    const rfx_preview_info *info; /* NULL if it did not load, and then the rest is zero */
    double duration, fps;
    shot *shots; /* at least one; each has a frame */
    size_t shot_count;

    pthread_mutex_t lock; /* over the drafts, which are planned when they are first needed */
    rfx_preview *drafts[DETAIL_COUNT];
    const rfx_preview_info *draft_infos[DETAIL_COUNT];
} revision;

/* If its `info` is NULL, the error says why. */
revision *load_revision(rfx_context *context, const controls *all, const edits *changes,
                        const rfx_observer *observer, rfx_error *error);

/* Each accepts NULL. */
revision *hold_revision(revision *held);
void release_revision(revision **handle);

/* What draws that size; or NULL if no such draft can be planned. */
const rfx_preview_info *revision_at_size(revision *shown, detail size);

/* Times count from the first frame. Each gives the nearest there is. */
int64_t frame_at(const revision *shown, double time);
size_t shot_at(const revision *shown, int64_t frame);

static inline double time_of(const revision *shown, int64_t frame)
{
    return rfx_preview_frame_time(shown->preview, frame);
}

static inline int64_t length_of(frame_range range)
{
    return range.end - range.first;
}

/* How far `to` lies after `from`, in a loop that holds both. */
static inline int64_t distance_in(frame_range loop, int64_t from, int64_t to)
{
    return to >= from ? to - from : to - from + length_of(loop);
}

/* The frame that lies so far after another in a loop, or before it. */
static inline int64_t advance_in(frame_range loop, int64_t frame, int64_t by)
{
    const int64_t length = length_of(loop);
    return loop.first + ((frame - loop.first + by) % length + length) % length;
}

static inline bool is_in(frame_range range, int64_t frame)
{
    return frame >= range.first && frame < range.end;
}

#endif
