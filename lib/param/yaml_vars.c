#include "param/yaml_vars.h"

#include "base/list.h"

#include <stdlib.h>
#include <string.h>

enum { LONGEST_VALUE = 4096, MOST_VARS = 1024 };

typedef struct var {
    char *name;
    const char *value; /* NULL if it is declared with none */
    bool known;        /* declared or used by the document */
} var;

typedef struct expander {
    rfx_yaml *yaml;
    RFX_LIST(var) vars;
    bool *literal; /* by node: true for keys and variables' values, which are not expanded */
} expander;

static var *find(const expander *state, const char *name, size_t length)
{
    RFX_EACH (each, state->vars.items, state->vars.count)
        if (strncmp(each->name, name, length) == 0 && !each->name[length])
            return each;
    return NULL;
}

static bool define(expander *state, const char *name, size_t length, const char *value, bool known)
{
    rfx_error *error = state->yaml->error;
    var *earlier = find(state, name, length);
    if (earlier) {
        earlier->value = value;
        return true;
    }
    if (state->vars.count == MOST_VARS)
        return rfx_fail(error, "%s: there are over %d variables", state->yaml->name, MOST_VARS);
    if (!RFX_RESERVE(state->vars, 1))
        return rfx_out_of_memory(error);
    char *copy = rfx_asprintf(error, "%.*s", (int)length, name);
    state->vars.items[state->vars.count++] = (var){copy, value, known};
    return copy != NULL;
}

static size_t number_of(const expander *state, const yaml_node_t *node)
{
    return (size_t)(node - state->yaml->document.nodes.start);
}

static bool declare(expander *state)
{
    const rfx_yaml *yaml = state->yaml;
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
        state->literal[number_of(state, value)] = true;
        if (!define(state, name, strlen(name), text[0] && !rfx_yaml_is_null(value) ? text : NULL,
                    true))
            return false;
    }
    return true;
}

static bool override(expander *state, const rfx_strings *overrides, bool known)
{
    for (size_t i = 0; i < overrides->count; i++) {
        const char *pair = overrides->items[i], *equals = strchr(pair, '=');
        if (!equals || equals == pair)
            return rfx_fail(state->yaml->error, "--set: '%s' is not NAME=VALUE", pair);
        if (!define(state, pair, (size_t)(equals - pair), equals + 1, known))
            return false;
    }
    return true;
}

static void suggest_vars(const expander *state, const char *typed)
{
    const char *names[MOST_VARS + 1] = {NULL};
    size_t count = 0;
    for (size_t i = 0; i < state->vars.count; i++)
        if (state->vars.items[i].known)
            names[count++] = state->vars.items[i].name;
    if (count)
        rfx_error_suggest(state->yaml->error, typed, names);
}

/* `reference` follows a "${". */
static const char *value_for(const expander *state, const char *reference)
{
    rfx_error *error = state->yaml->error;
    const size_t length = strcspn(reference, "}");
    var *found = find(state, reference, length);
    const rfx_text name = rfx_text_format("%.*s", (int)length, reference);
    if (!reference[length]) {
        rfx_error_set(error, "a ${ has no }; write $${ for the text itself");
    } else if (!found) {
        rfx_error_set(error, "'%.200s' is not in vars, nor given by --set", name.chars);
        suggest_vars(state, name.chars);
    } else if (!found->value) {
        rfx_error_set(error,
                      "the variable %s has no value; give it one with --set, and quote a #colour",
                      found->name);
    } else {
        found->known = true;
        return found->value;
    }
    return NULL;
}

static bool expand_node(const expander *state, yaml_node_t *node)
{
    char expanded[LONGEST_VALUE];
    size_t used = 0;
    for (const char *at = rfx_yaml_text(node); *at;) {
        const bool is_reference = strncmp(at, "${", 2) == 0, is_escape = strncmp(at, "$${", 3) == 0;
        const char *piece = is_reference ? value_for(state, at + 2) : at + is_escape;
        if (!piece)
            return rfx_yaml_prefix_error(state->yaml, node);
        const size_t length = is_reference ? strlen(piece) : 1u + is_escape;
        if (length >= sizeof expanded - used)
            return rfx_yaml_fail(state->yaml, node, "this is over %d bytes long", LONGEST_VALUE);
        memcpy(expanded + used, piece, length);
        used += length;
        at = is_reference ? strchr(at, '}') + 1 : piece + length;
    }
    /* A variable's value is text, even if it spells null. */
    node->data.scalar.style = YAML_DOUBLE_QUOTED_SCALAR_STYLE;
    return rfx_yaml_set_text(state->yaml, node, expanded, used);
}

static bool expand_nodes(expander *state)
{
    yaml_node_t *const first = state->yaml->document.nodes.start;
    const yaml_node_t *const end = state->yaml->document.nodes.top;
    for (const yaml_node_t *node = first; node < end; node++)
        for (size_t i = 0; node->type == YAML_MAPPING_NODE && i < rfx_yaml_count(node); i++)
            state->literal[number_of(state, rfx_yaml_key(state->yaml, node, i))] = true;
    for (yaml_node_t *node = first; node < end; node++)
        if (!state->literal[number_of(state, node)] && strstr(rfx_yaml_text(node), "${") &&
            !expand_node(state, node))
            return false;
    return true;
}

static bool refuse_unused(const expander *state)
{
    RFX_EACH (unused, state->vars.items, state->vars.count) {
        if (unused->known)
            continue;
        rfx_error_set(state->yaml->error, "--set: %s has no variable '%s'", state->yaml->name,
                      unused->name);
        suggest_vars(state, unused->name);
        return false;
    }
    return true;
}

bool rfx_yaml_expand_vars(rfx_yaml *yaml, const rfx_strings *chosen, const rfx_strings *overrides)
{
    expander state = {.yaml = yaml};
    state.literal =
        rfx_alloc(number_of(&state, yaml->document.nodes.top), sizeof(bool), yaml->error);
    const bool expanded = state.literal && declare(&state) && override(&state, chosen, true) &&
                          override(&state, overrides, false) && expand_nodes(&state) &&
                          refuse_unused(&state);
    for (size_t i = 0; i < state.vars.count; i++)
        free(state.vars.items[i].name);
    free(state.vars.items);
    free(state.literal);
    return expanded;
}
