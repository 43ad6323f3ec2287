/* Nodes go by their numbers here, since adding one moves them all. */
#include "param/yaml_vars.h"

#include "base/arena.h"
#include "base/hash.h"
#include "base/map.h"
#include "param/yaml_override.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MAX_HEIGHT = 64, MAX_DEPTH = 256, MOST_LISTED_NAMES = 32 };

/* A weight estimates the work of reading a value, in nodes. */
enum { MAX_WEIGHT = 1 << 24, BYTES_PER_NODE = 8, COMPARISONS_PER_NODE = 128, NEW_NODE_WEIGHT = 8 };

typedef struct var {
    const char *name;
    int declared;         /* its node under `vars`, or 0 */
    const char *override; /* or NULL */
    bool is_used;
    bool is_looked_up; /* and then: */
    rfx_var_value value;
    yaml_node_type_t shape; /* of the value that an override replaces */
} var;

/* What a node becomes. */
typedef struct filled {
    int node; /* 0 until it is known */
    int height;
    size_t weight;
    const var *overridden; /* the variable whose override is the node's whole text, or NULL */
    bool is_in_progress;
    bool is_set; /* it is the value of a key `set`, which holds another film's variables */
} filled;

typedef struct expander {
    rfx_yaml *yaml;
    const rfx_var_source *source;
    rfx_arena arena;
    rfx_map by_name;
    RFX_LIST(var *) vars;
    filled *results; /* by number, for the nodes that the document came with */
    int node_count;
    size_t added; /* the weight of all that was made */
    int depth;
} expander;

static yaml_node_t *node_at(const expander *state, int number)
{
    return yaml_document_get_node(&state->yaml->document, number);
}

static int number_of(const expander *state, const yaml_node_t *node)
{
    return (int)(node - state->yaml->document.nodes.start) + 1;
}

static const char *text_of(const expander *state, int number)
{
    return rfx_yaml_text(node_at(state, number));
}

#define fail_at(state, number, ...) \
    rfx_yaml_fail((state)->yaml, node_at(state, number), __VA_ARGS__)

static var *var_named(expander *state, const char *name, size_t length)
{
    rfx_error *error = state->yaml->error;
    const uint64_t hash = rfx_hash_bytes(0, name, length);
    var *found = rfx_map_get(&state->by_name, hash);
    char *copy;
    if (found)
        return found;
    if (!RFX_NEW(&state->arena, found, 1, error) ||
        !RFX_NEW(&state->arena, copy, length + 1, error) ||
        !rfx_map_put(&state->by_name, hash, found, error) ||
        !(RFX_APPEND(state->vars, found) || rfx_out_of_memory(error)))
        return NULL;
    found->name = memcpy(copy, name, length);
    return found;
}

bool rfx_yaml_check_vars(const rfx_yaml *yaml, const yaml_node_t *vars, const char *what)
{
    if (!rfx_yaml_expect(yaml, vars, YAML_MAPPING_NODE, what))
        return false;
    for (size_t i = 0; i < rfx_yaml_count(vars); i++)
        if (rfx_yaml_is_comma_split(yaml, vars, i))
            return rfx_yaml_fail(yaml, rfx_yaml_item(yaml, vars, i), "%s: " RFX_COMMA_ADVICE, what);
    return true;
}

static bool add_overrides(expander *state, const rfx_strings *overrides)
{
    RFX_EACH (pair, overrides->items, overrides->count) {
        const char *equals = strchr(*pair, '=');
        if (!equals || equals == *pair)
            return rfx_fail(state->yaml->error, "--set: '%s' is not NAME=VALUE", *pair);
        var *overridden = var_named(state, *pair, (size_t)(equals - *pair));
        if (!overridden)
            return false;
        overridden->override = equals + 1;
    }
    return true;
}

