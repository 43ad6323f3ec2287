#include "param/yaml.h"

#include "param/number.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

yaml_node_t *rfx_yaml_node(const rfx_yaml *yaml, int number)
{
    return yaml->document.nodes.start + number - 1;
}

const yaml_node_t *rfx_yaml_root(const rfx_yaml *yaml)
{
    return rfx_yaml_node(yaml, 1);
}

rfx_text rfx_yaml_location(const rfx_yaml *yaml, const yaml_node_t *node)
{
    return rfx_text_format("%s:%zu:%zu", yaml->name, node->start_mark.line + 1,
                           node->start_mark.column + 1);
}

bool rfx_yaml_prefix_error(const rfx_yaml *yaml, const yaml_node_t *node)
{
    return rfx_error_prefix(yaml->error, rfx_yaml_location(yaml, node).chars);
}

const char *rfx_yaml_text(const yaml_node_t *node)
{
    return node->type == YAML_SCALAR_NODE ? (const char *)node->data.scalar.value : "";
}

bool rfx_yaml_set_text(const rfx_yaml *yaml, yaml_node_t *scalar, const char *text, size_t length)
{
    char *copy = rfx_asprintf(yaml->error, "%.*s", (int)length, text);
    if (!copy)
        return false;
    free(scalar->data.scalar.value);
    scalar->data.scalar.value = (yaml_char_t *)copy;
    scalar->data.scalar.length = length;
    return true;
}

bool rfx_yaml_is_null(const yaml_node_t *node)
{
    const char *text = rfx_yaml_text(node);
    return node->type == YAML_SCALAR_NODE &&
           (strcmp((const char *)node->tag, YAML_NULL_TAG) == 0 ||
            (node->data.scalar.style == YAML_PLAIN_SCALAR_STYLE &&
             (strcmp(text, "~") == 0 || strcasecmp(text, "null") == 0)));
}

size_t rfx_yaml_count(const yaml_node_t *node)
{
    if (!node || node->type == YAML_SCALAR_NODE)
        return 0;
    return (size_t)(node->type == YAML_MAPPING_NODE
                        ? node->data.mapping.pairs.top - node->data.mapping.pairs.start
                        : node->data.sequence.items.top - node->data.sequence.items.start);
}

const yaml_node_t *rfx_yaml_item(const rfx_yaml *yaml, const yaml_node_t *node, size_t index)
{
    return rfx_yaml_node(yaml, node->type == YAML_MAPPING_NODE
                                   ? node->data.mapping.pairs.start[index].value
                                   : node->data.sequence.items.start[index]);
}

const yaml_node_t *rfx_yaml_key(const rfx_yaml *yaml, const yaml_node_t *mapping, size_t index)
{
    return rfx_yaml_node(yaml, mapping->data.mapping.pairs.start[index].key);
}

size_t rfx_yaml_find(const rfx_yaml *yaml, const yaml_node_t *mapping, const char *key)
{
    size_t i = 0;
    while (i < rfx_yaml_count(mapping) &&
           strcasecmp(rfx_yaml_text(rfx_yaml_key(yaml, mapping, i)), key) != 0)
        i++;
    return i;
}

const yaml_node_t *rfx_yaml_get(const rfx_yaml *yaml, const yaml_node_t *mapping, const char *key)
{
    if (!mapping || mapping->type != YAML_MAPPING_NODE)
        return NULL;
    const size_t index = rfx_yaml_find(yaml, mapping, key);
    if (index == rfx_yaml_count(mapping))
        return NULL;
    const yaml_node_t *value = rfx_yaml_item(yaml, mapping, index);
    const bool names_format =
        strcmp(key, "format") == 0 && strcasecmp(rfx_yaml_text(value), "null") == 0;
    return rfx_yaml_is_null(value) && !names_format ? NULL : value;
}

bool rfx_yaml_is_mapping_of_names(const rfx_yaml *yaml, const yaml_node_t *node)
{
    for (size_t i = 0; node->type == YAML_MAPPING_NODE && i < rfx_yaml_count(node); i++)
        if (rfx_parse_time(rfx_yaml_text(rfx_yaml_key(yaml, node, i)), yaml->time_base,
                           &(rfx_rational){0}))
            return false;
    return node->type == YAML_MAPPING_NODE;
}

