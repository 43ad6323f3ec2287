#include "param/yaml_builder.h"

#include <string.h>

enum { MAX_HEIGHT = 64, MAX_WEIGHT = 1 << 24, NEW_NODE_WEIGHT = 8 };

static bool check_weight(const rfx_yaml *yaml, size_t weight, int place)
{
    return weight <= MAX_WEIGHT ||
           rfx_yaml_fail(yaml, rfx_yaml_node(yaml, place),
                         "variables make the film too large; the limit is %d values, or "
                         "%d MiB of text",
                         MAX_WEIGHT, MAX_WEIGHT * RFX_YAML_BYTES_PER_NODE >> 20);
}

bool rfx_yaml_builder_check_weight(const rfx_yaml_builder *builder, size_t weight, int place)
{
    return check_weight(builder->yaml, builder->weight + weight, place);
}

bool rfx_yaml_builder_add_weight(rfx_yaml_builder *builder, size_t weight, int place)
{
    return check_weight(builder->yaml, builder->weight += weight, place);
}

static bool place_node(rfx_yaml_builder *builder, int number, int place, rfx_yaml_subtree *result)
{
    if (!number)
        return rfx_out_of_memory(builder->yaml->error);
    rfx_yaml_node(builder->yaml, number)->start_mark =
        rfx_yaml_node(builder->yaml, place)->start_mark;
    *result = (rfx_yaml_subtree){number, .weight = 1};
    return rfx_yaml_builder_add_weight(builder, NEW_NODE_WEIGHT, place);
}

/* It is quoted, since a variable's value is text even if it spells null. */
bool rfx_yaml_builder_add_text(rfx_yaml_builder *builder, const char *text, size_t length,
                               int place, rfx_yaml_subtree *result)
{
    const int number = yaml_document_add_scalar(&builder->yaml->document, NULL, (yaml_char_t *)"",
                                                0, YAML_DOUBLE_QUOTED_SCALAR_STYLE);
    if (!place_node(builder, number, place, result) ||
        !rfx_yaml_builder_add_weight(builder, length / RFX_YAML_BYTES_PER_NODE, place))
        return false;
    result->weight += length / RFX_YAML_BYTES_PER_NODE;
    return rfx_yaml_set_text(builder->yaml, rfx_yaml_node(builder->yaml, number), text, length);
}

static bool add_collection(rfx_yaml_builder *builder, yaml_node_type_t type, int place,
                           rfx_yaml_subtree *result)
{
    yaml_document_t *document = &builder->yaml->document;
    return place_node(builder,
                      type == YAML_MAPPING_NODE
                          ? yaml_document_add_mapping(document, NULL, YAML_FLOW_MAPPING_STYLE)
                          : yaml_document_add_sequence(document, NULL, YAML_FLOW_SEQUENCE_STYLE),
                      place, result);
}

bool rfx_yaml_count_child(const rfx_yaml *yaml, rfx_yaml_subtree *parent, rfx_yaml_subtree child)
{
    const yaml_node_t *node = rfx_yaml_node(yaml, parent->node);
    const size_t keys = node->type == YAML_MAPPING_NODE ? rfx_yaml_count(node) : 0;
    parent->weight +=
        child.weight + RFX_MIN(keys, RFX_MAX_YAML_KEYS) / RFX_YAML_COMPARISONS_PER_NODE;
    parent->height = RFX_MAX(parent->height, child.height + 1);
    return check_weight(yaml, parent->weight, parent->node) &&
           (parent->height <= MAX_HEIGHT + 1 ||
            rfx_yaml_fail(yaml, node, "variables nest this over %d deep", MAX_HEIGHT));
}

bool rfx_yaml_append(rfx_yaml *yaml, int parent, int key, int value)
{
    yaml_document_t *document = &yaml->document;
    return (key ? yaml_document_append_mapping_pair(document, parent, key, value)
                : yaml_document_append_sequence_item(document, parent, value)) ||
           rfx_out_of_memory(yaml->error);
}

// NOLINTNEXTLINE(misc-no-recursion): a loaded document's depth is limited
bool rfx_yaml_builder_add_copy(rfx_yaml_builder *builder, const rfx_yaml *from,
                               const yaml_node_t *node, int place, rfx_yaml_subtree *result)
{
    if (node->type == YAML_SCALAR_NODE) {
        const char *text = rfx_yaml_is_null(node) ? "null" : rfx_yaml_text(node);
        if (!rfx_yaml_builder_add_text(builder, text, strlen(text), place, result))
            return false;
        if (rfx_yaml_is_null(node))
            rfx_yaml_node(builder->yaml, result->node)->data.scalar.style = YAML_PLAIN_SCALAR_STYLE;
        return true;
    }
    bool going = add_collection(builder, node->type, place, result);
    for (size_t i = 0; going && i < rfx_yaml_count(node); i++) {
        rfx_yaml_subtree key = {0}, value;
        const char *name =
            node->type == YAML_MAPPING_NODE ? rfx_yaml_text(rfx_yaml_key(from, node, i)) : NULL;
        going =
            (!name || rfx_yaml_builder_add_text(builder, name, strlen(name), place, &key)) &&
            rfx_yaml_builder_add_copy(builder, from, rfx_yaml_item(from, node, i), place, &value) &&
            rfx_yaml_append(builder->yaml, result->node, key.node, value.node) &&
            rfx_yaml_count_child(builder->yaml, result, value);
    }
    return going;
}

bool rfx_yaml_builder_add_split(rfx_yaml_builder *builder, const char *text, int place,
                                rfx_yaml_subtree *result)
{
    bool going = add_collection(builder, YAML_SEQUENCE_NODE, place, result);
    while (going && *(text += strspn(text, " "))) {
        const char *end = text + strcspn(text, ","), *last = end;
        while (last > text && last[-1] == ' ')
            last--;
        rfx_yaml_subtree item;
        going = rfx_yaml_builder_add_text(builder, text, (size_t)(last - text), place, &item) &&
                rfx_yaml_append(builder->yaml, result->node, 0, item.node) &&
                rfx_yaml_count_child(builder->yaml, result, item);
        text = end + (*end == ',');
    }
    return going;
}
