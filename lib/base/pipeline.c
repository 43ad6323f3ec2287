#include "base/pipeline.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { PROGRESS_INTERVAL_NS = 50000000, NS_PER_SECOND = 1000000000 };

typedef struct shared_state {
    const rfx_pipeline *pipeline;
    const rfx_watch *watch;
    pthread_mutex_t lock;
    pthread_cond_t slot_freed, item_made, item_fetched;
    int64_t items, claimed, fetched, finished;
    bool *made; /* by slot */
    int next_worker;
    bool failed;
    rfx_error *error;
} shared_state;

/* With the lock held. Only the first failure is reported. */
static void fail(shared_state *state, const rfx_error *error)
{
    if (!state->failed)
        *state->error = *error;
    state->failed = true;
    pthread_cond_broadcast(&state->slot_freed);
    pthread_cond_broadcast(&state->item_fetched);
    pthread_cond_signal(&state->item_made);
}

/* With the lock held. False if the item is not to be made. */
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

static void *work(void *argument)
{
    shared_state *state = argument;
    const rfx_pipeline *pipeline = state->pipeline;
    pthread_mutex_lock(&state->lock);
    const int worker = state->next_worker++;
    while (!state->failed && state->claimed < state->items) {
        if (pipeline->use && state->claimed - state->finished == pipeline->slots) {
            pthread_cond_wait(&state->slot_freed, &state->lock);
            continue;
        }
        const int64_t item = state->claimed++;
        const int slot = pipeline->use ? (int)(item % pipeline->slots) : worker;
        if (pipeline->fetch && !fetch_in_turn(state, slot, item))
            break;
        pthread_mutex_unlock(&state->lock);
        rfx_error error;
        const bool made = rfx_keep_going(state->watch, &error) &&
                          pipeline->make(pipeline->context, worker, slot, item, &error);
        pthread_mutex_lock(&state->lock);

        if (!made)
            fail(state, &error);
        state->made[slot] = made;
        if (pipeline->use ? item == state->finished : ++state->finished == pipeline->items)
            pthread_cond_signal(&state->item_made);
    }
    pthread_cond_broadcast(&state->slot_freed);
    pthread_mutex_unlock(&state->lock);
    return NULL;
}

static void wait_briefly(shared_state *state)
{
    struct timespec until;
    clock_gettime(CLOCK_REALTIME, &until);
    until.tv_nsec += PROGRESS_INTERVAL_NS;
    until.tv_sec += until.tv_nsec / NS_PER_SECOND;
    until.tv_nsec %= NS_PER_SECOND;
    pthread_cond_timedwait(&state->item_made, &state->lock, &until);
}

static void use_in_order(shared_state *state)
{
    const rfx_pipeline *pipeline = state->pipeline;
    pthread_mutex_lock(&state->lock);
    while (!state->failed && state->finished < state->items) {
        const int64_t item = state->finished;
        const int slot = (int)(item % pipeline->slots);
        const bool ready = pipeline->use && state->made[slot];
        if (!ready)
            wait_briefly(state);
        pthread_mutex_unlock(&state->lock);
        rfx_error error;
        const bool going = rfx_keep_going(state->watch, &error) &&
                           (!ready || pipeline->use(pipeline->context, slot, item, &error));
        rfx_report_progress(state->watch);
        pthread_mutex_lock(&state->lock);

        if (!going) {
            fail(state, &error);
        } else if (ready) {
            state->made[slot] = false;
            state->finished++;
            pthread_cond_signal(&state->slot_freed);
        }
    }
    pthread_mutex_unlock(&state->lock);
}

/* Workers block signals, so that one interrupts the calling thread even in a stalled write. They
 * keep those of their own faults, and a profiler's. */
static int start_workers(shared_state *state, pthread_t *threads)
{
    sigset_t asynchronous, before;
    static const int kept[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS, SIGPROF};
    sigfillset(&asynchronous);
    RFX_EACH (number, kept, RFX_COUNT(kept))
        sigdelset(&asynchronous, *number);
    pthread_sigmask(SIG_BLOCK, &asynchronous, &before);
    int started = 0, status = 0;
    while (started < state->pipeline->workers &&
           (status = pthread_create(&threads[started], NULL, work, state)) == 0)
        started++;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (started == 0)
        rfx_set_error(state->error, "cannot start a thread: %s", strerror(status));
    return started;
}

bool rfx_pipeline_run(const rfx_pipeline *pipeline, const rfx_watch *watch, rfx_error *error)
{
    shared_state state = {
        .pipeline = pipeline,
        .watch = watch,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .slot_freed = PTHREAD_COND_INITIALIZER,
        .item_made = PTHREAD_COND_INITIALIZER,
        .item_fetched = PTHREAD_COND_INITIALIZER,
        .items = pipeline->items,
        .made = rfx_alloc((size_t)pipeline->slots, sizeof(bool), error),
        .error = error,
    };
    pthread_t *threads = rfx_alloc((size_t)pipeline->workers, sizeof *threads, error);
    const int started = state.made && threads ? start_workers(&state, threads) : 0;
    if (started > 0)
        use_in_order(&state);
    for (int i = 0; i < started; i++)
        pthread_join(threads[i], NULL);
    free(threads);
    free(state.made);
    return started > 0 && !state.failed;
}

bool rfx_share_out(int64_t items, int threads, rfx_maker *make, void *context, rfx_error *error)
{
    const rfx_pipeline pipeline = {items, threads, threads, context, make, NULL, NULL};
    if (threads > 1)
        return rfx_pipeline_run(&pipeline, &rfx_unwatched, error);
    for (int64_t item = 0; item < items; item++)
        if (!make(context, 0, 0, item, error))
            return false;
    return true;
}
