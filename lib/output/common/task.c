#include "output/common/task.h"

#include "base/pipeline.h"
#include "kernel/picture.h"

#include <stdlib.h>

/* What the workers may hold between them. Past it, fewer frames are in hand, each on more threads.
 */
#define MEMORY_BUDGET ((size_t)600 << 20)

enum { SPARE_SLOTS = 2, MOST_WORKERS_WITHOUT_FEED = 16 };

typedef struct pass_state {
    const rfx_pass *pass;
    rfx_easel *easels;
    char *slots;
} pass_state;

static void *slot_at(const pass_state *state, int slot)
{
    return state->slots + (size_t)slot * state->pass->slot_size;
}

static bool fetch_item(void *context, int slot, bool *ended, rfx_error *error)
{
    const pass_state *state = context;
    return state->pass->fetch(state->pass->context, slot_at(state, slot), ended, error);
}

static bool make_item(void *context, int worker, int slot, int64_t item, rfx_error *error)
{
    const pass_state *state = context;
    return state->pass->make(state->pass->context, &state->easels[worker], slot_at(state, slot),
                             item, error);
}

static bool use_item(void *context, int slot, int64_t item, rfx_error *error)
{
    const pass_state *state = context;
    return state->pass->use(state->pass->context, slot_at(state, slot), item, error);
}

bool rfx_open_easel(rfx_easel *easel, const rfx_feed *feed, rfx_form form, int threads,
                    rfx_error *error)
{
    easel->feed = feed;
    easel->threads = threads;
    easel->painter = feed->open(feed->film, form, threads, error);
    easel->rows[0] = rfx_alloc_words((size_t)feed->width + 1, error);
    easel->rows[1] = rfx_alloc_words((size_t)feed->width + 1, error);
    return easel->painter && easel->rows[0] && easel->rows[1];
}

void rfx_close_easel(rfx_easel *easel)
{
    if (easel->painter)
        easel->feed->close(easel->painter);
    free(easel->rows[0]);
    free(easel->rows[1]);
}

const rfx_pixel *rfx_draw_row(const rfx_easel *easel, int y)
{
    easel->feed->row(easel->painter, y, easel->rows[y % 2]);
    return easel->rows[y % 2];
}

static int affordable_workers(const rfx_feed *feed, const rfx_toolkit *toolkit)
{
    if (!feed)
        return MOST_WORKERS_WITHOUT_FEED;
    const size_t frame_bytes = (size_t)feed->width * (size_t)feed->height * sizeof(rfx_pixel);
    /* Only a painter that holds much can use more threads, so frames alone may take more. */
    return (int)RFX_CLAMP(MEMORY_BUDGET /
                              (feed->painter_bytes + toolkit->bytes_held + frame_bytes / 2),
                          1, INT16_MAX);
}

static int workers_for(const rfx_task *task, const rfx_pass *pass)
{
    const int affordable = affordable_workers(task->feed, &pass->toolkit);
    return (int)RFX_MIN(RFX_MIN(task->threads, affordable), pass->items);
}

int rfx_pass_slots(const rfx_task *task, const rfx_pass *pass)
{
    return workers_for(task, pass) + (pass->use ? SPARE_SLOTS : 0);
}

bool rfx_run_pass(const rfx_task *task, const rfx_pass *pass, rfx_error *error)
{
    const rfx_feed *feed = task->feed;
    const int workers = workers_for(task, pass), slots = rfx_pass_slots(task, pass);
    pass_state state = {
        .pass = pass,
        .easels = rfx_alloc((size_t)workers, sizeof(rfx_easel), error),
        .slots = rfx_alloc((size_t)slots, pass->slot_size, error),
    };
    const rfx_pipeline pipeline = {
        .items = pass->items,
        .workers = workers,
        .slots = slots,
        .context = &state,
        .fetch = pass->fetch ? fetch_item : NULL,
        .make = make_item,
        .use = pass->use ? use_item : NULL,
    };

    bool done = state.easels && state.slots;
    for (int i = 0; done && feed && i < workers; i++)
        done = (state.easels[i].tools = rfx_alloc(pass->toolkit.size, 1, error)) &&
               rfx_open_easel(&state.easels[i], feed, pass->form,
                              RFX_CEIL_DIV(task->threads, workers), error);
    done = done && rfx_pipeline_run(&pipeline, task->watch, error);

    for (int i = 0; state.easels && i < workers; i++) {
        if (state.easels[i].tools && pass->toolkit.release)
            pass->toolkit.release(state.easels[i].tools);
        free(state.easels[i].tools);
        rfx_close_easel(&state.easels[i]);
    }
    for (int i = 0; state.slots && pass->release && i < slots; i++)
        pass->release(slot_at(&state, i));
    free(state.easels);
    free(state.slots);
    return done;
}

bool rfx_draw_rgba(const rfx_feed *feed, rfx_painter *painter, int64_t frame, rfx_pixel *pixels,
                   size_t stride, rfx_error *error)
{
    if (!feed->seek(painter, frame, error))
        return false;
    for (int y = 0; y < feed->height; y++)
        feed->row(painter, y, pixels + (size_t)y * stride);
    return true;
}

bool rfx_draw_yuv(const rfx_easel *easel, int64_t frame, uint8_t *const planes[3],
                  const int strides[3], rfx_error *error)
{
    const rfx_feed *feed = easel->feed;
    if (!feed->seek(easel->painter, frame, error))
        return false;
    for (int y = 0; y < feed->height; y += 2) {
        for (int i = 0; i < 2; i++) {
            feed->row(easel->painter, RFX_MIN(y + i, feed->height - 1), easel->rows[i]);
            easel->rows[i][feed->width] = easel->rows[i][feed->width - 1];
        }
        const rfx_yuv_rows out = {
            .upper = planes[0] + y * strides[0],
            .lower = planes[0] + (y + 1) * strides[0],
            .u = planes[1] + y / 2 * strides[1],
            .v = planes[2] + y / 2 * strides[2],
        };
        feed->kernels->to_yuv(out, easel->rows[0], easel->rows[1], rfx_even(feed->width));
    }
    return true;
}
