#include "base/pipeline.h"

#include <stdlib.h>
#include <time.h>

enum { PROGRESS_INTERVAL_NS = 50000000, NS_PER_SECOND = 1000000000 };

/* Functions that take this are called with `lock` held. */
typedef struct shared_state {
    const rfx_pipeline *pipeline;
    const rfx_monitor *monitor;
    pthread_mutex_t lock;
    pthread_cond_t slot_freed, item_made, item_fetched;
    int64_t items, claimed, fetched, finished;
    bool *made; /* by slot */
    int next_worker;
    bool failed;
    rfx_error *error;
} shared_state;

/* Only the first failure is reported. */
static void fail(shared_state *state, const rfx_error *error)
{
    if (!state->failed)
        *state->error = *error;
    state->failed = true;
    pthread_cond_broadcast(&state->slot_freed);
    pthread_cond_broadcast(&state->item_fetched);
    pthread_cond_signal(&state->item_made);
}

/* False if the item is not to be made. */
static bool fetch_in_turn(shared_state *state, int slot, int64_t item)
{
    while (!state->failed && state->fetched < item)
        pthread_cond_wait(&state->item_fetched, &state->lock);
    if (!state->failed && item < state->items) {
        rfx_error error;
        bool ended = false;
        pthread_mutex_unlock(&state->lock);
        const bool fetched = state->pipeline->fetch(state->pipeline->context, slot, &ended, &error);
        pthread_mutex_lock(&state->lock);
        if (!fetched)
            fail(state, &error);
        if (ended) {
            state->items = item;
            pthread_cond_signal(&state->item_made);
        }
    }
    state->fetched++;
    pthread_cond_broadcast(&state->item_fetched);
    return !state->failed && item < state->items;
}

static bool has_unclaimed_item(const shared_state *state)
{
    return !state->failed && state->claimed < state->items;
}

static bool has_free_slot(const shared_state *state)
{
    return !state->pipeline->use || state->claimed - state->finished < state->pipeline->slots;
}

static void make_next_item(shared_state *state, int worker)
{
    const rfx_pipeline *pipeline = state->pipeline;
    const int64_t item = state->claimed++;
    const int slot = pipeline->use ? (int)(item % pipeline->slots) : worker;
    if (pipeline->fetch && !fetch_in_turn(state, slot, item))
        return;
    pthread_mutex_unlock(&state->lock);
    rfx_error error;
    const bool made = rfx_monitor_check(state->monitor, &error) &&
                      pipeline->make(pipeline->context, worker, slot, item, &error);
    pthread_mutex_lock(&state->lock);

    if (!made)
        fail(state, &error);
    state->made[slot] = made;
    if (pipeline->use ? item == state->finished : ++state->finished == pipeline->items)
        pthread_cond_signal(&state->item_made);
}

/* If the calling thread is also a worker, the last pool thread to start has nothing to do. */
static void work(void *context)
{
    shared_state *state = context;
    pthread_mutex_lock(&state->lock);
    const int worker = state->next_worker++;
    while (worker < state->pipeline->workers.count && has_unclaimed_item(state)) {
        if (has_free_slot(state))
            make_next_item(state, worker);
        else
            pthread_cond_wait(&state->slot_freed, &state->lock);
    }
    pthread_cond_broadcast(&state->slot_freed);
    pthread_mutex_unlock(&state->lock);
}

void rfx_wait_briefly(pthread_cond_t *condition, pthread_mutex_t *lock)
{
    struct timespec until;
    clock_gettime(CLOCK_REALTIME, &until);
    until.tv_nsec += PROGRESS_INTERVAL_NS;
    until.tv_sec += until.tv_nsec / NS_PER_SECOND;
    until.tv_nsec %= NS_PER_SECOND;
    pthread_cond_timedwait(condition, lock, &until);
}

static void use_in_order(shared_state *state, bool also_makes)
{
    const rfx_pipeline *pipeline = state->pipeline;
    const int worker = also_makes ? state->next_worker++ : 0;
    while (!state->failed && state->finished < state->items) {
        const int64_t item = state->finished;
        const int slot = (int)(item % pipeline->slots);
        const bool can_make = also_makes && has_unclaimed_item(state) && has_free_slot(state);
        const bool ready =
            pipeline->use && state->made[slot] &&
            !(can_make && pipeline->would_wait && pipeline->would_wait(pipeline->context, slot));
        if (!ready && can_make)
            make_next_item(state, worker);
        else if (!ready)
            rfx_wait_briefly(&state->item_made, &state->lock);
        pthread_mutex_unlock(&state->lock);
        rfx_error error;
        const bool ok = rfx_monitor_check(state->monitor, &error) &&
                        (!ready || pipeline->use(pipeline->context, slot, item, &error));
        rfx_monitor_report(state->monitor);
        pthread_mutex_lock(&state->lock);

        if (!ok) {
            fail(state, &error);
        } else if (ready) {
            state->made[slot] = false;
            state->finished++;
            pthread_cond_signal(&state->slot_freed);
        }
    }
    pthread_cond_broadcast(&state->slot_freed);
}

bool rfx_pipeline_run(const rfx_pipeline *pipeline, const rfx_monitor *monitor, rfx_error *error)
{
    shared_state state = {
        .pipeline = pipeline,
        .monitor = monitor,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .slot_freed = PTHREAD_COND_INITIALIZER,
        .item_made = PTHREAD_COND_INITIALIZER,
        .item_fetched = PTHREAD_COND_INITIALIZER,
        .items = pipeline->items,
        .made = rfx_alloc((size_t)pipeline->slots, sizeof(bool), error),
        .error = error,
    };
    if (!state.made)
        return false;
    rfx_task_group workers = {.run = work, .context = &state};
    pthread_mutex_lock(&state.lock);
    use_in_order(
        &state, !rfx_thread_pool_submit(pipeline->workers.pool, &workers, pipeline->workers.count));
    pthread_mutex_unlock(&state.lock);
    rfx_thread_pool_finish(pipeline->workers.pool, &workers);
    free(state.made);
    return !state.failed;
}
