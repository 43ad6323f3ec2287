#include "base/thread_pool.h"

#include "base/list.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

struct rfx_thread_pool {
    pthread_mutex_t lock;
    pthread_cond_t submitted, finished;
    RFX_LIST(pthread_t) threads;
    int limit, idle, waiting; /* `waiting` counts the queued calls of all groups */
    rfx_task_group *queue;
    bool closing;
};

rfx_thread_pool *rfx_thread_pool_create(rfx_error *error)
{
    rfx_thread_pool *pool = rfx_alloc(1, sizeof *pool, error);
    if (pool)
        *pool = (rfx_thread_pool){.lock = PTHREAD_MUTEX_INITIALIZER,
                                  .submitted = PTHREAD_COND_INITIALIZER,
                                  .finished = PTHREAD_COND_INITIALIZER};
    return pool;
}

void rfx_thread_pool_free(rfx_thread_pool *pool)
{
    if (!pool)
        return;
    pthread_mutex_lock(&pool->lock);
    pool->closing = true;
    pthread_cond_broadcast(&pool->submitted);
    pthread_mutex_unlock(&pool->lock);
    RFX_EACH (thread, pool->threads.items, pool->threads.count)
        pthread_join(*thread, NULL);
    free(pool->threads.items);
    free(pool);
}

rfx_threads rfx_thread_pool_reserve(rfx_thread_pool *pool, int count)
{
    pthread_mutex_lock(&pool->lock);
    pool->limit = RFX_MAX(pool->limit, count);
    pthread_mutex_unlock(&pool->lock);
    return (rfx_threads){pool, count};
}

static void *thread_main(void *argument)
{
    rfx_thread_pool *pool = argument;
    pthread_mutex_lock(&pool->lock);
    while (!pool->closing) {
        rfx_task_group *group = pool->queue;
        if (!group) {
            pthread_cond_wait(&pool->submitted, &pool->lock);
            continue;
        }
        if (--group->waiting == 0)
            pool->queue = group->next;
        group->running++;
        pool->waiting--;
        pool->idle--;
        pthread_mutex_unlock(&pool->lock);
        group->run(group->context);
        pthread_mutex_lock(&pool->lock);
        pool->idle++;
        if (--group->running == 0)
            pthread_cond_broadcast(&pool->finished);
    }
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

/* Pool threads block signals, so that a signal goes to the caller and interrupts a stalled write.
 * Crash and profiler signals stay unblocked. */
static bool start_thread(rfx_thread_pool *pool)
{
    static const int kept[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS, SIGPROF};
    sigset_t blocked, before;
    sigfillset(&blocked);
    RFX_EACH (number, kept, RFX_COUNT(kept))
        sigdelset(&blocked, *number);
    pthread_sigmask(SIG_BLOCK, &blocked, &before);
    const bool started =
        RFX_RESERVE(pool->threads, 1) &&
        pthread_create(&pool->threads.items[pool->threads.count], NULL, thread_main, pool) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pool->threads.count += started;
    pool->idle += started;
    return started;
}

static rfx_task_group **link_to(rfx_thread_pool *pool, const rfx_task_group *group)
{
    rfx_task_group **link = &pool->queue;
    while (*link != group)
        link = &(*link)->next;
    return link;
}

bool rfx_thread_pool_submit(rfx_thread_pool *pool, rfx_task_group *group, int count)
{
    if (!pool || count < 1)
        return false;
    pthread_mutex_lock(&pool->lock);
    while (pool->idle < pool->waiting + count && (int)pool->threads.count < pool->limit &&
           start_thread(pool))
        continue;
    const bool starts = pool->idle > pool->waiting;
    *link_to(pool, NULL) = group;
    group->waiting = count;
    pool->waiting += count;
    for (int i = 0; i < RFX_MIN(count, pool->idle); i++)
        pthread_cond_signal(&pool->submitted);
    pthread_mutex_unlock(&pool->lock);
    return starts;
}

void rfx_thread_pool_finish(rfx_thread_pool *pool, rfx_task_group *group)
{
    if (!pool)
        return;
    pthread_mutex_lock(&pool->lock);
    if (group->waiting)
        *link_to(pool, group) = group->next;
    pool->waiting -= group->waiting;
    while (group->running)
        pthread_cond_wait(&pool->finished, &pool->lock);
    pthread_mutex_unlock(&pool->lock);
}

typedef struct loop {
    int64_t items;
    rfx_loop_body *body;
    void *context;
    rfx_error *error;
    _Atomic int64_t next_item;
    atomic_int next_worker;
    atomic_bool failed;
} loop;

static void run_loop(void *context)
{
    loop *shared = context;
    const int worker = shared->next_worker++;
    rfx_error error;
    for (int64_t item; !shared->failed && (item = shared->next_item++) < shared->items;)
        if (!shared->body(shared->context, worker, item, &error) &&
            !atomic_exchange(&shared->failed, true))
            *shared->error = error;
}

bool rfx_parallel_for(rfx_threads threads, int64_t items, rfx_loop_body *body, void *context,
                      rfx_error *error)
{
    loop shared = {.items = items, .body = body, .context = context, .error = error};
    rfx_task_group helpers = {.run = run_loop, .context = &shared};
    const int count = (int)RFX_MIN(threads.count, items) - 1;
    rfx_thread_pool *pool = count > 0 ? threads.pool : NULL;
    rfx_thread_pool_submit(pool, &helpers, count);
    run_loop(&shared);
    rfx_thread_pool_finish(pool, &helpers);
    return !shared.failed;
}

int rfx_core_count(void)
{
#ifdef CPU_COUNT
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return CPU_COUNT(&allowed);
#endif
    const long online = sysconf(_SC_NPROCESSORS_ONLN);
    return (int)RFX_MAX(online, 1);
}
