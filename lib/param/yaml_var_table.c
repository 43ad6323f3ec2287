#include "param/yaml_var_table.h"

#include "base/hash.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_LISTED_NAMES = 32 };

static rfx_var *var_named(rfx_var_table *table, const char *name, size_t length)
{
    rfx_error *error = table->yaml->error;
    const uint64_t hash = rfx_hash_bytes(0, name, length);
    rfx_var *found = rfx_map_get(&table->by_name, hash);
    char *copy;
    if (found)
        return found;
    if (!RFX_NEW(&table->arena, found, 1, error) ||
        !RFX_NEW(&table->arena, copy, length + 1, error) ||
        !rfx_map_put(&table->by_name, hash, found, error) ||
        !(RFX_APPEND(table->vars, found) || rfx_out_of_memory(error)))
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

static bool add_overrides(rfx_var_table *table, const rfx_strings *overrides)
{
    RFX_EACH (pair, overrides->items, overrides->count) {
        const char *equals = strchr(*pair, '=');
        if (!equals || equals == *pair)
            return rfx_fail(table->yaml->error, "--set: '%s' is not NAME=VALUE", *pair);
        rfx_var *overridden = var_named(table, *pair, (size_t)(equals - *pair));
        if (!overridden)
            return false;
        overridden->override = equals + 1;
    }
    return true;
}

static bool declare(rfx_var_table *table)
{
    const rfx_yaml *yaml = table->yaml;
    const yaml_node_t *vars = rfx_yaml_get(yaml, rfx_yaml_root(yaml), "vars");
    if (!vars)
        return true;
    if (!rfx_yaml_check_vars(yaml, vars, "vars"))
        return false;
    for (size_t i = 0; i < rfx_yaml_count(vars); i++) {
        const char *name = rfx_yaml_text(rfx_yaml_key(yaml, vars, i));
        rfx_var *declared = var_named(table, name, strlen(name));
        if (!declared)
            return false;
        declared->declared = vars->data.mapping.pairs.start[i].value;
    }
    return true;
}

bool rfx_var_table_init(rfx_var_table *table, const rfx_yaml *yaml, const rfx_var_source *source,
                        const rfx_strings *overrides)
{
    *table = (rfx_var_table){.yaml = yaml, .source = source};
    return add_overrides(table, overrides) && declare(table);
}

void rfx_var_table_free(rfx_var_table *table)
{
    free(table->vars.items);
    free(table->by_name.slots);
    rfx_arena_free(&table->arena);
}

static void suggest_vars(const rfx_var_table *table, const char *typed)
{
    rfx_var_names names = {0};
    RFX_EACH (each, table->vars.items, table->vars.count)
        if ((*each)->declared || ((*each)->override && (*each)->is_used))
            (void)RFX_APPEND(names, (*each)->name);
    if (table->source)
        table->source->list(table->source->context, &names);
    if (names.count && RFX_APPEND(names, NULL)) {
        const char *closest = rfx_suggest(typed, names.items);
        if (names.count <= MOST_LISTED_NAMES)
            rfx_error_suggest(table->yaml->error, typed, names.items);
        else if (closest)
            rfx_error_append(table->yaml->error, "; did you mean '%s'?", closest);
    }
    free(names.items);
}

static rfx_var_state ask_source(const rfx_var_table *table, const char *name, rfx_var_value *value)
{
    return table->source ? table->source->find(table->source->context, name, value)
                         : RFX_VAR_UNKNOWN;
}

static bool is_blank(const yaml_node_t *node)
{
    return node->type == YAML_SCALAR_NODE && (!rfx_yaml_text(node)[0] || rfx_yaml_is_null(node));
}

static bool look_up(const rfx_var_table *table, rfx_var *wanted)
{
    rfx_error *error = table->yaml->error;
    rfx_var_value *value = &wanted->value;
    const rfx_var_state found = ask_source(table, wanted->name, value);
    if ((found == RFX_VAR_UNKNOWN || found == RFX_VAR_LEFT_OUT) && wanted->declared &&
        !is_blank(rfx_yaml_node(table->yaml, wanted->declared)))
        value->node = wanted->declared;
    if (wanted->override) {
        wanted->shape =
            value->node ? rfx_yaml_node(table->yaml, value->node)->type : YAML_SCALAR_NODE;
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
                  table->source ? " or variants" : "");
    if (table->source && table->source->table)
        rfx_error_append(error, ", nor in the first column of %s", table->source->table);
    suggest_vars(table, wanted->name);
    return false;
}

const rfx_var *rfx_var_table_use(rfx_var_table *table, const char *name, size_t length)
{
    rfx_var *found = var_named(table, name, length);
    if (!found)
        return NULL;
    found->is_used = true;
    return found->is_looked_up || look_up(table, found) ? found : NULL;
}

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
static bool is_mentioned(const rfx_yaml *yaml, int node_count, const char *name)
{
    for (int number = 1; number <= node_count; number++)
        if (rfx_text_uses_var(rfx_yaml_text(rfx_yaml_node(yaml, number)), name))
            return true;
    return false;
}

bool rfx_var_table_refuse_unused(const rfx_var_table *table, int node_count)
{
    RFX_EACH (each, table->vars.items, table->vars.count) {
        const char *name = (*each)->name;
        if ((*each)->declared || (*each)->is_used ||
            ask_source(table, name, &(rfx_var_value){0}) != RFX_VAR_UNKNOWN ||
            is_mentioned(table->yaml, node_count, name))
            continue;
        rfx_error_set(table->yaml->error, "--set: %s has no variable '%s'", table->yaml->name,
                      name);
        suggest_vars(table, name);
        return false;
    }
    return true;
}
