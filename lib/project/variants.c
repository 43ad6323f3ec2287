#include "project/variants.h"

#include "base/hash.h"
#include "base/map.h"
#include "param/yaml_override.h"
#include "param/yaml_vars.h"

#include <stdlib.h>
#include <string.h>

/* A variable of an axis that is written out. */
typedef struct written_var {
    size_t axis;
    int node; /* of its value in the chosen variant, or 0 */
} written_var;

typedef struct selection {
    rfx_yaml *yaml;
    rfx_variant_axes axes;
    size_t *chosen;  /* by axis */
    rfx_map written; /* by name */
    rfx_var_names written_names;
    rfx_arena arena;
} selection;

static const yaml_node_t *node_of(const selection *state, const rfx_variant_axis *axis)
{
    return rfx_yaml_node(state->yaml, axis->node);
}

/* Takes the choices out of `vars`, which leaves the `others`. */
static bool choose(selection *state, const rfx_strings *vars, rfx_strings *others)
{
    rfx_error *error = state->yaml->error;
    bool going = RFX_NEW(&state->arena, state->chosen, state->axes.count, error);
    for (size_t i = 0; going && i < vars->count; i++) {
        const char *pair = vars->items[i];
        const int length = (int)strcspn(pair, "=");
        const rfx_variant_axis *axis =
            rfx_variant_axes_find(&state->axes, rfx_text_format("%.*s", length, pair).chars);
        going = axis && pair[length]
                    ? rfx_variant_axis_choose(axis, pair + length + 1,
                                              &state->chosen[axis - state->axes.items], error) ||
                          rfx_yaml_prefix_error(state->yaml, node_of(state, axis))
                    : rfx_strings_append(others, pair, error);
    }
    return going;
}

static const rfx_variant_axis *find_table_with(const selection *state, const char *name)
{
    RFX_EACH (axis, state->axes.items, state->axes.count)
        if (axis->table && rfx_string_table_has(axis->table, name))
            return axis;
    return NULL;
}

/* Refuses a variable of `axis` that is also the name of an axis, or that another axis gives. */
static bool check_defined_once(const selection *state, const rfx_variant_axis *axis,
                               const char *name, const yaml_node_t *place)
{
    const written_var *written = rfx_map_get(&state->written, rfx_hash_text(0, name));
    const rfx_variant_axis *other =
        written ? &state->axes.items[written->axis] : find_table_with(state, name);
    if (rfx_variant_axes_find(&state->axes, name))
        return rfx_yaml_fail(state->yaml, place,
                             "%s gives the variable '%.200s', which is the name of an axis; rename "
                             "one",
                             axis->table ? axis->path : axis->name, name);
    return !other || other == axis ||
           rfx_yaml_fail(state->yaml, place,
                         "both %s and %s give the variable '%.200s'; keep it in one", other->name,
                         axis->name, name);
}

static bool add_choice(selection *state, size_t axis, const yaml_node_t *choice, bool is_chosen)
{
    const rfx_yaml *yaml = state->yaml;
    for (size_t i = 0; choice->type == YAML_MAPPING_NODE && i < rfx_yaml_count(choice); i++) {
        const yaml_node_t *key = rfx_yaml_key(yaml, choice, i);
        const char *name = rfx_yaml_text(key);
        written_var *var = rfx_map_get(&state->written, rfx_hash_text(0, name));
        if (!check_defined_once(state, &state->axes.items[axis], name, key))
            return false;
        if (!var && !(RFX_NEW(&state->arena, var, 1, yaml->error) &&
                      rfx_map_put(&state->written, rfx_hash_text(0, name), var, yaml->error) &&
                      (RFX_APPEND(state->written_names, name) || rfx_out_of_memory(yaml->error))))
            return false;
        var->axis = axis;
        if (is_chosen && !rfx_yaml_is_null(rfx_yaml_item(yaml, choice, i)))
            var->node = choice->data.mapping.pairs.start[i].value;
    }
    return true;
}

/* Empty and unquoted, as when a #colour became a comment. */
static bool is_missing(const yaml_node_t *node)
{
    return node->type == YAML_SCALAR_NODE && !rfx_yaml_text(node)[0] &&
           node->data.scalar.style == YAML_PLAIN_SCALAR_STYLE;
}

