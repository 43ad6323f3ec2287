/* Nodes go by their numbers here, since adding one moves them all. */
#include "param/yaml_vars.h"

#include "param/yaml_builder.h"
#include "param/yaml_override.h"
#include "param/yaml_var_table.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MAX_DEPTH = 256 };

/* What a node becomes. */
typedef struct filled {
    rfx_yaml_subtree tree;     /* whose node is 0 until it is known */
    const rfx_var *overridden; /* the variable whose override is the node's whole text, or NULL */
    bool is_in_progress;
    bool is_set; /* it is the value of a key `set`, which holds another film's variables */
} filled;

typedef struct expander {
    rfx_yaml *yaml;
    rfx_yaml_builder builder;
    rfx_var_table vars;
    filled *results; /* by number, for the nodes that the document came with */
    int depth;
} expander;

static const char *text_of(const expander *state, int number)
{
    return rfx_yaml_text(rfx_yaml_node(state->yaml, number));
}

#define fail_at(state, number, ...) \
    rfx_yaml_fail((state)->yaml, rfx_yaml_node((state)->yaml, number), __VA_ARGS__)

/* `reference` starts with "${", in the node `user`. */
static const rfx_var *find_var(expander *state, const char *reference, int user)
{
    const size_t length = strcspn(reference, "}");
    const rfx_var *found = NULL;
    if (!reference[length])
        rfx_error_set(state->yaml->error, "a ${ has no }; write $${ for the text itself");
    else
        found = rfx_var_table_use(&state->vars, reference + 2, length - 2);
    if (found && !state->results[found->value.node].is_in_progress)
        return found;
    if (found)
        rfx_error_set(state->yaml->error, "the variable %.200s is made from itself", found->name);
    rfx_yaml_prefix_error(state->yaml, rfx_yaml_node(state->yaml, user));
    return NULL;
}

/* Reads an override as a list or a mapping, where it may be one. `key` is what it is the value of,
 * or NULL if that is an item of a list or another film's variable. */
static bool shape_override(expander *state, const char *key, filled *value)
{
    const rfx_var *given = value->overridden;
    if (!given)
        return true;
    const char *text = given->override;
    const int place = value->tree.node;
    const bool is_expected = given->shape != YAML_SCALAR_NODE || rfx_override_is_tagged(text);
    if (!rfx_override_is_tagged(text) && text[0] != '[' && text[0] != '{')
        return given->shape != YAML_SEQUENCE_NODE || strchr(text, '=') ||
               rfx_yaml_builder_add_split(&state->builder, text, place, &value->tree);
    /* A title may well be [START]. */
    bool takes_text = !key;
    for (const char *const *name =
             RFX_CHOICES("text", "name", "tag", "chars", "input", "film", "output", "check");
         !takes_text && *name; name++)
        takes_text = strcasecmp(key, *name) == 0;
    if (takes_text && !is_expected)
        return true;
    rfx_yaml parsed;
    const rfx_text name = rfx_text_format("the value of --set %s", given->name);
    if (!rfx_yaml_load(&parsed, (const uint8_t *)text, strlen(text), name.chars,
                       state->yaml->error))
        return !is_expected ||
               rfx_yaml_prefix_error(state->yaml, rfx_yaml_node(state->yaml, place));
    const bool imported = rfx_yaml_builder_add_weight(
                              &state->builder, strlen(text) / RFX_YAML_BYTES_PER_NODE, place) &&
                          rfx_yaml_builder_add_copy(&state->builder, &parsed,
                                                    rfx_yaml_root(&parsed), place, &value->tree);
    rfx_yaml_free(&parsed);
    return imported;
}

// NOLINTBEGIN(misc-no-recursion): no deeper than MAX_DEPTH
static bool fill(expander *state, int number, filled *result);

/* The value of a variable that is the whole of the node `user`. */
static bool fill_whole(expander *state, int user, filled *result)
{
    const rfx_var *found = find_var(state, text_of(state, user), user);
    if (!found || (found->value.node && !fill(state, found->value.node, result)))
        return false;
    if (found->value.node &&
        rfx_yaml_node(state->yaml, result->tree.node)->type != YAML_SCALAR_NODE)
        return true;
    const rfx_var *overridden = found->override     ? found
                                : found->value.node ? result->overridden
                                                    : NULL;
    const char *text = found->value.node ? text_of(state, result->tree.node) : found->value.text;
    const bool added =
        rfx_yaml_builder_add_text(&state->builder, text, strlen(text), user, &result->tree);
    result->overridden = overridden;
    return added;
}

/* The text of a variable that is a part of the node `user`. */
static const char *fill_part(expander *state, const char *reference, int user)
{
    const rfx_var *found = find_var(state, reference, user);
    filled value = {.overridden = found && found->override ? found : NULL};
    if (!found || (found->value.node && !fill(state, found->value.node, &value)))
        return NULL;
    if ((value.tree.node &&
         rfx_yaml_node(state->yaml, value.tree.node)->type != YAML_SCALAR_NODE) ||
        (value.overridden && rfx_override_is_tagged(value.overridden->override))) {
        (void)fail_at(
            state, user,
            "the variable %.200s holds a list or a mapping, so it must be the whole value",
            found->name);
        return NULL;
    }
    return value.tree.node ? text_of(state, value.tree.node) : found->value.text;
}