static bool declare(expander *state)
{
    const rfx_yaml *yaml = state->yaml;
    const yaml_node_t *vars = rfx_yaml_get(yaml, rfx_yaml_root(yaml), "vars");
    if (vars && !rfx_yaml_check_vars(yaml, vars, "vars"))
        return false;
    for (size_t i = 0; i < rfx_yaml_count(vars); i++) {
        const char *name = rfx_yaml_text(rfx_yaml_key(yaml, vars, i));
        var *declared = var_named(state, name, strlen(name));
        if (!declared)
            return false;
        declared->declared = number_of(state, rfx_yaml_item(yaml, vars, i));
    }
    /* With no variants to refer to, a variable's text is taken as it is written. */
    for (size_t i = 0; !state->source && i < rfx_yaml_count(vars); i++) {
        const yaml_node_t *value = rfx_yaml_item(yaml, vars, i);
        const int number = number_of(state, value);
        if (value->type == YAML_SCALAR_NODE)
            state->results[number] = (filled){number, .weight = 1};
    }
    return true;
}

static void suggest_vars(const expander *state, const char *typed)
{
    rfx_var_names names = {0};
    RFX_EACH (each, state->vars.items, state->vars.count)
        if ((*each)->declared || ((*each)->override && (*each)->is_used))
            (void)RFX_APPEND(names, (*each)->name);
    if (state->source)
        state->source->list(state->source->context, &names);
    if (names.count && RFX_APPEND(names, NULL)) {
        const char *closest = rfx_suggest(typed, names.items);
        if (names.count <= MOST_LISTED_NAMES)
            rfx_error_suggest(state->yaml->error, typed, names.items);
        else if (closest)
            rfx_error_append(state->yaml->error, "; did you mean '%s'?", closest);
    }
    free(names.items);
}

static rfx_var_state ask_source(const expander *state, const char *name, rfx_var_value *value)
{
    return state->source ? state->source->find(state->source->context, name, value)
                         : RFX_VAR_UNKNOWN;
}

static bool is_blank(const yaml_node_t *node)
{
    return node->type == YAML_SCALAR_NODE && (!rfx_yaml_text(node)[0] || rfx_yaml_is_null(node));
}

static bool look_up(const expander *state, var *wanted)
{
    rfx_error *error = state->yaml->error;
    rfx_var_value *value = &wanted->value;
    const rfx_var_state found = ask_source(state, wanted->name, value);
    if ((found == RFX_VAR_UNKNOWN || found == RFX_VAR_LEFT_OUT) && wanted->declared &&
        !is_blank(node_at(state, wanted->declared)))
        value->node = wanted->declared;
    if (wanted->override) {
        wanted->shape = value->node ? node_at(state, value->node)->type : YAML_SCALAR_NODE;
        *value = (rfx_var_value){.text = wanted->override};
    }
    wanted->is_looked_up = value->text || value->node;
    if (wanted->is_looked_up || found != RFX_VAR_UNKNOWN)
        return wanted->is_looked_up;
    if (wanted->declared)
        return rfx_fail(error,
                        "the variable %s has no value; give it one with --set, and quote a #colour",
                        wanted->name);
    rfx_error_set(error, "'%.200s' is not in vars%s, nor given by --set", wanted->name,
                  state->source ? " or variants" : "");
    if (state->source && state->source->table)
        rfx_error_append(error, ", nor in the first column of %s", state->source->table);
    suggest_vars(state, wanted->name);
    return false;
}

/* `reference` starts with "${", in the node `user`. */
static const var *find_var(expander *state, const char *reference, int user)
{
    const size_t length = strcspn(reference, "}");
    var *found = NULL;
    if (!reference[length])
        rfx_error_set(state->yaml->error, "a ${ has no }; write $${ for the text itself");
    else if ((found = var_named(state, reference + 2, length - 2)))
        found->is_used = true;
    if (found && (found->is_looked_up || look_up(state, found))) {
        if (!state->results[found->value.node].is_in_progress)
            return found;
        rfx_error_set(state->yaml->error, "the variable %.200s is made from itself", found->name);
    }
    rfx_yaml_prefix_error(state->yaml, node_at(state, user));
    return NULL;
}

static bool check_weight(const expander *state, size_t weight, int place)
{
    return weight <= MAX_WEIGHT ||
           fail_at(state, place,
                   "variables make the film too large; the limit is %d values, or "
                   "%d MiB of text",
                   MAX_WEIGHT, MAX_WEIGHT * BYTES_PER_NODE >> 20);
}

