#include "project/path_names.h"

#include "base/hash.h"
#include "param/yaml_override.h"
#include "project/variant_axes.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_VARIABLES_IN_A_PATH = 64 };

static const char *const KEYS[] = {"output", "check", "evidence", "junit"};

static const char *value_of(const rfx_path_names *names, const char *name, size_t length)
{
    RFX_EACH (choice, names->choices.items, names->choices.count)
        if (strncmp(choice->name, name, length) == 0 && !choice->name[length])
            return choice->value;
    return NULL;
}

static bool add(rfx_path_names *names, const char *name, const char *value, rfx_error *error)
{
    const rfx_choice copy = {rfx_arena_strdup(&names->arena, name, error),
                             rfx_arena_strdup(&names->arena, value, error)};
    return copy.name && copy.value &&
           (RFX_APPEND(names->choices, copy) || rfx_out_of_memory(error));
}

/* The length of a character that may not be in a name, or 0. C1 controls take two bytes. */
static size_t unsafe_length(const unsigned char *at)
{
    if (at[0] == 0xc2 && at[1] >= 0x80 && at[1] < 0xa0)
        return 2;
    return *at < ' ' || *at == 0x7f || strchr("/\\%$", *at);
}

static void put_value(FILE *path, const char *value)
{
    const bool is_special = !value[strspn(value, ".")] || strcmp(value, "-") == 0;
    if (!*value)
        fputc('_', path);
    while (*value) {
        const size_t unsafe = is_special ? 1 : unsafe_length((const unsigned char *)value);
        fputc(unsafe ? '_' : *value, path);
        value += unsafe ? unsafe : 1;
    }
}

static bool refuse_unknown(const rfx_path_names *names, const char *text, const char *reference,
                           rfx_error *error)
{
    rfx_error_set(error, "%s: %.*s is neither an axis nor a name given to --each; it may use", text,
                  (int)strcspn(reference, "}") + 1, reference);
    RFX_EACH (choice, names->choices.items, names->choices.count)
        rfx_error_append(error, " ${%s}", choice->name);
    return false;
}

/* In a film, any other name and each $${ are left for its variables. */
static const char *fill(rfx_path_names *names, const char *text, bool is_in_film, rfx_error *error)
{
    char *filled = NULL;
    size_t size;
    FILE *path = open_memstream(&filled, &size);
    bool going = path || rfx_out_of_memory(error);
    for (const char *at = text; going && *at;) {
        const bool is_reference = strncmp(at, "${", 2) == 0;
        const size_t length = is_reference ? strcspn(at + 2, "}") : 0;
        const char *value = is_reference && at[2 + length] ? value_of(names, at + 2, length) : NULL;
        if (value) {
            put_value(path, value);
            names->used = rfx_hash_text(names->used, value);
            at += length + strlen("${}");
        } else if (strncmp(at, "$${", 3) == 0) {
            fputs(is_in_film ? "$${" : "${", path);
            at += strlen("$${");
        } else {
            going = is_in_film || !is_reference || refuse_unknown(names, text, at, error);
            fputc(*at++, path);
        }
    }
    if (path && fclose(path) != 0)
        going = rfx_out_of_memory(error);
    const char *kept = going ? rfx_arena_strdup(&names->arena, filled, error) : NULL;
    free(filled);
    return kept;
}

bool rfx_path_names_add_job(rfx_path_names *names, const rfx_job *job, rfx_error *error)
{
    RFX_EACH (choice, job->choices, job->choice_count)
        if (!add(names, choice->name, choice->value, error))
            return false;
    return true;
}

/* The last that --set gives, or NULL. */
static const char *given_value(const rfx_strings *vars, const char *name)
{
    const char *value = NULL;
    for (size_t i = vars->count; !value && i-- > 0;)
        value = rfx_override_value(vars->items[i], name);
    return value;
}

/* A choice that the axis lacks is reported as the film's variables are filled in. */
static size_t chosen_on(const rfx_variant_axis *axis, const rfx_strings *vars)
{
    const char *typed = given_value(vars, axis->name);
    size_t index;
    return typed && rfx_variant_axis_choose(axis, typed, &index, &(rfx_error){0}) ? index : 0;
}

/* Adds the table's cells that `text` uses, so that they too fill only one part of a name. */
static bool add_cells(rfx_path_names *names, const rfx_variant_axis *axis, const char *text,
                      const rfx_strings *vars, rfx_error *error)
{
    for (const char *at = text; axis->table && (at = strstr(at, "${")); at++) {
        const rfx_text key = rfx_text_format("%.*s", (int)strcspn(at + 2, "}"), at + 2);
        const char *cell =
            rfx_string_table_has(axis->table, key.chars) && !given_value(vars, key.chars)
                ? rfx_string_table_get(axis->table, key.chars, chosen_on(axis, vars), axis->path,
                                       &names->arena, error)
                : NULL;
        if (cell && !add(names, key.chars, cell, error))
            return false;
    }
    return true;
}

bool rfx_is_film_path(const rfx_yaml *film, const yaml_node_t *node)
{
    RFX_EACH (key, KEYS, RFX_COUNT(KEYS)) {
        const yaml_node_t *paths = rfx_yaml_get(film, rfx_yaml_root(film), *key);
        if (paths == node)
            return true;
        for (size_t i = 0; i < rfx_yaml_count(paths); i++)
            if (rfx_yaml_item(film, paths, i) == node)
                return true;
    }
    return false;
}

