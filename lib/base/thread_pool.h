/* The threads that all parallel work shares. Each starts when it is first needed. */
#ifndef RFX_BASE_THREAD_POOL_H
#define RFX_BASE_THREAD_POOL_H

#include "base/error.h"

typedef struct rfx_thread_pool rfx_thread_pool;

rfx_thread_pool *rfx_thread_pool_create(rfx_error *error);
void rfx_thread_pool_free(rfx_thread_pool *pool);

/* How many threads one piece of work may use, and where they come from. */
typedef struct rfx_threads {
    rfx_thread_pool *pool; /* may be NULL if `count` is 1 */
    int count;
} rfx_threads;

/* Lets the pool grow to `count` threads. */
rfx_threads rfx_thread_pool_reserve(rfx_thread_pool *pool, int count);

/* Several calls of one function, run by the pool's threads as they become free. */
typedef struct rfx_task_group {
    void (*run)(void *context);
    void *context;
    int waiting, running;
    struct rfx_task_group *next;
} rfx_task_group;

/* Queues `count` calls. False if every thread is busy: the caller must then do the work itself,
 * since the busy threads may be waiting for it. */
bool rfx_thread_pool_submit(rfx_thread_pool *pool, rfx_task_group *group, int count);

/* Drops the calls that have not started, and waits for the rest. */
void rfx_thread_pool_finish(rfx_thread_pool *pool, rfx_task_group *group);

/* `worker` is below the number of threads, and no two threads have the same. */
typedef bool rfx_loop_body(void *context, int worker, int64_t item, rfx_error *error);

/* Runs `body` on every item, in any order. The calling thread is one of the workers. */
bool rfx_parallel_for(rfx_threads threads, int64_t items, rfx_loop_body *body, void *context,
                      rfx_error *error);

/* The cores that this process may use. */
int rfx_core_count(void);

#endif
