/* A film's variables, and its variants: named sets of them. */
#ifndef RFX_PROJECT_VARIANTS_H
#define RFX_PROJECT_VARIANTS_H

#include "project/job.h"
#include "project/variant_axes.h"

/* Fills in each ${name} of a film. `vars` each read NAME=VALUE. Adds the path of each CSV file that
 * it reads to `tables`, which is empty. */
bool rfx_variants_expand(rfx_yaml *yaml, const rfx_strings *vars, rfx_strings *tables);

/* Gives the job the variables under a key `set`. */
bool rfx_read_vars(const rfx_yaml *yaml, const yaml_node_t *vars, rfx_job *job);

#endif