/* The value that the film gives a variable, or NULL if it has none or it comes from elsewhere. */
static const yaml_node_t *definition_of(rfx_yaml *film, const rfx_variant_axes *axes,
                                        const rfx_strings *vars, const char *name)
{
    if (given_value(vars, name))
        return NULL;
    const yaml_node_t *value =
        rfx_yaml_get(film, rfx_yaml_get(film, rfx_yaml_root(film), "vars"), name);
    RFX_EACH (axis, axes->items, axes->count) {
        if (axis->table && rfx_string_table_has(axis->table, name))
            return NULL;
        const yaml_node_t *choices = rfx_yaml_node(film, axis->node);
        const yaml_node_t *own =
            choices->type == YAML_MAPPING_NODE
                ? rfx_yaml_get(film, rfx_yaml_item(film, choices, chosen_on(axis, vars)), name)
                : NULL;
        value = own ? own : value;
    }
    return value;
}

/* Writes out the variables that use others, since a choice may reach the path through them. */
static const char *expand_indirect_vars(rfx_path_names *names, rfx_yaml *film, const char *text,
                                        const rfx_variant_axes *axes, const rfx_strings *vars)
{
    size_t left = MOST_VARIABLES_IN_A_PATH;
    for (const char *at = text; left && (at = strstr(at, "${"));) {
        const int before = (int)(at - text), length = (int)strcspn(at + 2, "}");
        const yaml_node_t *value =
            definition_of(film, axes, vars, rfx_text_format("%.*s", length, at + 2).chars);
        const char *definition = value ? rfx_yaml_text(value) : "";
        if (!at[2 + length] || (before && at[-1] == '$') || !strstr(definition, "${")) {
            at++;
            continue;
        }
        text = rfx_arena_printf(&names->arena, film->error, "%.*s%s%s", before, text, definition,
                                at + length + 3);
        if (!text)
            return NULL;
        at = text + before;
        left--;
    }
    return text;
}

/* The list that `text` stands for, if it is just one variable; or NULL. */
static const yaml_node_t *list_of(rfx_yaml *film, const char *text, const rfx_variant_axes *axes,
                                  const rfx_strings *vars)
{
    const int length = (int)strcspn(text, "}");
    if (strncmp(text, "${", 2) != 0 || strcmp(text + length, "}") != 0)
        return NULL;
    const yaml_node_t *value =
        definition_of(film, axes, vars, rfx_text_format("%.*s", length - 2, text + 2).chars);
    return value && value->type == YAML_SEQUENCE_NODE ? value : NULL;
}

// NOLINTNEXTLINE(misc-no-recursion): `lists_left` limits it
static bool fill_node(rfx_path_names *names, rfx_yaml *film, yaml_node_t *node,
                      const rfx_variant_axes *axes, const rfx_strings *vars, size_t *lists_left)
{
    const char *text = expand_indirect_vars(names, film, rfx_yaml_text(node), axes, vars);
    const yaml_node_t *list = text && *lists_left ? list_of(film, text, axes, vars) : NULL;
    if (list) {
        --*lists_left;
        for (size_t i = 0; i < rfx_yaml_count(list); i++)
            if (!fill_node(names, film, rfx_yaml_node(film, list->data.sequence.items.start[i]),
                           axes, vars, lists_left))
                return false;
        return true;
    }
    RFX_EACH (axis, axes->items, axes->count)
        if (!text || !add_cells(names, axis, text, vars, film->error))
            return false;
    const char *filled = text ? fill(names, text, true, film->error) : NULL;
    if (!filled || strcmp(filled, rfx_yaml_text(node)) == 0)
        return filled != NULL;
    /* It stays text, even if it now spells null. */
    node->data.scalar.style = YAML_DOUBLE_QUOTED_SCALAR_STYLE;
    return rfx_yaml_set_text(film, node, filled, strlen(filled));
}

bool rfx_path_names_add_film(rfx_path_names *names, rfx_yaml *film, const rfx_strings *vars)
{
    rfx_variant_axes axes;
    bool going = rfx_variant_axes_init(&axes, film);
    RFX_EACH (axis, axes.items, axes.count)
        going =
            going && (value_of(names, axis->name, strlen(axis->name)) ||
                      add(names, axis->name, axis->choices[chosen_on(axis, vars)], film->error));
    for (yaml_node_t *node = film->document.nodes.start;
         going && names->choices.count && node < film->document.nodes.top; node++)
        going = !strstr(rfx_yaml_text(node), "${") || !rfx_is_film_path(film, node) ||
                fill_node(names, film, node, &axes, vars, &(size_t){MOST_VARIABLES_IN_A_PATH});
    rfx_variant_axes_free(&axes);
    return going;
}

void rfx_path_names_free(rfx_path_names *names)
{
    free(names->choices.items);
    rfx_arena_free(&names->arena);
}

bool rfx_path_names_fill(rfx_path_names *names, rfx_setting *setting, rfx_error *error)
{
    RFX_EACH (key, KEYS, names->choices.count ? RFX_COUNT(KEYS) : 0)
        if (strcmp(setting->param->name, *key) == 0)
            return (setting->text = fill(names, setting->text, false, error)) != NULL;
    return true;
}
