/* All that an output knows of a film: its shape, and how to have any frame's rows drawn. */
#ifndef RFX_OUTPUT_COMMON_FEED_H
#define RFX_OUTPUT_COMMON_FEED_H

#include "base/rational.h"
#include "kernel/kernels.h"
#include "kernel/palette.h"

typedef enum rfx_form {
    RFX_FORM_RGBA,
    RFX_FORM_INDEXED, /* each word is an index into the feed's palette */
} rfx_form;

/* Draws one frame at a time, for one thread. */
typedef struct rfx_painter rfx_painter;

typedef struct rfx_feed {
    int width, height;
    rfx_rational fps;
    int64_t frames;
    int64_t period; /* frame n + period equals frame n; at most `frames` */
    /* NULL at a constant rate. Otherwise the start of each frame of one period and then that
     * period's end, in seconds from 0, and `fps` is only the mean. */
    const rfx_rational *times;
    const int64_t *cuts; /* the frames of one period, after the first, that open a shot abruptly */
    size_t cut_count;
    bool opaque;                /* false if any pixel might not be */
    const rfx_palette *palette; /* every colour in the film, if it can be drawn as indices */
    const rfx_kernels *kernels;
    const struct rfx_sound *sound;     /* or NULL */
    const struct rfx_shard_info *part; /* or NULL, if it is the whole film */

    const void *film;
    size_t painter_bytes; /* about the most that one holds */
    /* A painter may share each frame among `threads`. */
    rfx_painter *(*open)(const void *film, rfx_form form, int threads, rfx_error *error);
    void (*close)(rfx_painter *painter);
    bool (*seek)(rfx_painter *painter, int64_t frame, rfx_error *error);
    /* Leave the frame's previous row as it was drawn: a row that repeats it is copied. */
    void (*row)(rfx_painter *painter, int y, rfx_pixel *out);
} rfx_feed;

static inline rfx_rational rfx_frame_start(const rfx_rational *times, int64_t period,
                                           rfx_rational fps, int64_t frame)
{
    if (!times)
        return rfx_over(rfx_whole(frame), fps);
    return rfx_plus(rfx_times(rfx_whole(frame / period), times[period]), times[frame % period]);
}

/* When a frame starts, from the first. Frame `frames` gives the end. */
static inline rfx_rational rfx_feed_time(const rfx_feed *feed, int64_t frame)
{
    return rfx_frame_start(feed->times, feed->period, feed->fps, frame);
}

#endif