bool rfx_yaml_expect(const rfx_yaml *yaml, const yaml_node_t *node, yaml_node_type_t type,
                     const char *what)
{
    if (node->type != type)
        return rfx_yaml_fail(yaml, node, "%s must be %s", what,
                             type == YAML_MAPPING_NODE ? "keys and values, such as {key: value}"
                                                       : "a list, such as [a, b]");
    if (type == YAML_MAPPING_NODE && rfx_yaml_count(node) > RFX_MAX_YAML_KEYS)
        return rfx_yaml_fail(yaml, node, "%s has over %d keys", what, RFX_MAX_YAML_KEYS);
    for (size_t i = 0; type == YAML_MAPPING_NODE && i < rfx_yaml_count(node); i++) {
        const yaml_node_t *key = rfx_yaml_key(yaml, node, i);
        if (!rfx_yaml_text(key)[0])
            return rfx_yaml_fail(yaml, key, "a key must be a word");
        if (rfx_yaml_find(yaml, node, rfx_yaml_text(key)) < i)
            return rfx_yaml_fail(yaml, key, "'%s' is given twice", rfx_yaml_text(key));
    }
    return true;
}

bool rfx_yaml_is_comma_split(const rfx_yaml *yaml, const yaml_node_t *mapping, size_t index)
{
    const yaml_node_t *value = rfx_yaml_item(yaml, mapping, index);
    const char *key = rfx_yaml_text(rfx_yaml_key(yaml, mapping, index));
    return mapping->data.mapping.style == YAML_FLOW_MAPPING_STYLE &&
           isdigit((unsigned char)key[key[0] == '-']) && !strchr(key, ':') &&
           value->type == YAML_SCALAR_NODE && !rfx_yaml_text(value)[0];
}

const char *rfx_yaml_value(const rfx_yaml *yaml, const yaml_node_t *node, const rfx_param *param,
                           rfx_param_text *joined)
{
    size_t used = 0;
    joined->chars[0] = '\0';
    for (size_t i = 0; i < rfx_yaml_count(node) && used < sizeof joined->chars; i++)
        used += (size_t)snprintf(joined->chars + used, sizeof joined->chars - used, "%s%s",
                                 i ? "," : "", rfx_yaml_text(rfx_yaml_item(yaml, node, i)));
    const char *text = node->type == YAML_SCALAR_NODE ? rfx_yaml_text(node) : joined->chars;
    if (node->type == YAML_MAPPING_NODE ||
        (node->type == YAML_SEQUENCE_NODE && !rfx_param_is_tuple(param)))
        rfx_error_set(yaml->error, "%s takes %s%s", param->name,
                      rfx_param_is_tuple(param) ? "a list, such as [a, b]" : "a single value",
                      node->type == YAML_MAPPING_NODE && !rfx_param_is_animatable(param)
                          ? ", and no keyframes"
                          : "");
    else if (used >= sizeof joined->chars)
        rfx_error_set(yaml->error, "%s is over the limit of %zu characters", param->name,
                      sizeof joined->chars - 1);
    else if (!text[0])
        rfx_error_set(yaml->error, "%s has no value%s", param->name,
                      param->type == RFX_TYPE_COLOR || param->type == RFX_TYPE_PALETTE
                          ? "; an unquoted # starts a comment, so write '#204080'"
                          : "");
    else if (yaml->defers_times ||
             (text = rfx_param_resolve_time(param, text, yaml->time_base, joined, yaml->error)))
        return text;
    rfx_yaml_prefix_error(yaml, node);
    return NULL;
}

bool rfx_yaml_store(const rfx_yaml *yaml, const yaml_node_t *node, const rfx_param *param,
                    void *values)
{
    rfx_param_text joined;
    const char *text = rfx_yaml_value(yaml, node, param, &joined);
    return text &&
           (((text = rfx_param_resolve_time(param, text, yaml->time_base, &joined, yaml->error)) &&
             rfx_param_store(param, text, values, yaml->error)) ||
            rfx_yaml_prefix_error(yaml, node));
}

