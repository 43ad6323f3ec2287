/* Finding the rate and the tempo that a job's frames and beats count in. */
#ifndef RFX_PROJECT_TIME_BASE_H
#define RFX_PROJECT_TIME_BASE_H

#include "param/settings.h"

/* The mapping's `fps` and `bpm`. */
bool rfx_time_base_read(const rfx_yaml *yaml, const yaml_node_t *mapping, rfx_time_base *base);

/* A job's tempo outranks its film file's. Its rate counts only if there is no `file`. */
rfx_time_base rfx_time_base_choose(const rfx_settings *job, const rfx_time_base *file);

#endif