static bool spend(expander *state, size_t weight, int place)
{
    return check_weight(state, state->added += weight, place);
}

/* Errors in a new node are reported at `place`. */
static bool place_node(expander *state, int number, int place, filled *result)
{
    if (!number)
        return rfx_out_of_memory(state->yaml->error);
    node_at(state, number)->start_mark = node_at(state, place)->start_mark;
    *result = (filled){number, .weight = 1};
    return spend(state, NEW_NODE_WEIGHT, place);
}

/* It is quoted, since a variable's value is text even if it spells null. */
static bool add_text(expander *state, const char *text, size_t length, int place, filled *result)
{
    const int number = yaml_document_add_scalar(&state->yaml->document, NULL, (yaml_char_t *)"", 0,
                                                YAML_DOUBLE_QUOTED_SCALAR_STYLE);
    if (!place_node(state, number, place, result) || !spend(state, length / BYTES_PER_NODE, place))
        return false;
    result->weight += length / BYTES_PER_NODE;
    return rfx_yaml_set_text(state->yaml, node_at(state, number), text, length);
}

static bool add_collection(expander *state, yaml_node_type_t type, int place, filled *result)
{
    yaml_document_t *document = &state->yaml->document;
    return place_node(state,
                      type == YAML_MAPPING_NODE
                          ? yaml_document_add_mapping(document, NULL, YAML_FLOW_MAPPING_STYLE)
                          : yaml_document_add_sequence(document, NULL, YAML_FLOW_SEQUENCE_STYLE),
                      place, result);
}

static bool count_child(const expander *state, filled *parent, filled child)
{
    const yaml_node_t *node = node_at(state, parent->node);
    const size_t keys = node->type == YAML_MAPPING_NODE ? rfx_yaml_count(node) : 0;
    parent->weight += child.weight + RFX_MIN(keys, RFX_MAX_YAML_KEYS) / COMPARISONS_PER_NODE;
    parent->height = RFX_MAX(parent->height, child.height + 1);
    return check_weight(state, parent->weight, parent->node) &&
           (parent->height <= MAX_HEIGHT + 1 ||
            fail_at(state, parent->node, "variables nest this over %d deep", MAX_HEIGHT));
}

/* `key` is 0 for a list. */
static bool append(expander *state, int parent, int key, int value)
{
    yaml_document_t *document = &state->yaml->document;
    return (key ? yaml_document_append_mapping_pair(document, parent, key, value)
                : yaml_document_append_sequence_item(document, parent, value)) ||
           rfx_out_of_memory(state->yaml->error);
}

/* Copies a node of another document. */
// NOLINTNEXTLINE(misc-no-recursion): a loaded document's depth is limited
static bool import(expander *state, const rfx_yaml *from, const yaml_node_t *node, int place,
                   filled *result)
{
    if (node->type == YAML_SCALAR_NODE) {
        const char *text = rfx_yaml_is_null(node) ? "null" : rfx_yaml_text(node);
        if (!add_text(state, text, strlen(text), place, result))
            return false;
        if (rfx_yaml_is_null(node))
            node_at(state, result->node)->data.scalar.style = YAML_PLAIN_SCALAR_STYLE;
        return true;
    }
    bool going = add_collection(state, node->type, place, result);
    for (size_t i = 0; going && i < rfx_yaml_count(node); i++) {
        filled key = {0}, value;
        const char *name =
            node->type == YAML_MAPPING_NODE ? rfx_yaml_text(rfx_yaml_key(from, node, i)) : NULL;
        going = (!name || add_text(state, name, strlen(name), place, &key)) &&
                import(state, from, rfx_yaml_item(from, node, i), place, &value) &&
                append(state, result->node, key.node, value.node) &&
                count_child(state, result, value);
    }
    return going;
}

static bool split_at_commas(expander *state, const char *text, int place, filled *result)
{
    bool going = add_collection(state, YAML_SEQUENCE_NODE, place, result);
    while (going && *(text += strspn(text, " "))) {
        const char *end = text + strcspn(text, ","), *last = end;
        while (last > text && last[-1] == ' ')
            last--;
        filled item;
        going = add_text(state, text, (size_t)(last - text), place, &item) &&
                append(state, result->node, 0, item.node) && count_child(state, result, item);
        text = end + (*end == ',');
    }
    return going;
}

