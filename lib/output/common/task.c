#include "output/common/task.h"

#include "base/pipeline.h"
#include "image/picture.h"

#include <stdlib.h>

/* What the workers may hold between them. Past it, fewer frames are drawn at once, each on more
 * threads.
 */
#define MEMORY_BUDGET ((size_t)600 << 20)

enum { SPARE_SLOTS = 2, MOST_WORKERS_WITHOUT_CLIP = 16 };

static void *slot_at(const rfx_pass_runner *runner, int slot)
{
    return runner->slots + (size_t)slot * runner->pass.slot_size;
}

static bool fetch_item(void *context, int slot, bool *ended, rfx_error *error)
{
    const rfx_pass_runner *runner = context;
    return runner->pass.fetch(runner->pass.context, slot_at(runner, slot), ended, error);
}

static bool make_item(void *context, int worker, int slot, int64_t item, rfx_error *error)
{
    const rfx_pass_runner *runner = context;
    return runner->pass.make(runner->pass.context, &runner->workers[worker], slot_at(runner, slot),
                             item, error);
}

static bool use_item(void *context, int slot, int64_t item, rfx_error *error)
{
    const rfx_pass_runner *runner = context;
    return runner->pass.use(runner->pass.context, slot_at(runner, slot), item, error);
}

static bool would_wait(void *context, int slot)
{
    const rfx_pass_runner *runner = context;
    return runner->pass.would_wait(slot_at(runner, slot));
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

static int slots_for(const rfx_pass *pass, int workers)
{
    return workers + (pass->use ? SPARE_SLOTS + pass->more_slots : 0);
}

int rfx_pass_slots(const rfx_task *task, const rfx_pass *pass)
{
    return slots_for(pass, workers_for(task, pass));
}

bool rfx_pass_runner_init(rfx_pass_runner *runner, const rfx_task *task, const rfx_pass *pass,
                          rfx_error *error)
{
    const int count = workers_for(task, pass), slots = slots_for(pass, count);
    *runner = (rfx_pass_runner){*pass, rfx_alloc((size_t)count, sizeof(rfx_worker), error),
                                rfx_alloc((size_t)slots, pass->slot_size, error), count, slots};
    bool going = runner->workers && runner->slots;
    for (int i = 0; going && task->clip && i < count; i++)
        going = rfx_worker_init(
                    &runner->workers[i], task->clip, pass->form,
                    (rfx_threads){task->threads.pool, RFX_CEIL_DIV(task->threads.count, count)},
                    error) &&
                (runner->workers[i].tools = rfx_alloc(pass->toolkit.size, 1, error));
    return going;
}

bool rfx_pass_runner_run(rfx_pass_runner *runner, int64_t items, rfx_threads threads,
                         const rfx_monitor *monitor, rfx_error *error)
{
    const rfx_pass *pass = &runner->pass;
    const int count = (int)RFX_MIN(RFX_MIN(runner->worker_count, threads.count), items);
    const rfx_pipeline pipeline = {
        .items = items,
        .workers = {threads.pool, count},
        .slots = slots_for(pass, count),
        .context = runner,
        .fetch = pass->fetch ? fetch_item : NULL,
        .make = make_item,
        .would_wait = pass->would_wait ? would_wait : NULL,
        .use = pass->use ? use_item : NULL,
    };
    return rfx_pipeline_run(&pipeline, monitor, error);
}

void rfx_pass_runner_free(rfx_pass_runner *runner)
{
    const rfx_pass *pass = &runner->pass;
    RFX_EACH (worker, runner->workers, runner->workers ? runner->worker_count : 0) {
        if (worker->tools && pass->toolkit.release)
            pass->toolkit.release(worker->tools);
        free(worker->tools);
        rfx_worker_free(worker);
    }
    for (int i = 0; runner->slots && pass->release && i < runner->slot_count; i++)
        pass->release(slot_at(runner, i));
    free(runner->workers);
    free(runner->slots);
}

bool rfx_run_pass(const rfx_task *task, const rfx_pass *pass, rfx_error *error)
{
    rfx_pass_runner runner;
    const bool done =
        rfx_pass_runner_init(&runner, task, pass, error) &&
        rfx_pass_runner_run(&runner, pass->items, task->threads, task->monitor, error);
    rfx_pass_runner_free(&runner);
    return done;
}
