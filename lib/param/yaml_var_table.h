/* The variables of one document by name, and which of its values each takes. */
#ifndef RFX_PARAM_YAML_VAR_TABLE_H
#define RFX_PARAM_YAML_VAR_TABLE_H

#include "base/arena.h"
#include "base/map.h"
#include "param/yaml_vars.h"

typedef struct rfx_var {
    const char *name;
    int declared;         /* its node under `vars`, or 0 */
    const char *override; /* or NULL */
    bool is_used;
    bool is_looked_up; /* and then: */
    rfx_var_value value;
    yaml_node_type_t shape; /* of the value that an override replaces */
} rfx_var;

typedef struct rfx_var_table {
    const rfx_yaml *yaml;
    const rfx_var_source *source;
    rfx_arena arena;
    rfx_map by_name;
    RFX_LIST(rfx_var *) vars;
} rfx_var_table;

/* After a failure too, free it. */
bool rfx_var_table_init(rfx_var_table *table, const rfx_yaml *yaml, const rfx_var_source *source,
                        const rfx_strings *overrides);
void rfx_var_table_free(rfx_var_table *table);

/* Marks a variable as used, and looks up its value. NULL if it has none. */
const rfx_var *rfx_var_table_use(rfx_var_table *table, const char *name, size_t length);

/* Fails if an override names nothing in the first `node_count` nodes of the document. */
bool rfx_var_table_refuse_unused(const rfx_var_table *table, int node_count);

#endif
