/* The axes under a film's `variants`, and the names of their choices. */
#ifndef RFX_PROJECT_VARIANT_AXES_H
#define RFX_PROJECT_VARIANT_AXES_H

#include "param/string_table.h"
#include "param/yaml.h"

/* One key under a film's `variants`. */
typedef struct rfx_variant_axis {
    const char *name;
    const char *const *choices; /* in order, spelled as ${name} gives them, and then NULL */
    size_t choice_count;        /* at least 1 */
    const char *path;           /* of its CSV file; or NULL if it is written out */
    rfx_string_table *table;
    int node; /* the number of its value in the document */
} rfx_variant_axis;

/* All zero is empty. */
typedef struct rfx_variant_axes {
    rfx_arena arena;
    rfx_variant_axis *items;
    size_t count;
} rfx_variant_axes;

/* Lists the axes of a film, and checks nothing else in it. After a failure too, free
 * them. */
bool rfx_variant_axes_init(rfx_variant_axes *axes, const rfx_yaml *yaml);
void rfx_variant_axes_free(rfx_variant_axes *axes);

/* NULL if there is none of that name. */
const rfx_variant_axis *rfx_variant_axes_find(const rfx_variant_axes *axes, const char *name);

/* Finds a choice in any letter case, and with - and _ alike. The error lists the choices. */
bool rfx_variant_axis_choose(const rfx_variant_axis *axis, const char *typed, size_t *index,
                             rfx_error *error);

#endif
