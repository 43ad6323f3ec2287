/* Predicts a trial's size from a sample: a few runs of its frames, spread evenly. */
#ifndef RFX_RENDER_BUDGET_ESTIMATE_H
#define RFX_RENDER_BUDGET_ESTIMATE_H

#include "render/budget/trial.h"

/* Whether a sample is much less work than the whole clip. */
bool rfx_estimate_saves_time(const rfx_task *task);

/* A rough one may take half the time, and be twice as far off. */
bool rfx_estimate_size(const rfx_trial *trial, bool is_rough, int64_t *bytes, rfx_error *error);

#endif
