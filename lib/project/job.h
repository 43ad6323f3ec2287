/* What the caller asked for. Each value is valid alone; no file has been read yet. */
#ifndef RFX_PROJECT_JOB_H
#define RFX_PROJECT_JOB_H

#include "graph/spec.h"
#include "param/settings.h"

struct rfx_job {
    rfx_arena arena;
    const rfx_node_kind *effect; /* NULL if the one input is a film file */
    rfx_strings inputs;
    rfx_settings settings; /* in the order given, repeats included */
};

/* A shared option or one of the effect's. NULL, with the reason, if it is neither. */
const rfx_param *rfx_job_param(const rfx_job *job, const char *name, rfx_error *error);

/* Removes the parameter, and the other ways to give the length or the size if it is one of those.
 */
void rfx_drop_rivals(rfx_settings *settings, const rfx_param *param);

#endif
