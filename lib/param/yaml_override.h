/* A list or a mapping as the VALUE of --set NAME=VALUE, which is YAML on one line. */
#ifndef RFX_PARAM_YAML_OVERRIDE_H
#define RFX_PARAM_YAML_OVERRIDE_H

#include "param/yaml.h"

/* NAME=VALUE for any node. A list or a mapping gets YAML's tag, which tells it from text. The
 * caller frees the result. */
char *rfx_yaml_write_override(const rfx_yaml *yaml, const yaml_node_t *node, const char *name);

/* The VALUE of NAME=VALUE, if it has this name; else NULL. */
const char *rfx_override_value(const char *pair, const char *name);

bool rfx_override_is_tagged(const char *value);

#endif
