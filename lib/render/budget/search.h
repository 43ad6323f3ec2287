/* Finds the best settings at which an output is within a number of bytes. */
#ifndef RFX_RENDER_BUDGET_SEARCH_H
#define RFX_RENDER_BUDGET_SEARCH_H

#include "render/budget/ladder.h"

typedef struct rfx_search_result {
    rfx_atomic_file scratch; /* holds the file; if none fits, the last rung's */
    rfx_rung rung, usual;    /* that file's settings, and those under no limit */
    rfx_rational fps;
    int64_t reused_frames;
} rfx_search_result;

/* The task's file gives only a name. It is no failure if nothing fits. After a failure too, discard
 * the scratch file. */
bool rfx_budget_search(rfx_search_result *result, const rfx_task *task, const rfx_budget *budget,
                       rfx_error *error);

#endif
