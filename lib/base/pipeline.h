/* Produces numbered items on the pool's threads, and consumes them in order on the caller's. */
#ifndef RFX_BASE_PIPELINE_H
#define RFX_BASE_PIPELINE_H

#include "base/monitor.h"
#include "base/thread_pool.h"

#include <pthread.h>

typedef struct rfx_pipeline {
    int64_t items;
    rfx_threads workers;
    int slots; /* items that may be made and not yet used */
    void *context;
    bool (*make)(void *context, int worker, int slot, int64_t item, rfx_error *error);
    /* If NULL, order does not matter, and each worker keeps the slot with its own number. */
    bool (*use)(void *context, int slot, int64_t item, rfx_error *error);
    /* Optional, and needs `use`. Runs before `make`, serially and in order. It sets `ended` if this
     * item does not exist, which ends the run early. */
    bool (*fetch)(void *context, int slot, bool *ended, rfx_error *error);
    /* Optional. Whether `use` would wait for something else; more is then made first. */
    bool (*would_wait)(void *context, int slot);
} rfx_pipeline;

/* Stops at the first failure or a cancel, and reports progress meanwhile. */
bool rfx_pipeline_run(const rfx_pipeline *pipeline, const rfx_monitor *monitor, rfx_error *error);

/* Waits for a signal, but no longer than progress may go unreported. */
void rfx_wait_briefly(pthread_cond_t *condition, pthread_mutex_t *lock);

#endif
