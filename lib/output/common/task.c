#include "output/common/task.h"

#include "base/pipeline.h"
#include "image/picture.h"

#include <stdlib.h>

/* What the workers may hold between them. Past it, fewer frames are in hand, each on more threads.
 */
#define MEMORY_BUDGET ((size_t)600 << 20)

enum { SPARE_SLOTS = 2, MOST_WORKERS_WITHOUT_CLIP = 16 };

typedef struct pass_state {
    const rfx_pass *pass;
    rfx_worker *workers;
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
    return state->pass->make(state->pass->context, &state->workers[worker], slot_at(state, slot),
                             item, error);
}

static bool use_item(void *context, int slot, int64_t item, rfx_error *error)
{
    const pass_state *state = context;
    return state->pass->use(state->pass->context, slot_at(state, slot), item, error);
}

static int affordable_workers(const rfx_clip *clip, const rfx_toolkit *toolkit)
{
    if (!clip)
        return MOST_WORKERS_WITHOUT_CLIP;
    if (clip->root->traits.is_sequential)
        return 1;
    const size_t frame_bytes = (size_t)clip->width * (size_t)clip->height * sizeof(rfx_pixel);
    return (int)RFX_CLAMP(
        MEMORY_BUDGET / (clip->root->bytes + toolkit->bytes_held + frame_bytes / 2), 1, INT16_MAX);
}

static int workers_for(const rfx_task *task, const rfx_pass *pass)
{
    const int affordable = affordable_workers(task->clip, &pass->toolkit);
    return (int)RFX_MIN(RFX_MIN(task->threads.count, affordable), pass->items);
}

int rfx_pass_slots(const rfx_task *task, const rfx_pass *pass)
{
    return workers_for(task, pass) + (pass->use ? SPARE_SLOTS : 0);
}

bool rfx_run_pass(const rfx_task *task, const rfx_pass *pass, rfx_error *error)
{
    const rfx_clip *clip = task->clip;
    const int count = workers_for(task, pass), slots = rfx_pass_slots(task, pass);
    pass_state state = {
        .pass = pass,
        .workers = rfx_alloc((size_t)count, sizeof(rfx_worker), error),
        .slots = rfx_alloc((size_t)slots, pass->slot_size, error),
    };
    const rfx_pipeline pipeline = {
        .items = pass->items,
        .workers = {task->threads.pool, count},
        .slots = slots,
        .context = &state,
        .fetch = pass->fetch ? fetch_item : NULL,
        .make = make_item,
        .use = pass->use ? use_item : NULL,
    };

    bool done = state.workers && state.slots;
    for (int i = 0; done && clip && i < count; i++)
        done = rfx_worker_init(
                   &state.workers[i], clip, pass->form,
                   (rfx_threads){task->threads.pool, RFX_CEIL_DIV(task->threads.count, count)},
                   error) &&
               (state.workers[i].tools = rfx_alloc(pass->toolkit.size, 1, error));
    done = done && rfx_pipeline_run(&pipeline, task->monitor, error);

    for (int i = 0; state.workers && i < count; i++) {
        if (state.workers[i].tools && pass->toolkit.release)
            pass->toolkit.release(state.workers[i].tools);
        free(state.workers[i].tools);
        rfx_worker_free(&state.workers[i]);
    }
    for (int i = 0; state.slots && pass->release && i < slots; i++)
        pass->release(slot_at(&state, i));
    free(state.workers);
    free(state.slots);
    return done;
}
