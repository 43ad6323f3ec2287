/* What a format's writer is given, and the drawing of frames on all threads that they share. */
#ifndef RFX_OUTPUT_COMMON_TASK_H
#define RFX_OUTPUT_COMMON_TASK_H

#include "base/atomic_file.h"
#include "base/disk_cache.h"
#include "graph/worker.h"
#include "output/common/encoding.h"
#include "output/common/sequence.h"

typedef struct rfx_task {
    const rfx_clip *clip; /* NULL for a pass that draws nothing */
    const rfx_encoding *encoding;
    const struct rfx_format *format;
    const rfx_segment *segment; /* the one being encoded; or NULL */
    rfx_atomic_file *file;      /* for the formats that fill one file */
    rfx_sequence *sequence;     /* for a file per frame */
    rfx_disk_cache *cache;      /* keeps segments between runs; or NULL */
    uint64_t cache_salt;        /* for rfx_disk_key_of: the builds of rasterfx and its libraries */
    struct rfx_packet_store *store; /* the context's; or NULL */
    bool shares_units;              /* other outputs may want what this one encodes */
    int64_t *reused_frames;         /* or NULL. A writer that copies frames says how many here. */
    int *frame_sizes;               /* or NULL. Gets the bytes of each frame that is stored. */
    rfx_threads threads;
    rfx_monitor *monitor;
    int header_size; /* for `join`: of the codec's header as the encoder gave it; or 0 */
} rfx_task;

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
    int more_slots; /* than the workers need to keep busy */
    void *context;
    bool (*fetch)(void *context, void *slot, bool *ended, rfx_error *error); /* as a pipeline's */
    bool (*make)(void *context, rfx_worker *worker, void *slot, int64_t item, rfx_error *error);
    bool (*use)(void *context, void *slot, int64_t item, rfx_error *error); /* may be NULL */
    bool (*would_wait)(void *slot);                                         /* as a pipeline's */
    void (*release)(void *slot);                                            /* may be NULL */
    rfx_toolkit toolkit;
} rfx_pass;

/* How many items may be made and not yet used: item n + slots is made after item n is used. */
int rfx_pass_slots(const rfx_task *task, const rfx_pass *pass);

bool rfx_run_pass(const rfx_task *task, const rfx_pass *pass, rfx_error *error);

/* A pass's workers and slots, for running it several times. */
typedef struct rfx_pass_runner {
    rfx_pass pass;
    rfx_worker *workers;
    char *slots;
    int worker_count, slot_count;
} rfx_pass_runner;

/* The pass's `items` and the task's threads are the most that a run will use. After a failure too,
 * free it. */
bool rfx_pass_runner_init(rfx_pass_runner *runner, const rfx_task *task, const rfx_pass *pass,
                          rfx_error *error);
bool rfx_pass_runner_run(rfx_pass_runner *runner, int64_t items, rfx_threads threads,
                         const rfx_monitor *monitor, rfx_error *error);
void rfx_pass_runner_free(rfx_pass_runner *runner);

#endif
