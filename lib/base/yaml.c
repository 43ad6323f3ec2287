#include "base/yaml.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

enum { DEEPEST = 64, LARGEST = 16 << 20, MOST_KEYS = 1024, MOST_NODES = 1 << 23 };
#define NO_BREAK_SPACE "\u00a0"

static bool report(const yaml_parser_t *parser, const char *name, rfx_error *error)
{
    return rfx_fail(error, "%s:%zu:%zu: %s", name, parser->problem_mark.line + 1,
                    parser->problem_mark.column + 1,
                    parser->problem ? parser->problem : "out of memory");
}

/* libyaml takes quadratic time over deep nesting, and would pass over a second document. */
static bool check_shape(yaml_parser_t *parser, const char *name, rfx_error *error)
{
    for (int depth = 0, documents = 0;;) {
        yaml_event_t event;
        if (!yaml_parser_parse(parser, &event))
            return report(parser, name, error);
        const yaml_event_type_t type = event.type;
        const yaml_mark_t mark = event.start_mark;
        yaml_event_delete(&event);
        depth += (type == YAML_SEQUENCE_START_EVENT || type == YAML_MAPPING_START_EVENT) -
                 (type == YAML_SEQUENCE_END_EVENT || type == YAML_MAPPING_END_EVENT);
        documents += type == YAML_DOCUMENT_START_EVENT;
        if (depth > DEEPEST || documents > 1)
            return rfx_fail(error, "%s:%zu:%zu: %s", name, mark.line + 1, mark.column + 1,
                            documents > 1 ? "a second document starts here; keep one"
                                          : "this is nested over 64 deep");
        if (type == YAML_STREAM_END_EVENT)
            return documents == 1 || rfx_fail(error, "%s:1:1: the file holds only comments", name);
    }
}

/* Aliases let a small file stand for a huge or endless one. A node counts for each use, and a
 * mapping also for comparing its keys. */
// NOLINTNEXTLINE(misc-no-recursion): no deeper than DEEPEST
static bool check_unfolded(const rfx_yaml *yaml, const yaml_node_t *node, int depth, size_t *nodes)
{
    const size_t count = rfx_yaml_count(node), keys = node->type == YAML_MAPPING_NODE ? count : 0;
    *nodes += 1 + RFX_MIN(keys, MOST_KEYS) * keys / 128;
    if (depth > DEEPEST || *nodes > MOST_NODES)
        return rfx_yaml_fail(yaml, node, "this holds itself, or makes over %d values", MOST_NODES);
    if (node->type == YAML_SCALAR_NODE && strlen(rfx_yaml_text(node)) != node->data.scalar.length)
        return rfx_yaml_fail(yaml, node, "this holds a zero byte; write / between folders, not \\");
    for (size_t i = 0; i < count; i++)
        if (!check_unfolded(yaml, rfx_yaml_item(yaml, node, i), depth + 1, nodes))
            return false;
    return true;
}

static void explain_syntax(const uint8_t *text, size_t size, rfx_error *error)
{
    if (memmem(text, size, NO_BREAK_SPACE, sizeof NO_BREAK_SPACE - 1))
        rfx_extend_error(error, "; the file holds a no-break space, which is no space to YAML");
    else if (strstr(error->message, "expected ','") && memmem(text, size, "${", 2))
        rfx_extend_error(error, "; inside {} or [], quote a variable: \"${name}\"");
    else if (strstr(error->message, "expected ','") && memmem(text, size, ": #", 3))
        rfx_extend_error(error, "; an unquoted # starts a comment, so write '#204080'");
    else if (memmem(text, size, "```", 3))
        rfx_extend_error(error, "; take out the ``` lines");
    else if (strstr(error->message, "cannot start any token") && memchr(text, '\t', size))
        rfx_extend_error(error, "; indent with spaces, not tabs");
}

bool rfx_yaml_load(rfx_yaml *yaml, const uint8_t *text, size_t size, const char *name,
                   rfx_error *error)
{
    *yaml = (rfx_yaml){.name = name, .error = error};
    bool going =
        size <= LARGEST || rfx_fail(error, "%s: the file is over the limit of 16 MiB", name);
    for (int pass = 0; going && pass < 2; pass++) {
        yaml_parser_t parser;
        if (!yaml_parser_initialize(&parser))
            return rfx_out_of_memory(error);
        yaml_parser_set_input_string(&parser, text, size);
        going = pass == 0
                    ? check_shape(&parser, name, error)
                    : yaml_parser_load(&parser, &yaml->document) || report(&parser, name, error);
        yaml_parser_delete(&parser);
    }
    if (!going) {
        explain_syntax(text, size, error);
        return false;
    }
    if (check_unfolded(yaml, rfx_yaml_root(yaml), 0, &(size_t){0}))
        return true;
    rfx_yaml_free(yaml);
    return false;
}

void rfx_yaml_free(rfx_yaml *yaml)
{
    yaml_document_delete(&yaml->document);
}

static const yaml_node_t *node_at(const rfx_yaml *yaml, int number)
{
    return yaml->document.nodes.start + number - 1;
}

const yaml_node_t *rfx_yaml_root(const rfx_yaml *yaml)
{
    return node_at(yaml, 1);
}