static bool fill_text(expander *state, int number, filled *result)
{
    RFX_LIST(char) text = {0};
    bool going = true;
    for (const char *at = text_of(state, number); going && *at;) {
        const bool is_reference = strncmp(at, "${", 2) == 0, is_escape = strncmp(at, "$${", 3) == 0;
        const char *piece = is_reference ? fill_part(state, at, number) : at + is_escape;
        const size_t length = !piece ? 0 : is_reference ? strlen(piece) : 1u + is_escape;
        going = piece &&
                rfx_yaml_builder_check_weight(
                    &state->builder, (text.count + length) / RFX_YAML_BYTES_PER_NODE, number) &&
                (RFX_RESERVE(text, length + 1) || rfx_out_of_memory(state->yaml->error));
        if (going) {
            memcpy(text.items + text.count, piece, length);
            text.items[text.count += length] = '\0';
            at = is_reference ? strchr(at, '}') + 1 : piece + length;
        }
    }
    going = going && rfx_yaml_builder_add_text(&state->builder, text.items, text.count, number,
                                               &result->tree);
    free(text.items);
    return going;
}

static bool fill_scalar(expander *state, int number, filled *result)
{
    const char *text = text_of(state, number), *reference = strstr(text, "${");
    if (!reference)
        return true;
    const char *end = strchr(text, '}');
    return (reference == text && end && !end[1] ? fill_whole : fill_text)(state, number, result);
}

/* A variable that holds a list adds its items to the list round it. */
static bool fill_list(expander *state, int number, filled *result)
{
    RFX_LIST(int) items = {0};
    bool going = true;
    for (size_t i = 0; going && i < rfx_yaml_count(rfx_yaml_node(state->yaml, number)); i++) {
        const int written = rfx_yaml_node(state->yaml, number)->data.sequence.items.start[i];
        filled item;
        if (!(going = fill(state, written, &item) && shape_override(state, NULL, &item) &&
                      rfx_yaml_count_child(state->yaml, &result->tree, item.tree)))
            break;
        const yaml_node_t *node = rfx_yaml_node(state->yaml, item.tree.node);
        const bool is_spliced = item.tree.node != written && node->type == YAML_SEQUENCE_NODE;
        const size_t count = is_spliced ? rfx_yaml_count(node) : 1;
        going = rfx_yaml_builder_add_weight(&state->builder, is_spliced ? count : 0, written);
        RFX_EACH (each, is_spliced ? node->data.sequence.items.start : &item.tree.node, count)
            going = going && (RFX_APPEND(items, *each) || rfx_out_of_memory(state->yaml->error));
    }
    yaml_node_t *list = rfx_yaml_node(state->yaml, number);
    list->data.sequence.items.top = list->data.sequence.items.start;
    RFX_EACH (item, items.items, items.count)
        going = going && rfx_yaml_append(state->yaml, number, 0, *item);
    free(items.items);
    return going;
}

static bool fill_mapping(expander *state, int number, filled *result)
{
    const bool is_set = state->results[number].is_set;
    yaml_node_pair_t *pairs = rfx_yaml_node(state->yaml, number)->data.mapping.pairs.start;
    const size_t count = rfx_yaml_count(rfx_yaml_node(state->yaml, number));
    RFX_EACH (pair, pairs, count) {
        const char *key = text_of(state, pair->key);
        /* A variable is filled in only if it is used. */
        if (number == 1 && (strcasecmp(key, "vars") == 0 || strcasecmp(key, "variants") == 0))
            continue;
        state->results[pair->value].is_set = strcasecmp(key, "set") == 0;
        filled value;
        if (!fill(state, pair->value, &value) ||
            !shape_override(state, is_set ? NULL : key, &value) ||
            !rfx_yaml_count_child(state->yaml, &result->tree, value.tree))
            return false;
        pair->value = value.tree.node;
    }
    return true;
}

static bool fill(expander *state, int number, filled *result)
{
    filled *known = &state->results[number];
    *result = known->tree.node ? *known : (filled){.tree = {number, .weight = 1}};
    if (known->tree.node)
        return true;
    if (known->is_in_progress)
        return fail_at(state, number, "a variable here is made from itself");
    if (state->depth == MAX_DEPTH)
        return fail_at(state, number, "variables nest over %d deep", MAX_DEPTH);
    known->is_in_progress = true;
    state->depth++;
    const yaml_node_type_t type = rfx_yaml_node(state->yaml, number)->type;
    const bool done = type == YAML_SCALAR_NODE     ? fill_scalar(state, number, result)
                      : type == YAML_SEQUENCE_NODE ? fill_list(state, number, result)
                                                   : fill_mapping(state, number, result);
    state->depth--;
    *known = *result;
    return done;
}
// NOLINTEND(misc-no-recursion)

/* With no variants to refer to, a variable's text is taken as it is written. */
static void keep_declared_texts(expander *state)
{
    RFX_EACH (var, state->vars.vars.items, state->vars.vars.count) {
        const int number = (*var)->declared;
        if (number && rfx_yaml_node(state->yaml, number)->type == YAML_SCALAR_NODE)
            state->results[number].tree = (rfx_yaml_subtree){number, .weight = 1};
    }
}

bool rfx_yaml_expand_vars(rfx_yaml *yaml, const rfx_var_source *source,
                          const rfx_strings *overrides)
{
    const int node_count = (int)(yaml->document.nodes.top - yaml->document.nodes.start);
    expander state = {.yaml = yaml, .builder.yaml = yaml};
    bool expanded =
        rfx_var_table_init(&state.vars, yaml, source, overrides) &&
        (state.results = rfx_alloc((size_t)node_count + 1, sizeof *state.results, yaml->error));
    if (expanded && !source)
        keep_declared_texts(&state);
    expanded = expanded && fill(&state, 1, &(filled){0}) &&
               rfx_var_table_refuse_unused(&state.vars, node_count);
    free(state.results);
    rfx_var_table_free(&state.vars);
    return expanded;
}
