/* Expands ${name} in a YAML document's values. That happens after parsing, so no text can add a
 * key. A variable that holds a list or a mapping stands for a whole value. */
#ifndef RFX_PARAM_YAML_VARS_H
#define RFX_PARAM_YAML_VARS_H

#include "base/list.h"
#include "param/yaml.h"

typedef enum rfx_var_state {
    RFX_VAR_UNKNOWN,
    RFX_VAR_GIVEN,
    RFX_VAR_LEFT_OUT, /* an error, unless `vars` has it */
    RFX_VAR_FAULTY,
} rfx_var_state;

/* Plain text; or else a node of the document, by its number, which may use other variables. */
typedef struct rfx_var_value {
    const char *text;
    int node;
} rfx_var_value;

typedef RFX_LIST(const char *) rfx_var_names;

/* Variables that outrank those under `vars`. */
typedef struct rfx_var_source {
    void *context;
    /* Sets the document's error if the variable is left out or faulty. */
    rfx_var_state (*find)(void *context, const char *name, rfx_var_value *value);
    /* Adds every name, for a suggestion. */
    void (*list)(void *context, rfx_var_names *names);
    const char *table; /* a CSV file that gives some, for errors; or NULL */
} rfx_var_source;

/* The variables are those under the root's `vars`, those of `source`, which may be NULL, and
 * `overrides`, which each read NAME=VALUE. An override that the document neither declares nor uses
 * is an error. Pointers to nodes do not outlast this. */
bool rfx_yaml_expand_vars(rfx_yaml *yaml, const rfx_var_source *source,
                          const rfx_strings *overrides);

/* Whether the text holds ${name}, and not just the escaped $${name}. */
bool rfx_text_uses_var(const char *text, const char *name);

/* Checks a mapping of variables. `what` names it in an error. */
bool rfx_yaml_check_vars(const rfx_yaml *yaml, const yaml_node_t *vars, const char *what);

#endif
