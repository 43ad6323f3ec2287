/* An output's clip as a node, at a trial's size. Costly frames are drawn once for all trials. */
#ifndef RFX_RENDER_BUDGET_TRIAL_NODE_H
#define RFX_RENDER_BUDGET_TRIAL_NODE_H

#include "graph/clip.h"
#include "media/spill_file.h"

typedef struct rfx_trial_node_params {
    const rfx_clip *clip;
    rfx_size size;
    int divisor; /* it shows one pixel of so many each way; or 0, to average them */
    rfx_spill_file *kept;
    double least_kept_cost; /* as a summary counts it */
} rfx_trial_node_params;

typedef struct rfx_trial_node {
    rfx_node node;
    rfx_trial_node_params params;
} rfx_trial_node;

/* It needs no freeing. Its time is that of the clip's timing. */
rfx_trial_node rfx_trial_node_init(const rfx_trial_node_params *params);

/* Whether it makes colours that the clip lacks. */
bool rfx_trial_node_averages(const rfx_trial_node *node);

#endif