rfx_error rfx_yaml_place(const rfx_yaml *yaml, const yaml_node_t *node)
{
    rfx_error place;
    rfx_set_error(&place, "%s:%zu:%zu", yaml->name, node->start_mark.line + 1,
                  node->start_mark.column + 1);
    return place;
}

bool rfx_yaml_blame(const rfx_yaml *yaml, const yaml_node_t *node)
{
    return rfx_blame(yaml->error, rfx_yaml_place(yaml, node).message);
}

const char *rfx_yaml_text(const yaml_node_t *node)
{
    return node->type == YAML_SCALAR_NODE ? (const char *)node->data.scalar.value : "";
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
    return node_at(yaml, node->type == YAML_MAPPING_NODE
                             ? node->data.mapping.pairs.start[index].value
                             : node->data.sequence.items.start[index]);
}

const yaml_node_t *rfx_yaml_key(const rfx_yaml *yaml, const yaml_node_t *mapping, size_t index)
{
    return node_at(yaml, mapping->data.mapping.pairs.start[index].key);
}

/* The number of the first pair with this key, or the count. */
static size_t pair_with(const rfx_yaml *yaml, const yaml_node_t *mapping, const char *key)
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
    const size_t index = pair_with(yaml, mapping, key);
    return index < rfx_yaml_count(mapping) ? rfx_yaml_item(yaml, mapping, index) : NULL;
}

bool rfx_yaml_expect(const rfx_yaml *yaml, const yaml_node_t *node, yaml_node_type_t type,
                     const char *what)
{
    if (node->type != type)
        return rfx_yaml_fail(yaml, node, "%s must be %s", what,
                             type == YAML_MAPPING_NODE ? "keys and values, such as {key: value}"
                                                       : "a list, such as [a, b]");
    if (type == YAML_MAPPING_NODE && rfx_yaml_count(node) > MOST_KEYS)
        return rfx_yaml_fail(yaml, node, "%s has over %d keys", what, MOST_KEYS);
    for (size_t i = 0; type == YAML_MAPPING_NODE && i < rfx_yaml_count(node); i++) {
        const yaml_node_t *key = rfx_yaml_key(yaml, node, i);
        if (!rfx_yaml_text(key)[0])
            return rfx_yaml_fail(yaml, key, "a key must be a word");
        if (pair_with(yaml, node, rfx_yaml_text(key)) < i)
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
                           rfx_error *joined)
{
    joined->message[0] = '\0';
    for (size_t i = 0; i < rfx_yaml_count(node); i++)
        rfx_extend_error(joined, "%s%s", i ? "," : "", rfx_yaml_text(rfx_yaml_item(yaml, node, i)));
    const char *text = node->type == YAML_SCALAR_NODE ? rfx_yaml_text(node) : joined->message;
    if (node->type == YAML_MAPPING_NODE ||
        (node->type == YAML_SEQUENCE_NODE && !rfx_is_tuple(param)))
        rfx_set_error(yaml->error, "%s takes %s", param->name,
                      rfx_is_tuple(param) ? "a list, such as [a, b]" : "a single value");
    else if (!text[0])
        rfx_set_error(yaml->error, "%s has no value%s", param->name,
                      param->type == RFX_TYPE_COLOR
                          ? "; an unquoted # starts a comment, so write '#204080'"
                          : "");
    else
        return text;
    rfx_yaml_blame(yaml, node);
    return NULL;
}

bool rfx_yaml_store(const rfx_yaml *yaml, const yaml_node_t *node, const rfx_param *param,
                    void *values)
{
    rfx_error joined;
    const char *text = rfx_yaml_value(yaml, node, param, &joined);
    return text &&
           (rfx_param_store(param, text, values, yaml->error) || rfx_yaml_blame(yaml, node));
}

bool rfx_yaml_check_keys(const rfx_yaml *yaml, const yaml_node_t *mapping, const char *what,
                         const rfx_param *const *tables, const char *const *others)
{
    if (!rfx_yaml_expect(yaml, mapping, YAML_MAPPING_NODE, what))
        return false;
    const char *known[256] = {NULL};
    size_t count = 0;
    for (; others && *others; others++)
        known[count++] = *others;
    for (; *tables; tables++)
        for (const rfx_param *param = *tables; param->name && count + 1 < RFX_COUNT(known); param++)
            known[count++] = param->name;

    for (size_t i = 0; i < rfx_yaml_count(mapping); i++) {
        const yaml_node_t *key = rfx_yaml_key(yaml, mapping, i);
        size_t match = 0;
        while (match < count && strcasecmp(known[match], rfx_yaml_text(key)) != 0)
            match++;
        if (match < count)
            continue;
        rfx_set_error(yaml->error, "%s has no key '%s'", what, rfx_yaml_text(key));
        if (rfx_yaml_is_comma_split(yaml, mapping, i))
            rfx_extend_error(yaml->error, "; " RFX_COMMA_ADVICE);
        else if (strchr(rfx_yaml_text(key), ':'))
            rfx_extend_error(yaml->error, "; put a space after the colon");
        else
            rfx_offer_names(yaml->error, rfx_yaml_text(key), known);
        return rfx_yaml_blame(yaml, key);
    }
    return true;
}

bool rfx_yaml_read(const rfx_yaml *yaml, const yaml_node_t *mapping, const char *what,
                   const rfx_param *const *tables, const char *const *others, void *values)
{
    if (!rfx_yaml_check_keys(yaml, mapping, what, tables, others))
        return false;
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
