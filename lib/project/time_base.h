/* Finding the rate and the tempo that a job's frames and beats count in. */
#ifndef RFX_PROJECT_TIME_BASE_H
#define RFX_PROJECT_TIME_BASE_H

#include "project/job.h"

/* The mapping's `fps` and `bpm`. */
bool rfx_time_base_read(const rfx_yaml *yaml, const yaml_node_t *mapping, rfx_time_base *base);

/* A job's tempo outranks its film file's. Its rate counts only if there is no `file`. */
rfx_time_base rfx_time_base_choose(const rfx_settings *job, const rfx_time_base *file);

/* Readies `yaml` to read the keys of `node` into a batch's job, which has only its subject so far.
 */
bool rfx_time_base_set_for_job(rfx_yaml *yaml, const yaml_node_t *node, const rfx_job *job,
                               const rfx_settings *shared);

#endif
