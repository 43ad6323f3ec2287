#include "param/yaml_override.h"

#include <stdlib.h>
#include <string.h>

enum { LONGEST_VALUE = 1 << 20 };

static bool emit_scalar(yaml_emitter_t *emitter, const yaml_node_t *node)
{
    const bool is_null = rfx_yaml_is_null(node);
    yaml_event_t event;
    return yaml_scalar_event_initialize(
               &event, NULL, NULL, (yaml_char_t *)(is_null ? "null" : rfx_yaml_text(node)), -1,
               true, true, is_null ? YAML_PLAIN_SCALAR_STYLE : YAML_DOUBLE_QUOTED_SCALAR_STYLE) &&
           yaml_emitter_emit(emitter, &event);
}

// NOLINTNEXTLINE(misc-no-recursion): a loaded document's depth is limited
static bool emit_node(yaml_emitter_t *emitter, const rfx_yaml *yaml, const yaml_node_t *node,
                      bool is_tagged)
{
    if (node->type == YAML_SCALAR_NODE)
        return emit_scalar(emitter, node);
    const bool is_mapping = node->type == YAML_MAPPING_NODE;
    yaml_event_t event;
    bool going =
        (is_mapping
             ? yaml_mapping_start_event_initialize(&event, NULL, (yaml_char_t *)YAML_MAP_TAG,
                                                   !is_tagged, YAML_FLOW_MAPPING_STYLE)
             : yaml_sequence_start_event_initialize(&event, NULL, (yaml_char_t *)YAML_SEQ_TAG,
                                                    !is_tagged, YAML_FLOW_SEQUENCE_STYLE)) &&
        yaml_emitter_emit(emitter, &event);
    for (size_t i = 0; going && i < rfx_yaml_count(node); i++)
        going = (!is_mapping || emit_scalar(emitter, rfx_yaml_key(yaml, node, i))) &&
                emit_node(emitter, yaml, rfx_yaml_item(yaml, node, i), false);
    return going &&
           (is_mapping ? yaml_mapping_end_event_initialize
                       : yaml_sequence_end_event_initialize)(&event) &&
           yaml_emitter_emit(emitter, &event);
}

static bool emit_document(yaml_emitter_t *emitter, const rfx_yaml *yaml, const yaml_node_t *node)
{
    yaml_event_t event;
    yaml_emitter_set_width(emitter, -1);
    yaml_emitter_set_unicode(emitter, true);
    return yaml_emitter_open(emitter) &&
           yaml_document_start_event_initialize(&event, NULL, NULL, NULL, true) &&
           yaml_emitter_emit(emitter, &event) && emit_node(emitter, yaml, node, true) &&
           yaml_document_end_event_initialize(&event, true) && yaml_emitter_emit(emitter, &event);
}

char *rfx_yaml_write_override(const rfx_yaml *yaml, const yaml_node_t *node, const char *name)
{
    if (node->type == YAML_SCALAR_NODE)
        return rfx_asprintf(yaml->error, "%s=%s", name, rfx_yaml_text(node));
    yaml_emitter_t emitter;
    unsigned char *value = malloc(LONGEST_VALUE);
    char *pair = NULL;
    if (value && yaml_emitter_initialize(&emitter)) {
        size_t length;
        yaml_emitter_set_output_string(&emitter, value, LONGEST_VALUE, &length);
        if (emit_document(&emitter, yaml, node))
            pair = rfx_asprintf(yaml->error, "%s=%.*s", name, (int)length, value);
        else
            (void)rfx_yaml_fail(yaml, node, "set: %.200s is over 1 MiB, or is not UTF-8", name);
        yaml_emitter_delete(&emitter);
    } else {
        (void)rfx_out_of_memory(yaml->error);
    }
    free(value);
    return pair;
}

const char *rfx_override_value(const char *pair, const char *name)
{
    const size_t length = strlen(name);
    return strncmp(pair, name, length) == 0 && pair[length] == '=' ? pair + length + 1 : NULL;
}

bool rfx_override_is_tagged(const char *value)
{
    return strncmp(value, "!!seq [", 7) == 0 || strncmp(value, "!!map {", 7) == 0;
}