static size_t find_key(const rfx_key_set *keys, const char *name)
{
    size_t i = 0;
    while (i < keys->count && strcasecmp(keys->names[i], name) != 0)
        i++;
    return i;
}

bool rfx_key_set_has(const rfx_key_set *keys, const char *name)
{
    return find_key(keys, name) < keys->count;
}

void rfx_key_set_add_names(rfx_key_set *keys, const char *const *names, rfx_key_use use)
{
    for (; names && *names && keys->count < RFX_COUNT(keys->names); names++) {
        keys->names[keys->count] = *names;
        keys->uses[keys->count++] = use;
    }
}

void rfx_key_set_add_tables(rfx_key_set *keys, const rfx_param *const *tables, rfx_key_use use)
{
    for (; *tables; tables++)
        for (const rfx_param *param = *tables; param->name; param++)
            rfx_key_set_add_names(keys, RFX_CHOICES(param->name), use);
}

static void suggest_keys(const rfx_key_set *keys, const char *typed, rfx_error *error)
{
    const char *listed[RFX_COUNT(keys->names) + 1] = {NULL};
    for (size_t i = 0, count = 0; i < keys->count; i++)
        if (keys->uses[i] == RFX_KEY_LISTED && find_key(keys, keys->names[i]) == i)
            listed[count++] = keys->names[i];
    rfx_error_suggest(error, typed, listed);
}

bool rfx_yaml_check_key_set(const rfx_yaml *yaml, const yaml_node_t *mapping, const char *what,
                            const rfx_key_set *keys)
{
    if (!rfx_yaml_expect(yaml, mapping, YAML_MAPPING_NODE, what))
        return false;
    for (size_t i = 0; i < rfx_yaml_count(mapping); i++) {
        const yaml_node_t *key = rfx_yaml_key(yaml, mapping, i);
        const size_t match = find_key(keys, rfx_yaml_text(key));
        if (match < keys->count && (keys->uses[match] != RFX_KEY_IF_NULL ||
                                    rfx_yaml_is_null(rfx_yaml_item(yaml, mapping, i))))
            continue;
        rfx_error_set(yaml->error, "%s has no key '%s'", what, rfx_yaml_text(key));
        if (rfx_yaml_is_comma_split(yaml, mapping, i))
            rfx_error_append(yaml->error, "; " RFX_COMMA_ADVICE);
        else if (strchr(rfx_yaml_text(key), ':'))
            rfx_error_append(yaml->error, "; put a space after the colon");
        else
            suggest_keys(keys, rfx_yaml_text(key), yaml->error);
        return rfx_yaml_prefix_error(yaml, key);
    }
    return true;
}

bool rfx_yaml_check_keys(const rfx_yaml *yaml, const yaml_node_t *mapping, const char *what,
                         const rfx_param *const *tables, const char *const *others)
{
    rfx_key_set keys = {0};
    rfx_key_set_add_names(&keys, others, RFX_KEY_LISTED);
    rfx_key_set_add_tables(&keys, tables, RFX_KEY_LISTED);
    return rfx_yaml_check_key_set(yaml, mapping, what, &keys);
}

bool rfx_yaml_store_all(const rfx_yaml *yaml, const yaml_node_t *mapping,
                        const rfx_param *const *tables, void *values)
{
    for (; *tables; tables++) {
        if (!rfx_params_init(*tables, values, yaml->error))
            return false;
        for (const rfx_param *param = *tables; param->name; param++) {
            const yaml_node_t *node = rfx_yaml_get(yaml, mapping, param->name);
            if (node && !rfx_yaml_store(yaml, node, param, values))
                return false;
        }
    }
    return true;
}

bool rfx_yaml_read(const rfx_yaml *yaml, const yaml_node_t *mapping, const char *what,
                   const rfx_param *const *tables, const char *const *others, void *values)
{
    return rfx_yaml_check_keys(yaml, mapping, what, tables, others) &&
           rfx_yaml_store_all(yaml, mapping, tables, values);
}