static bool add_axis(selection *state, size_t index)
{
    const rfx_variant_axis *axis = &state->axes.items[index];
    const yaml_node_t *node = node_of(state, axis);
    bool going = true;
    if (axis->table)
        for (const char *const *key = rfx_string_table_keys(axis->table); going && *key; key++)
            going = check_defined_once(state, axis, *key, node);
    for (size_t i = 0; going && node->type == YAML_MAPPING_NODE && i < axis->choice_count; i++) {
        const yaml_node_t *choice = rfx_yaml_item(state->yaml, node, i);
        const bool is_chosen = i == state->chosen[index];
        going = (!is_chosen || rfx_yaml_is_null(choice) || is_missing(choice) ||
                 rfx_yaml_check_vars(
                     state->yaml, choice,
                     rfx_text_format("the choice %s of %s", axis->choices[i], axis->name).chars)) &&
                add_choice(state, index, choice, is_chosen);
    }
    return going;
}

static rfx_var_state find_written(const selection *state, const written_var *var, const char *name,
                                  rfx_var_value *value)
{
    const rfx_variant_axis *axis = &state->axes.items[var->axis];
    if (var->node && !is_missing(rfx_yaml_node(state->yaml, var->node))) {
        value->node = var->node;
        return RFX_VAR_GIVEN;
    }
    rfx_error_set(state->yaml->error, "the choice %s of %s gives no value for '%.200s'; %s",
                  axis->choices[state->chosen[var->axis]], axis->name, name,
                  var->node ? "quote a #colour" : "give it one there, or a default under vars");
    return var->node ? RFX_VAR_FAULTY : RFX_VAR_LEFT_OUT;
}

static rfx_var_state find(void *context, const char *name, rfx_var_value *value)
{
    selection *state = context;
    const written_var *written = rfx_map_get(&state->written, rfx_hash_text(0, name));
    const rfx_variant_axis *named = rfx_variant_axes_find(&state->axes, name),
                           *axis = named ? named : find_table_with(state, name);
    if (!axis)
        return written ? find_written(state, written, name, value) : RFX_VAR_UNKNOWN;
    const size_t chosen = state->chosen[axis - state->axes.items];
    value->text = named ? axis->choices[chosen]
                        : rfx_string_table_get(axis->table, name, chosen, axis->path, &state->arena,
                                               state->yaml->error);
    return value->text ? RFX_VAR_GIVEN : RFX_VAR_FAULTY;
}

static void list(void *context, rfx_var_names *names)
{
    const selection *state = context;
    RFX_EACH (name, state->written_names.items, state->written_names.count)
        (void)RFX_APPEND(*names, *name);
    RFX_EACH (axis, state->axes.items, state->axes.count) {
        (void)RFX_APPEND(*names, axis->name);
        if (axis->table)
            for (const char *const *key = rfx_string_table_keys(axis->table); *key; key++)
                (void)RFX_APPEND(*names, *key);
    }
}

bool rfx_variants_expand(rfx_yaml *yaml, const rfx_strings *vars, rfx_strings *tables)
{
    selection state = {.yaml = yaml};
    rfx_strings others = {0};
    bool going = rfx_variant_axes_init(&state.axes, yaml) && choose(&state, vars, &others);
    for (size_t i = 0; going && i < state.axes.count; i++) {
        const char *path = state.axes.items[i].path;
        going = add_axis(&state, i) && (!path || rfx_strings_append(tables, path, yaml->error));
    }
    const rfx_var_source source = {&state, find, list, tables->count ? tables->items[0] : NULL};
    going = going && rfx_yaml_expand_vars(yaml, state.axes.count ? &source : NULL, &others);
    rfx_strings_free(&others);
    free(state.written.slots);
    free(state.written_names.items);
    rfx_arena_free(&state.arena);
    rfx_variant_axes_free(&state.axes);
    return going;
}

bool rfx_read_vars(const rfx_yaml *yaml, const yaml_node_t *vars, rfx_job *job)
{
    bool going = rfx_yaml_check_vars(yaml, vars, "set");
    for (size_t i = 0; going && i < rfx_yaml_count(vars); i++) {
        const char *name = rfx_yaml_text(rfx_yaml_key(yaml, vars, i));
        const yaml_node_t *value = rfx_yaml_item(yaml, vars, i);
        if (rfx_yaml_is_null(value))
            continue;
        if (is_missing(value))
            return rfx_yaml_fail(yaml, value, "%s has no value; quote a #colour", name);
        char *pair = rfx_yaml_write_override(yaml, value, name);
        going = pair && rfx_job_set(job, "set", pair, yaml->error);
        free(pair);
    }
    return going;
}
