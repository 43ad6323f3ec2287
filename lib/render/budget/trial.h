/* Writing an output with one rung's settings, into a scratch file. */
#ifndef RFX_RENDER_BUDGET_TRIAL_H
#define RFX_RENDER_BUDGET_TRIAL_H

#include "render/budget/ladder.h"
#include "render/budget/trial_node.h"

/* It must not move. */
typedef struct rfx_trial {
    rfx_trial_node root;
    rfx_clip clip; /* it owns only its segments */
    rfx_encoding encoding;
    rfx_task task;
} rfx_trial;

/* The output's task and the spill file are borrowed. After a failure too, free it. */
bool rfx_trial_init(rfx_trial *trial, const rfx_task *task, const rfx_rung *rung,
                    rfx_spill_file *kept, rfx_error *error);
void rfx_trial_free(rfx_trial *trial);

/* Opens the scratch file. After a failure too, discard that. */
bool rfx_trial_write(const rfx_task *task, rfx_atomic_file *scratch, rfx_error *error);

#endif
