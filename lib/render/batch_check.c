/* Every combination of a job is loaded before the first is drawn, so that a fault in the last
 * wastes no time. Each is freed at once, and its inputs stay in the context's cache. */
#include "base/hash.h"
#include "base/pipeline.h"
#include "render/batch.h"

#include <stdlib.h>

enum { SLOTS_PER_THREAD = 4 };

typedef struct fault {
    const char *cause;
    RFX_LIST(size_t) combinations;
    const char *message; /* with their place, once an item has it */
} fault;

/* Of one job. */
typedef struct checker {
    const rfx_batch *batch;
    rfx_arena *arena;
    rfx_batch_item **item_of; /* by combination */
    fault **fault_of;         /* the same; NULL for one without a fault */
    rfx_error *problems;      /* by slot; empty for one without a fault */
    rfx_map faults;           /* by cause */
} checker;

static bool load(void *context, int worker, int slot, int64_t combination, rfx_error *error)
{
    (void)worker;
    const checker *state = context;
    rfx_error *problem = &state->problems[slot];
    rfx_render *render = rfx_batch_item_read(state->batch, state->item_of[combination],
                                             (size_t)combination, problem);
    if (render && (rfx_batch_skips(state->batch, render) ||
                   rfx_batch_load(state->batch, render, NULL, problem)))
        problem->message[0] = '\0';
    rfx_render_destroy(&render);
    return rfx_monitor_check(&state->batch->context->monitor, error);
}

static bool record(void *context, int slot, int64_t combination, rfx_error *error)
{
    checker *state = context;
    const char *cause = state->problems[slot].message;
    if (!*cause)
        return true;
    const uint64_t key = rfx_hash_text(0, cause);
    fault *found = rfx_map_get(&state->faults, key);
    if (!found && !(RFX_NEW(state->arena, found, 1, error) &&
                    (found->cause = rfx_arena_strdup(state->arena, cause, error)) &&
                    rfx_map_put(&state->faults, key, found, error)))
        return false;
    state->fault_of[combination] = found;
    return RFX_APPEND(found->combinations, (size_t)combination) || rfx_out_of_memory(error);
}

static const char *describe_fault(const checker *state, const rfx_batch_item *item,
                                  const fault *found, rfx_error *error)
{
    const rfx_text place = rfx_batch_item_place(state->batch, item, found->combinations.items,
                                                found->combinations.count);
    return rfx_arena_strdup(
        state->arena,
        rfx_text_format("%s%s%s", place.chars, place.chars[0] ? ": " : "", found->cause).chars,
        error);
}

static bool withhold(const checker *state, rfx_batch_item *item, rfx_error *error)
{
    item->is_withheld = true;
    RFX_EACH (combination, item->combinations.items, item->combinations.count) {
        fault *found = state->fault_of[*combination];
        if (!found)
            continue;
        const bool is_repeat = found->message != NULL;
        if (!is_repeat && !(found->message = describe_fault(state, item, found, error)))
            return false;
        const rfx_batch_fault added = {*combination, found->message, is_repeat};
        if (!RFX_APPEND(item->faults, added))
            return rfx_out_of_memory(error);
    }
    return true;
}

static bool check_job(checker state, rfx_batch_item *first, const rfx_batch_item *end,
                      rfx_error *error)
{
    const size_t count = first->each->count;
    const rfx_pipeline pipeline = {
        .items = (int64_t)count,
        .workers = rfx_thread_pool_reserve(state.batch->context->pool,
                                           (int)RFX_MIN((size_t)state.batch->threads, count)),
        .slots = SLOTS_PER_THREAD * state.batch->threads,
        .context = &state,
        .make = load,
        .use = record,
    };
    rfx_arena scratch = {0};
    bool going = RFX_NEW(&scratch, state.item_of, count, error) &&
                 RFX_NEW(&scratch, state.fault_of, count, error) &&
                 RFX_NEW(&scratch, state.problems, (size_t)pipeline.slots, error);
    for (rfx_batch_item *item = first; going && item < end; item++)
        RFX_EACH (combination, item->combinations.items, item->combinations.count)
            state.item_of[*combination] = item;
    going = going && rfx_pipeline_run(&pipeline, &state.batch->context->monitor, error);
    for (rfx_batch_item *item = first; going && state.faults.count && item < end; item++)
        going = withhold(&state, item, error);
    RFX_EACH (slot, state.faults.slots, state.faults.capacity)
        if (slot->value)
            free(((fault *)slot->value)->combinations.items);
    free(state.faults.slots);
    rfx_arena_free(&scratch);
    return going;
}

bool rfx_batch_check(const rfx_batch *batch, rfx_batch_items *items, rfx_error *error)
{
    const checker blank = {batch, .arena = &items->arena};
    rfx_batch_item *all = items->list.items;
    for (size_t first = 0, end = 0; first < items->list.count; first = end) {
        while (end < items->list.count && all[end].job == all[first].job)
            end++;
        if (all[first].each && !check_job(blank, all + first, all + end, error))
            return false;
    }
    return true;
}
