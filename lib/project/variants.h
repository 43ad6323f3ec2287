/* A film's variables, and its variants: named sets of them. */
#ifndef RFX_PROJECT_VARIANTS_H
#define RFX_PROJECT_VARIANTS_H

#include "project/job.h"
#include "project/variant_axes.h"

/* All zero is a film with none. */
typedef struct rfx_variants {
    rfx_strings files; /* the CSV files that were read */
} rfx_variants;

/* Fills in each ${name} of a film. `vars` each read NAME=VALUE. After a failure too, free it. */
bool rfx_variants_expand(rfx_variants *variants, rfx_yaml *yaml, const rfx_strings *vars);
void rfx_variants_free(rfx_variants *variants);

/* Gives the job the variables under a key `set`. */
bool rfx_read_vars(const rfx_yaml *yaml, const yaml_node_t *vars, rfx_job *job);

#endif
