/* Parses a YAML document, limits its size and resolves its merge keys. */
#include "param/yaml.h"
#include "param/yaml_source.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_DEPTH = 64, MAX_FILE_SIZE = 16 << 20, MOST_NODES = 1 << 23 };
#define NO_BREAK_SPACE "\u00a0"
#define MERGE_KEY "<<"

static bool fail_parse(const yaml_parser_t *parser, const rfx_utf8_file *source, const char *name,
                       rfx_error *error)
{
    if (parser->error != YAML_READER_ERROR)
        return rfx_fail(error, "%s:%zu:%zu: %s", name, parser->problem_mark.line + 1,
                        parser->problem_mark.column + 1,
                        parser->problem ? parser->problem : "out of memory");
    /* The reader runs ahead of the parser, and knows only an offset. */
    rfx_error_set(error, "%s (U+%04X)", parser->problem, (unsigned)parser->problem_value);
    return rfx_utf8_file_prefix_error(source, parser->problem_offset, name, error);
}

/* libyaml takes quadratic time on deep nesting, and silently ignores a second document. */
static bool check_shape(yaml_parser_t *parser, const rfx_utf8_file *source, const char *name,
                        rfx_error *error)
{
    for (int depth = 0, documents = 0;;) {
        yaml_event_t event;
        if (!yaml_parser_parse(parser, &event))
            return fail_parse(parser, source, name, error);
        const yaml_event_type_t type = event.type;
        const yaml_mark_t mark = event.start_mark;
        yaml_event_delete(&event);
        depth += (type == YAML_SEQUENCE_START_EVENT || type == YAML_MAPPING_START_EVENT) -
                 (type == YAML_SEQUENCE_END_EVENT || type == YAML_MAPPING_END_EVENT);
        documents += type == YAML_DOCUMENT_START_EVENT;
        if (depth > MAX_DEPTH || documents > 1)
            return rfx_fail(error, "%s:%zu:%zu: %s", name, mark.line + 1, mark.column + 1,
                            documents > 1 ? "a second document starts here; keep one"
                                          : "this is nested over 64 deep");
        if (type == YAML_STREAM_END_EVENT)
            return documents == 1 || rfx_fail(error, "%s:1:1: the file holds only comments", name);
    }
}

static bool fail_too_large(const rfx_yaml *yaml, const yaml_node_t *node)
{
    return rfx_yaml_fail(yaml, node, "this holds itself, or makes over %d values", MOST_NODES);
}

static bool add_missing_pairs(rfx_yaml *yaml, const yaml_node_t *mapping, const yaml_node_t *from,
                              size_t *nodes)
{
    if (from->type != YAML_MAPPING_NODE)
        return rfx_yaml_fail(yaml, from,
                             MERGE_KEY " takes keys and values, such as *name, or a list of them");
    if (!rfx_yaml_expect(yaml, from, YAML_MAPPING_NODE, "what " MERGE_KEY " takes"))
        return false;
    const int id = (int)(mapping - yaml->document.nodes.start) + 1;
    for (size_t i = 0; i < rfx_yaml_count(from); i++) {
        const size_t count = rfx_yaml_count(mapping);
        const yaml_node_pair_t pair = from->data.mapping.pairs.start[i];
        if ((*nodes += 1 + count / RFX_YAML_COMPARISONS_PER_NODE) > MOST_NODES)
            return fail_too_large(yaml, mapping);
        if (rfx_yaml_find(yaml, mapping, rfx_yaml_text(rfx_yaml_key(yaml, from, i))) == count &&
            !yaml_document_append_mapping_pair(&yaml->document, id, pair.key, pair.value))
            return rfx_out_of_memory(yaml->error);
    }
    return true;
}

/* A mapping's own keys override merged ones, and earlier merges override later ones. */
static bool merge(rfx_yaml *yaml, const yaml_node_t *mapping, size_t *nodes)
{
    const size_t count = rfx_yaml_count(mapping), index = rfx_yaml_find(yaml, mapping, MERGE_KEY);
    if (index == count)
        return true;
    const yaml_node_t *from = rfx_yaml_item(yaml, mapping, index);
    yaml_node_pair_t *pair = mapping->data.mapping.pairs.start + index;
    memmove(pair, pair + 1, (count - index - 1) * sizeof *pair);
    ((yaml_node_t *)mapping)->data.mapping.pairs.top--;
    const size_t second = rfx_yaml_find(yaml, mapping, MERGE_KEY);
    if (second < count - 1)
        return rfx_yaml_fail(yaml, rfx_yaml_key(yaml, mapping, second),
                             MERGE_KEY " is given twice; give it a list, such as [*a, *b]");
    if (from->type != YAML_SEQUENCE_NODE)
        return rfx_yaml_is_null(from) || add_missing_pairs(yaml, mapping, from, nodes);
    for (size_t i = 0; i < rfx_yaml_count(from); i++)
        if (!add_missing_pairs(yaml, mapping, rfx_yaml_item(yaml, from, i), nodes))
            return false;
    return true;
}

/* Resolves merge keys, innermost first. Aliases can make a small file huge or cyclic, so `nodes`
 * counts each visit to a node, plus the cost of comparing a mapping's keys. */
