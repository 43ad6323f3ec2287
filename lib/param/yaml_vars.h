/* Expands ${name} in a YAML document's values. That happens after parsing, so no variable can add a
 * key or change the document's shape. */
#ifndef RFX_PARAM_YAML_VARS_H
#define RFX_PARAM_YAML_VARS_H

#include "param/yaml.h"

/* The variables are those under the root's `vars`, and `overrides`, which each read NAME=VALUE. An
 * override that the document neither declares nor uses is an error. */
bool rfx_yaml_expand_vars(rfx_yaml *yaml, const rfx_strings *chosen, const rfx_strings *overrides);

#endif
