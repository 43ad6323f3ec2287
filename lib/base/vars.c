#include "base/vars.h"

#include "base/list.h"

#include <stdlib.h>
#include <string.h>

enum { LONGEST_VALUE = 4096, MOST_VARS = 1024 };

typedef struct var {
    char *name;
    const char *value; /* NULL if it is declared with none */
    bool known;        /* declared or used by the document */
} var;

typedef struct filler {
    rfx_yaml *yaml;
    RFX_LIST(var) vars;
    bool *literal; /* by node: true for keys and variables' values, which are not expanded */
} filler;

static var *find(const filler *fill, const char *name, size_t length)
{
    for (size_t i = 0; i < fill->vars.count; i++)
        if (strncmp(fill->vars.items[i].name, name, length) == 0 &&
            !fill->vars.items[i].name[length])
            return &fill->vars.items[i];
    return NULL;
}

static bool define(filler *fill, const char *name, size_t length, const char *value, bool known)
{
    rfx_error *error = fill->yaml->error;
    var *earlier = find(fill, name, length);
    if (earlier) {
        earlier->value = value;
        return true;
    }
    if (fill->vars.count == MOST_VARS)
        return rfx_fail(error, "%s: there are over %d variables", fill->yaml->name, MOST_VARS);
    if (!RFX_RESERVE(fill->vars, 1))
        return rfx_out_of_memory(error);
    char *copy = rfx_print(error, "%.*s", (int)length, name);
    fill->vars.items[fill->vars.count++] = (var){copy, value, known};
    return copy != NULL;
}

static size_t number_of(const filler *fill, const yaml_node_t *node)
{
    return (size_t)(node - fill->yaml->document.nodes.start);
}

static bool declare(filler *fill)
{
    const rfx_yaml *yaml = fill->yaml;
    const yaml_node_t *vars = rfx_yaml_get(yaml, rfx_yaml_root(yaml), "vars");
    if (vars && !rfx_yaml_expect(yaml, vars, YAML_MAPPING_NODE, "vars"))
        return false;
    for (size_t i = 0; i < rfx_yaml_count(vars); i++) {
        const yaml_node_t *value = rfx_yaml_item(yaml, vars, i);
        const char *name = rfx_yaml_text(rfx_yaml_key(yaml, vars, i)), *text = rfx_yaml_text(value);
        if (value->type != YAML_SCALAR_NODE)
            return rfx_yaml_fail(yaml, value, "the variable %s takes a single value", name);
        if (rfx_yaml_is_comma_split(yaml, vars, i))
            return rfx_yaml_fail(yaml, value, "vars: " RFX_COMMA_ADVICE);
        fill->literal[number_of(fill, value)] = true;
        if (!define(fill, name, strlen(name), text[0] && !rfx_yaml_is_null(value) ? text : NULL,
                    true))
            return false;
    }
    return true;
}

static bool override(filler *fill, const rfx_texts *overrides)
{
    for (size_t i = 0; i < overrides->count; i++) {
        const char *pair = overrides->items[i], *equals = strchr(pair, '=');
        if (!equals || equals == pair)
            return rfx_fail(fill->yaml->error, "--set: '%s' is not NAME=VALUE", pair);
        if (!define(fill, pair, (size_t)(equals - pair), equals + 1, false))
            return false;
    }
    return true;
}

static void offer_vars(const filler *fill, const char *typed)
{
    const char *names[MOST_VARS + 1] = {NULL};
    size_t count = 0;
    for (size_t i = 0; i < fill->vars.count; i++)
        if (fill->vars.items[i].known)
            names[count++] = fill->vars.items[i].name;
    if (count)
        rfx_offer_names(fill->yaml->error, typed, names);
}

/* `reference` follows a "${". */
static const char *value_for(const filler *fill, const char *reference)
{
    rfx_error *error = fill->yaml->error, name;
    const size_t length = strcspn(reference, "}");
    var *found = find(fill, reference, length);
    rfx_set_error(&name, "%.*s", (int)length, reference);
    if (!reference[length]) {
        rfx_set_error(error, "a ${ has no }; write $${ for the text itself");
    } else if (!found) {
        rfx_set_error(error, "'%.200s' is not in vars, nor given by --set", name.message);
        offer_vars(fill, name.message);
    } else if (!found->value) {
        rfx_set_error(error,
                      "the variable %s has no value; give it one with --set, and quote a #colour",
                      found->name);
    } else {
        found->known = true;
        return found->value;
    }
    return NULL;
}

static bool fill_node(const filler *fill, yaml_node_t *node)
{
    char filled[LONGEST_VALUE];
    size_t used = 0;
    for (const char *at = rfx_yaml_text(node); *at;) {
        const bool is_reference = strncmp(at, "${", 2) == 0, is_escape = strncmp(at, "$${", 3) == 0;
        const char *piece = is_reference ? value_for(fill, at + 2) : at + is_escape;
        if (!piece)
            return rfx_yaml_blame(fill->yaml, node);
        const size_t length = is_reference ? strlen(piece) : 1u + is_escape;
        if (length >= sizeof filled - used)
            return rfx_yaml_fail(fill->yaml, node, "this is over %d bytes long", LONGEST_VALUE);
        memcpy(filled + used, piece, length);
        used += length;
        at = is_reference ? strchr(at, '}') + 1 : piece + length;
    }
    /* A variable's value is text, even if it spells null. */
    node->data.scalar.style = YAML_DOUBLE_QUOTED_SCALAR_STYLE;
    return rfx_yaml_set_text(fill->yaml, node, filled, used);
}

static bool fill_nodes(filler *fill)
{
    yaml_node_t *const first = fill->yaml->document.nodes.start;
    const yaml_node_t *const end = fill->yaml->document.nodes.top;
    for (const yaml_node_t *node = first; node < end; node++)
        for (size_t i = 0; node->type == YAML_MAPPING_NODE && i < rfx_yaml_count(node); i++)
            fill->literal[number_of(fill, rfx_yaml_key(fill->yaml, node, i))] = true;
    for (yaml_node_t *node = first; node < end; node++)
        if (!fill->literal[number_of(fill, node)] && strstr(rfx_yaml_text(node), "${") &&
            !fill_node(fill, node))
            return false;
    return true;
}

static bool refuse_unused(const filler *fill)
{
    for (size_t i = 0; i < fill->vars.count; i++) {
        const var *unused = &fill->vars.items[i];
        if (unused->known)
            continue;
        rfx_set_error(fill->yaml->error, "--set: %s has no variable '%s'", fill->yaml->name,
                      unused->name);
        offer_vars(fill, unused->name);
        return false;
    }
    return true;
}

bool rfx_fill_in_vars(rfx_yaml *yaml, const rfx_texts *overrides)
{
    filler fill = {.yaml = yaml};
    fill.literal = rfx_alloc(number_of(&fill, yaml->document.nodes.top), sizeof(bool), yaml->error);
    const bool filled = fill.literal && declare(&fill) && override(&fill, overrides) &&
                        fill_nodes(&fill) && refuse_unused(&fill);
    for (size_t i = 0; i < fill.vars.count; i++)
        free(fill.vars.items[i].name);
    free(fill.vars.items);
    free(fill.literal);
    return filled;
}