/* Reads an override as a list or a mapping, where it may be one. `key` is what it is the value of,
 * or NULL if that is an item of a list or another film's variable. */
static bool shape_override(expander *state, const char *key, filled *value)
{
    const var *given = value->overridden;
    if (!given)
        return true;
    const char *text = given->override;
    const int place = value->node;
    const bool is_expected = given->shape != YAML_SCALAR_NODE || rfx_override_is_tagged(text);
    if (!rfx_override_is_tagged(text) && text[0] != '[' && text[0] != '{')
        return given->shape != YAML_SEQUENCE_NODE || strchr(text, '=') ||
               split_at_commas(state, text, place, value);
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
        return !is_expected || rfx_yaml_prefix_error(state->yaml, node_at(state, place));
    const bool imported = spend(state, strlen(text) / BYTES_PER_NODE, place) &&
                          import(state, &parsed, rfx_yaml_root(&parsed), place, value);
    rfx_yaml_free(&parsed);
    return imported;
}

// NOLINTBEGIN(misc-no-recursion): no deeper than MAX_DEPTH
static bool fill(expander *state, int number, filled *result);

/* The value of a variable that is the whole of the node `user`. */
static bool fill_whole(expander *state, int user, filled *result)
{
    const var *found = find_var(state, text_of(state, user), user);
    if (!found || (found->value.node && !fill(state, found->value.node, result)))
        return false;
    if (found->value.node && node_at(state, result->node)->type != YAML_SCALAR_NODE)
        return true;
    const var *overridden = found->override ? found : found->value.node ? result->overridden : NULL;
    const char *text = found->value.node ? text_of(state, result->node) : found->value.text;
    const bool added = add_text(state, text, strlen(text), user, result);
    result->overridden = overridden;
    return added;
}

/* The text of a variable that is a part of the node `user`. */
static const char *fill_part(expander *state, const char *reference, int user)
{
    const var *found = find_var(state, reference, user);
    filled value = {.overridden = found && found->override ? found : NULL};
    if (!found || (found->value.node && !fill(state, found->value.node, &value)))
        return NULL;
    if ((value.node && node_at(state, value.node)->type != YAML_SCALAR_NODE) ||
        (value.overridden && rfx_override_is_tagged(value.overridden->override))) {
        (void)fail_at(
            state, user,
            "the variable %.200s holds a list or a mapping, so it must be the whole value",
            found->name);
        return NULL;
    }
    return value.node ? text_of(state, value.node) : found->value.text;
}

static bool fill_text(expander *state, int number, filled *result)
{
    RFX_LIST(char) text = {0};
    bool going = true;
    for (const char *at = text_of(state, number); going && *at;) {
        const bool is_reference = strncmp(at, "${", 2) == 0, is_escape = strncmp(at, "$${", 3) == 0;
        const char *piece = is_reference ? fill_part(state, at, number) : at + is_escape;
        const size_t length = !piece ? 0 : is_reference ? strlen(piece) : 1u + is_escape;
        going =
            piece &&
            check_weight(state, state->added + (text.count + length) / BYTES_PER_NODE, number) &&
            (RFX_RESERVE(text, length + 1) || rfx_out_of_memory(state->yaml->error));
        if (going) {
            memcpy(text.items + text.count, piece, length);
            text.items[text.count += length] = '\0';
            at = is_reference ? strchr(at, '}') + 1 : piece + length;
        }
    }
    going = going && add_text(state, text.items, text.count, number, result);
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
    for (size_t i = 0; going && i < rfx_yaml_count(node_at(state, number)); i++) {
        const int written = node_at(state, number)->data.sequence.items.start[i];
        filled item;
        if (!(going = fill(state, written, &item) && shape_override(state, NULL, &item) &&
                      count_child(state, result, item)))
            break;
        const yaml_node_t *node = node_at(state, item.node);
        const bool is_spliced = item.node != written && node->type == YAML_SEQUENCE_NODE;
        const size_t count = is_spliced ? rfx_yaml_count(node) : 1;
        going = spend(state, is_spliced ? count : 0, written);
        RFX_EACH (each, is_spliced ? node->data.sequence.items.start : &item.node, count)
            going = going && (RFX_APPEND(items, *each) || rfx_out_of_memory(state->yaml->error));
    }
    yaml_node_t *list = node_at(state, number);
    list->data.sequence.items.top = list->data.sequence.items.start;
    RFX_EACH (item, items.items, items.count)
        going = going && append(state, number, 0, *item);
    free(items.items);
    return going;
}

