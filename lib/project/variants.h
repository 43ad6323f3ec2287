/* A film's variables, and its variants: named sets of them. */
#ifndef RFX_PROJECT_VARIANTS_H
#define RFX_PROJECT_VARIANTS_H

#include "project/job.h"

/* One key under a film's `variants`. */
typedef struct rfx_variant_axis {
    const char *name;
    const char **choices; /* in order, spelled as ${name} gives them, and then NULL */
    size_t choice_count;  /* at least 1 */
} rfx_variant_axis;

/* All zero is empty. */
typedef struct rfx_variant_axes {
    rfx_arena arena;
    rfx_variant_axis *items;
    size_t count;
} rfx_variant_axes;

/* Lists the axes of the film at `path`, and checks nothing else in it. After a failure too, free
 * them. */
bool rfx_variant_axes_init(rfx_variant_axes *axes, const char *path, rfx_error *error);
void rfx_variant_axes_free(rfx_variant_axes *axes);

/* NULL if there is none of that name. */
const rfx_variant_axis *rfx_variant_axes_find(const rfx_variant_axes *axes, const char *name);

/* Finds a choice in any letter case, and with - and _ alike. The error lists the choices. */
bool rfx_variant_axis_choose(const rfx_variant_axis *axis, const char *typed, size_t *index,
                             rfx_error *error);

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
