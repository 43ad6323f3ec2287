/* A batch's parts, which the files beside this one share. */
#ifndef RFX_RENDER_BATCH_H
#define RFX_RENDER_BATCH_H

#include "project/each.h"
#include "render/render.h"

struct rfx_batch {
    rfx_arena arena;
    const char *path; /* of its file; or NULL, and then it has a `job` */
    rfx_yaml yaml;
    rfx_job *job;
    rfx_settings shared;
    rfx_options options; /* only the threads and `skip_existing` */
    rfx_context *context;

    /* These are set while it runs. */
    bool is_dry_run;
    int threads;
    rfx_dependency_index *index;
};

/* A fault that is found before anything is drawn. */
typedef struct rfx_batch_fault {
    size_t combination;
    const char *message; /* with its place */
    bool is_repeat;      /* an earlier one has the same message */
} rfx_batch_fault;

/* What has one outcome: a job of the batch, or one or more of its combinations. */
typedef struct rfx_batch_item {
    size_t job;                    /* in the file, from 0 */
    const rfx_each *each;          /* NULL for a job without that option */
    RFX_LIST(size_t) combinations; /* several are gathered into one output */
    const char *place;

    bool is_withheld; /* some item of its job has a fault */
    RFX_LIST(rfx_batch_fault) faults;
} rfx_batch_item;

/* All zero is empty. */
typedef struct rfx_batch_items {
    rfx_arena arena;
    RFX_LIST(rfx_batch_item) list;
    RFX_LIST(rfx_each *) eaches;
} rfx_batch_items;

/* Fails if one item's output is another's file. After a failure too, free them. */
bool rfx_batch_items_init(rfx_batch_items *items, const rfx_batch *batch, rfx_error *error);
void rfx_batch_items_free(rfx_batch_items *items);

/* Reads the item's job, or one of its combinations. The error has no place yet. */
rfx_render *rfx_batch_item_read(const rfx_batch *batch, const rfx_batch_item *item,
                                size_t combination, rfx_error *error);

/* The job's place in the file, and then those of its combinations. It may be empty. */
rfx_text rfx_batch_item_place(const rfx_batch *batch, const rfx_batch_item *item,
                              const size_t *combinations, size_t count);

/* Whether `skip_existing` passes it over. Until it is loaded, a sequence counts as unfinished. */
bool rfx_batch_skips(const rfx_batch *batch, const rfx_render *render);

/* Loads one of its renders in its context. `notes` takes the render's notes, unless it is NULL. */
bool rfx_batch_load(const rfx_batch *batch, rfx_render *render, rfx_strings *notes,
                    rfx_error *error);

/* Loads every combination, and marks the items of each job that has a faulty one. */
bool rfx_batch_check(const rfx_batch *batch, rfx_batch_items *items, rfx_error *error);

#endif
