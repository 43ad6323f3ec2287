/* Reading one job of a batch's YAML. */
#ifndef RFX_PROJECT_BATCH_FILE_H
#define RFX_PROJECT_BATCH_FILE_H

#include "project/job.h"

/* `shared` are laid over the job's own settings. If that is NULL, only the job's inputs are read.
 * Errors have their place. */
rfx_job *rfx_read_job(const rfx_yaml *yaml, const yaml_node_t *node, const rfx_settings *shared);

#endif
