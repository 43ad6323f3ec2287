/* One thread's means of drawing a clip's frames. */
#ifndef RFX_GRAPH_WORKER_H
#define RFX_GRAPH_WORKER_H

#include "graph/clip.h"

typedef enum rfx_form {
    RFX_FORM_RGBA,
    RFX_FORM_INDEXED, /* each word is an index into the clip's palette */
} rfx_form;

/* It must not move once it has drawn. */
typedef struct rfx_worker {
    const rfx_clip *clip;
    rfx_form form;
    rfx_threads threads; /* that it may share one frame among */
    /* In a film with a tempo, what changes abruptly before this time is nearer to the frame being
     * drawn than to the next, and so shows in it. Absent in any other film. */
    rfx_rational rounding_limit;
    rfx_rational step; /* from the frame being drawn to the next */
    rfx_renderer *root;
    rfx_pixel *rows[2];   /* scratch, each with room for one pixel more than a row */
    rfx_pixel *unindexed; /* or NULL. Rows are drawn here as colours, to be made indices after. */
    void *tools;          /* for whoever drives it */
} rfx_worker;

/* After a failure too, free it. */
bool rfx_worker_init(rfx_worker *worker, const rfx_clip *clip, rfx_form form, rfx_threads threads,
                     rfx_error *error);
void rfx_worker_free(rfx_worker *worker);

bool rfx_worker_seek(rfx_worker *worker, int64_t frame, rfx_error *error);

/* `step` is how much of the clip's time passes from this frame to the next. */
bool rfx_worker_seek_time(rfx_worker *worker, rfx_rational time, rfx_rational step,
                          rfx_error *error);

/* Adds what a worker would draw after such a seek. */
void rfx_clip_summarize_time(const rfx_clip *clip, rfx_rational time, rfx_rational step,
                             rfx_summary *summary);

/* Leave the frame's previous row as it was drawn: a row that repeats it is copied. */
void rfx_worker_row(const rfx_worker *worker, int y, rfx_pixel *out);

/* The same, into the worker's own scratch. */
static inline const rfx_pixel *rfx_worker_scratch_row(const rfx_worker *worker, int y)
{
    rfx_worker_row(worker, y, worker->rows[y % 2]);
    return worker->rows[y % 2];
}

/* `stride` counts pixels. */
bool rfx_worker_draw_rgba(rfx_worker *worker, int64_t frame, rfx_pixel *pixels, size_t stride,
                          rfx_error *error);

/* 4:2:0. The planes are of even size: an odd frame's last row or column is repeated. */
bool rfx_worker_draw_yuv(rfx_worker *worker, int64_t frame, uint8_t *const planes[3],
                         const int strides[3], rfx_error *error);

static inline int rfx_even(int size)
{
    return size + size % 2;
}

#endif
