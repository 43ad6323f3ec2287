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

    /* A batch's file, or NULL. It gave the first so many settings of `each`. */
    const char *file;
    size_t each_in_file;
    rfx_choice *choices; /* if it is one combination of an `each` */
    size_t choice_count;
};

/* Without its choices. */
rfx_job *rfx_job_copy(const rfx_job *job, rfx_error *error);

/* Adds the settings that a batch gives every job, over the job's own. */
bool rfx_job_add_shared(rfx_job *job, const rfx_settings *shared, rfx_error *error);

/* Like --set NAME=VALUE. */
bool rfx_job_set_var(rfx_job *job, const char *name, const char *value, rfx_error *error);

/* A shared option or one of the effect's. NULL, with the reason, if it is neither. */
const rfx_param *rfx_job_param(const rfx_job *job, const char *name, rfx_error *error);

/* Removes the parameter, and the other ways to give the length or the size if it is one of those.
 */
void rfx_remove_alternatives(rfx_settings *settings, const rfx_param *param);

#endif
