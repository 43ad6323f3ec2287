/* Adds nodes to a loaded YAML document, within limits on its size and depth. Nodes go by their
 * numbers here, since adding one moves them all. Errors in a new node are reported at the node
 * `place`. */
#ifndef RFX_PARAM_YAML_BUILDER_H
#define RFX_PARAM_YAML_BUILDER_H

#include "param/yaml.h"

/* A weight estimates the work of reading a value, in nodes. */
enum { RFX_YAML_BYTES_PER_NODE = 8 };

typedef struct rfx_yaml_builder {
    rfx_yaml *yaml;
    size_t weight; /* of all that was added */
} rfx_yaml_builder;

typedef struct rfx_yaml_subtree {
    int node;
    int height;
    size_t weight;
} rfx_yaml_subtree;

/* Both fail past the limit. The first only checks that so much more would fit. */
bool rfx_yaml_builder_check_weight(const rfx_yaml_builder *builder, size_t weight, int place);
bool rfx_yaml_builder_add_weight(rfx_yaml_builder *builder, size_t weight, int place);

bool rfx_yaml_builder_add_text(rfx_yaml_builder *builder, const char *text, size_t length,
                               int place, rfx_yaml_subtree *result);
/* A list of the texts between the commas. */
bool rfx_yaml_builder_add_split(rfx_yaml_builder *builder, const char *text, int place,
                                rfx_yaml_subtree *result);
/* A copy of a node of another document. */
bool rfx_yaml_builder_add_copy(rfx_yaml_builder *builder, const rfx_yaml *from,
                               const yaml_node_t *node, int place, rfx_yaml_subtree *result);

/* `key` is 0 for a list. */
bool rfx_yaml_append(rfx_yaml *yaml, int parent, int key, int value);
/* Adds a child's weight and height to its parent's, and fails past their limits. */
bool rfx_yaml_count_child(const rfx_yaml *yaml, rfx_yaml_subtree *parent, rfx_yaml_subtree child);

#endif