static bool fill_mapping(expander *state, int number, filled *result)
{
    const bool is_set = state->results[number].is_set;
    yaml_node_pair_t *pairs = node_at(state, number)->data.mapping.pairs.start;
    const size_t count = rfx_yaml_count(node_at(state, number));
    RFX_EACH (pair, pairs, count) {
        const char *key = text_of(state, pair->key);
        /* A variable is filled in only if it is used. */
        if (number == 1 && (strcasecmp(key, "vars") == 0 || strcasecmp(key, "variants") == 0))
            continue;
        state->results[pair->value].is_set = strcasecmp(key, "set") == 0;
        filled value;
        if (!fill(state, pair->value, &value) ||
            !shape_override(state, is_set ? NULL : key, &value) ||
            !count_child(state, result, value))
            return false;
        pair->value = value.node;
    }
    return true;
}

static bool fill(expander *state, int number, filled *result)
{
    filled *known = &state->results[number];
    *result = known->node ? *known : (filled){number, .weight = 1};
    if (known->node)
        return true;
    if (known->is_in_progress)
        return fail_at(state, number, "a variable here is made from itself");
    if (state->depth == MAX_DEPTH)
        return fail_at(state, number, "variables nest over %d deep", MAX_DEPTH);
    known->is_in_progress = true;
    state->depth++;
    const yaml_node_type_t type = node_at(state, number)->type;
    const bool done = type == YAML_SCALAR_NODE     ? fill_scalar(state, number, result)
                      : type == YAML_SEQUENCE_NODE ? fill_list(state, number, result)
                                                   : fill_mapping(state, number, result);
    state->depth--;
    *known = *result;
    return done;
}
// NOLINTEND(misc-no-recursion)

bool rfx_text_uses_var(const char *text, const char *name)
{
    const size_t length = strlen(name);
    for (const char *at = text; (at = strstr(at, "${")); at++)
        if ((at == text || at[-1] != '$') && strncmp(at + 2, name, length) == 0 &&
            at[2 + length] == '}')
            return true;
    return false;
}

/* It may be used only by another choice, or by a variable that is overridden. */
static bool is_mentioned(const expander *state, const char *name)
{
    for (int number = 1; number <= state->node_count; number++)
        if (rfx_text_uses_var(text_of(state, number), name))
            return true;
    return false;
}

static bool refuse_unused(const expander *state)
{
    RFX_EACH (each, state->vars.items, state->vars.count) {
        const char *name = (*each)->name;
        if ((*each)->declared || (*each)->is_used ||
            ask_source(state, name, &(rfx_var_value){0}) != RFX_VAR_UNKNOWN ||
            is_mentioned(state, name))
            continue;
        rfx_error_set(state->yaml->error, "--set: %s has no variable '%s'", state->yaml->name,
                      name);
        suggest_vars(state, name);
        return false;
    }
    return true;
}

bool rfx_yaml_expand_vars(rfx_yaml *yaml, const rfx_var_source *source,
                          const rfx_strings *overrides)
{
    expander state = {.yaml = yaml, .source = source};
    state.node_count = number_of(&state, yaml->document.nodes.top) - 1;
    const bool expanded =
        RFX_NEW(&state.arena, state.results, (size_t)state.node_count + 1, yaml->error) &&
        add_overrides(&state, overrides) && declare(&state) && fill(&state, 1, &(filled){0}) &&
        refuse_unused(&state);
    free(state.vars.items);
    free(state.by_name.slots);
    rfx_arena_free(&state.arena);
    return expanded;
}