// NOLINTNEXTLINE(misc-no-recursion): no deeper than MAX_DEPTH
static bool resolve_merges(rfx_yaml *yaml, const yaml_node_t *node, int depth, size_t *nodes)
{
    const size_t count = rfx_yaml_count(node), keys = node->type == YAML_MAPPING_NODE ? count : 0;
    *nodes += 1 + RFX_MIN(keys, RFX_MAX_YAML_KEYS) * keys / RFX_YAML_COMPARISONS_PER_NODE;
    if (depth > MAX_DEPTH || *nodes > MOST_NODES)
        return fail_too_large(yaml, node);
    if (node->type == YAML_SCALAR_NODE && strlen(rfx_yaml_text(node)) != node->data.scalar.length)
        return rfx_yaml_fail(yaml, node, "this holds a zero byte; write / between folders, not \\");
    for (size_t i = 0; i < count; i++)
        if (!resolve_merges(yaml, rfx_yaml_item(yaml, node, i), depth + 1, nodes))
            return false;
    return keys == 0 || merge(yaml, node, nodes);
}

/* Detects `color: #204080`, where a value was meant and not a comment. */
static bool has_unquoted_hash(const char *line)
{
    const char *hash = line + strcspn(line, "#\r\n");
    return *hash == '#' && !strchr(" \t\r\n", hash[1]);
}

/* Some programs write null as a key with no value. Inside {}, that is more often a typo. */
static bool mark_empty_values_null(rfx_yaml *yaml, const rfx_utf8_file *source)
{
    RFX_LIST(bool) hashes = {0}; /* by line */
    bool ok = true;
    for (const char *line = source->data; ok && *line; line += rfx_line_length(line))
        ok = RFX_APPEND(hashes, has_unquoted_hash(line)) || rfx_out_of_memory(yaml->error);
    for (const yaml_node_t *node = rfx_yaml_root(yaml); node < yaml->document.nodes.top; node++) {
        if (node->type != YAML_MAPPING_NODE || node->data.mapping.style != YAML_BLOCK_MAPPING_STYLE)
            continue;
        for (size_t i = 0; ok && i < rfx_yaml_count(node); i++) {
            yaml_node_t *value = (yaml_node_t *)rfx_yaml_item(yaml, node, i);
            const size_t line = value->start_mark.line;
            if (value->type == YAML_SCALAR_NODE && value->data.scalar.length == 0 &&
                value->data.scalar.style == YAML_PLAIN_SCALAR_STYLE &&
                !(line < hashes.count && hashes.items[line]))
                ok = rfx_yaml_set_text(yaml, value, "~", 1);
        }
    }
    free(hashes.items);
    return ok;
}

static void explain_syntax(const char *text, size_t size, rfx_error *error)
{
    if (memmem(text, size, NO_BREAK_SPACE, sizeof NO_BREAK_SPACE - 1))
        rfx_error_append(error, "; the file holds a no-break space, which is no space to YAML");
    else if (strstr(error->message, "expected ','") && memmem(text, size, "${", 2))
        rfx_error_append(error, "; inside {} or [], quote a variable: \"${name}\"");
    else if (strstr(error->message, "expected ','") && memmem(text, size, ": #", 3))
        rfx_error_append(error, "; an unquoted # starts a comment, so write '#204080'");
    else if (memmem(text, size, "```", 3))
        rfx_error_append(error, "; take out the ``` lines");
    else if (strstr(error->message, "<document start>") && text[0] == '{')
        rfx_error_append(error, "; JSON Lines is not read, so make one list, as `jq -s` does");
    else if (strstr(error->message, "cannot start any token") && memchr(text, '\t', size))
        rfx_error_append(error, "; indent with spaces, not tabs");
}

static bool parse(rfx_yaml *yaml, const rfx_utf8_file *source)
{
    bool ok = true;
    for (int pass = 0; ok && pass < 2; pass++) {
        yaml_parser_t parser;
        if (!yaml_parser_initialize(&parser))
            return rfx_out_of_memory(yaml->error);
        yaml_parser_set_input_string(&parser, (const uint8_t *)source->data, source->size);
        ok = pass == 0 ? check_shape(&parser, source, yaml->name, yaml->error)
                       : yaml_parser_load(&parser, &yaml->document) ||
                             fail_parse(&parser, source, yaml->name, yaml->error);
        yaml_parser_delete(&parser);
    }
    if (!ok)
        explain_syntax(source->data, source->size, yaml->error);
    return ok;
}

bool rfx_yaml_load(rfx_yaml *yaml, const uint8_t *text, size_t size, const char *name,
                   rfx_error *error)
{
    *yaml = (rfx_yaml){.name = name, .error = error};
    if (size > MAX_FILE_SIZE)
        return rfx_fail(error, "%s: the file is over the limit of 16 MiB", name);
    rfx_utf8_file source;
    const bool parsed =
        rfx_yaml_source_init(&source, text, size, name, error) && parse(yaml, &source);
    const bool loaded = parsed && mark_empty_values_null(yaml, &source) &&
                        resolve_merges(yaml, rfx_yaml_root(yaml), 0, &(size_t){0});
    free(source.data);
    if (parsed && !loaded)
        rfx_yaml_free(yaml);
    return loaded;
}

void rfx_yaml_free(rfx_yaml *yaml)
{
    yaml_document_delete(&yaml->document);
}
