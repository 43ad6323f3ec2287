/* What a format's writer is given, and the drawing of frames on all threads that they share. */
#ifndef RFX_OUTPUT_COMMON_TASK_H
#define RFX_OUTPUT_COMMON_TASK_H

#include "base/atomic_file.h"
#include "base/param.h"
#include "output/common/feed.h"
#include "output/common/sequence.h"

/* The user's options for video encoders. */
typedef struct rfx_encoding {
    rfx_rational crf;
    char *preset, *codec;
    rfx_texts codec_options;
} rfx_encoding;

typedef struct rfx_task {
    const rfx_feed *feed; /* NULL for a pass that draws nothing */
    const rfx_encoding *encoding;
    const struct rfx_format *format;
    rfx_atomic_file *file;  /* for the formats that fill one file */
    rfx_sequence *sequence; /* for a file per frame */
    int threads;
    rfx_watch *watch;
} rfx_task;

/* One worker's means of drawing. */
typedef struct rfx_easel {
    const rfx_feed *feed;
    rfx_painter *painter;
    rfx_pixel *rows[2]; /* scratch, each with room for one pixel more than a row */
    int threads;        /* that it may share a frame among */
    void *tools;        /* a pass's, for this worker */
} rfx_easel;

/* `easel` is all zero. After a failure too, close it. */
bool rfx_open_easel(rfx_easel *easel, const rfx_feed *feed, rfx_form form, int threads,
                    rfx_error *error);
void rfx_close_easel(rfx_easel *easel);

/* The next row of the frame last sought, in the easel's scratch. */
const rfx_pixel *rfx_draw_row(const rfx_easel *easel, int y);

/* What each worker keeps from item to item. It starts all zero. */
typedef struct rfx_toolkit {
    size_t size;
    size_t bytes_held; /* if that is so much as to limit the workers */
    void (*release)(void *tools);
} rfx_toolkit;

/* Numbered items, made on all threads and then used in order. An item is made into a slot, which
 * starts all zero and keeps its buffers for later items. */
typedef struct rfx_pass {
    rfx_form form;
    int64_t items;
    size_t slot_size;
    void *context;
    bool (*fetch)(void *context, void *slot, bool *ended, rfx_error *error); /* as a pipeline's */
    bool (*make)(void *context, const rfx_easel *easel, void *slot, int64_t item, rfx_error *error);
    bool (*use)(void *context, void *slot, int64_t item, rfx_error *error); /* may be NULL */
    void (*release)(void *slot);                                            /* may be NULL */
    rfx_toolkit toolkit;
} rfx_pass;

/* How many items may be made and not yet used: item n + slots is made after item n is used. */
int rfx_pass_slots(const rfx_task *task, const rfx_pass *pass);

bool rfx_run_pass(const rfx_task *task, const rfx_pass *pass, rfx_error *error);

/* `stride` counts pixels. */
bool rfx_draw_rgba(const rfx_feed *feed, rfx_painter *painter, int64_t frame, rfx_pixel *pixels,
                   size_t stride, rfx_error *error);

/* 4:2:0. The planes are of even size: an odd frame's last row or column is repeated. */
bool rfx_draw_yuv(const rfx_easel *easel, int64_t frame, uint8_t *const planes[3],
                  const int strides[3], rfx_error *error);

static inline int rfx_even(int size)
{
    return size + size % 2;
}

#endif
