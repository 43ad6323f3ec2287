#include "project/variants.h"

#include "param/yaml_vars.h"
#include "source/yaml_file.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static bool read_axes(rfx_variant_axes *axes, const rfx_yaml *yaml)
{
    const yaml_node_t *all = rfx_yaml_get(yaml, rfx_yaml_root(yaml), "variants");
    if ((all && !rfx_yaml_expect(yaml, all, YAML_MAPPING_NODE, "variants")) ||
        !RFX_NEW(&axes->arena, axes->items, rfx_yaml_count(all) + 1, yaml->error))
        return false;
    for (size_t i = 0; i < rfx_yaml_count(all); i++) {
        const yaml_node_t *node = rfx_yaml_item(yaml, all, i);
        rfx_variant_axis *axis = &axes->items[axes->count++];
        axis->choice_count = rfx_yaml_count(node);
        if (!(axis->name = rfx_arena_strdup(&axes->arena, rfx_yaml_text(rfx_yaml_key(yaml, all, i)),
                                            yaml->error)) ||
            !rfx_yaml_expect(yaml, node, YAML_MAPPING_NODE, axis->name) ||
            !RFX_NEW(&axes->arena, axis->choices, axis->choice_count + 1, yaml->error))
            return false;
        if (!axis->choice_count)
            return rfx_yaml_fail(yaml, node, "%s has no choices", axis->name);
        for (size_t j = 0; j < axis->choice_count; j++)
            if (!(axis->choices[j] = rfx_arena_strdup(
                      &axes->arena, rfx_yaml_text(rfx_yaml_key(yaml, node, j)), yaml->error)))
                return false;
    }
    return true;
}

bool rfx_variant_axes_init(rfx_variant_axes *axes, const char *path, rfx_error *error)
{
    *axes = (rfx_variant_axes){0};
    rfx_yaml yaml;
    if (!rfx_load_yaml_file(&yaml, path, error))
        return false;
    const bool read = read_axes(axes, &yaml);
    rfx_yaml_free(&yaml);
    return read;
}

void rfx_variant_axes_free(rfx_variant_axes *axes)
{
    rfx_arena_free(&axes->arena);
}

const rfx_variant_axis *rfx_variant_axes_find(const rfx_variant_axes *axes, const char *name)
{
    RFX_EACH (axis, axes->items, axes->count)
        if (strcmp(axis->name, name) == 0)
            return axis;
    return NULL;
}

static int fold(char letter)
{
    return letter == '_' ? '-' : tolower((unsigned char)letter);
}

static bool is_same_choice(const char *a, const char *b)
{
    for (; *a && fold(*a) == fold(*b); a++)
        b++;
    return !*a && !*b;
}

bool rfx_variant_axis_choose(const rfx_variant_axis *axis, const char *typed, size_t *index,
                             rfx_error *error)
{
    for (*index = 0; *index < axis->choice_count; ++*index)
        if (is_same_choice(axis->choices[*index], typed))
            return true;
    rfx_error_set(error, "%s has no choice '%.200s'; it has ", axis->name, typed);
    for (size_t i = 0; i < axis->choice_count; i++)
        rfx_error_append(error, "%s%s", i ? ", " : "", axis->choices[i]);
    return false;
}

static bool add_pair(rfx_strings *pairs, const char *name, const char *value, rfx_error *error)
{
    return rfx_strings_append(pairs, rfx_text_format("%s=%s", name, value).chars, error);
}

bool rfx_variants_expand(rfx_variants *variants, rfx_yaml *yaml, const rfx_strings *vars)
{
    *variants = (rfx_variants){0};
    rfx_variant_axes axes = {0};
    rfx_strings chosen = {0}, others = {0};
    bool going = read_axes(&axes, yaml);
    const yaml_node_t *all = rfx_yaml_get(yaml, rfx_yaml_root(yaml), "variants");
    RFX_EACH (pair, vars->items, vars->count)
        if (!rfx_variant_axes_find(&axes,
                                   rfx_text_format("%.*s", (int)strcspn(*pair, "="), *pair).chars))
            going = going && rfx_strings_append(&others, *pair, yaml->error);
    for (size_t i = 0; going && i < axes.count; i++) {
        const rfx_variant_axis *axis = &axes.items[i];
        const size_t length = strlen(axis->name);
        size_t index = 0;
        RFX_EACH (pair, vars->items, vars->count)
            if (strncmp(*pair, axis->name, length) == 0 && (*pair)[length] == '=')
                going =
                    going && rfx_variant_axis_choose(axis, *pair + length + 1, &index, yaml->error);
        going = going && add_pair(&chosen, axis->name, axis->choices[index], yaml->error);
        const yaml_node_t *choice =
            going ? rfx_yaml_item(yaml, rfx_yaml_item(yaml, all, i), index) : NULL;
        for (size_t j = 0; going && choice->type == YAML_MAPPING_NODE && j < rfx_yaml_count(choice);
             j++)
            going = add_pair(&chosen, rfx_yaml_text(rfx_yaml_key(yaml, choice, j)),
                             rfx_yaml_text(rfx_yaml_item(yaml, choice, j)), yaml->error);
    }
    going = going && rfx_yaml_expand_vars(yaml, &chosen, &others);
    rfx_strings_free(&chosen);
    rfx_strings_free(&others);
    rfx_variant_axes_free(&axes);
    return going;
}

void rfx_variants_free(rfx_variants *variants)
{
    rfx_strings_free(&variants->files);
}

bool rfx_read_vars(const rfx_yaml *yaml, const yaml_node_t *vars, rfx_job *job)
{
    bool going = rfx_yaml_expect(yaml, vars, YAML_MAPPING_NODE, "set");
    for (size_t i = 0; going && i < rfx_yaml_count(vars); i++) {
        const rfx_param var = {.name = rfx_yaml_text(rfx_yaml_key(yaml, vars, i)),
                               .type = RFX_TYPE_TEXT};
        if (rfx_yaml_is_null(rfx_yaml_item(yaml, vars, i)))
            continue;
        if (rfx_yaml_is_comma_split(yaml, vars, i))
            return rfx_yaml_fail(yaml, vars, "set: " RFX_COMMA_ADVICE);
        rfx_text joined;
        const char *value = rfx_yaml_value(yaml, rfx_yaml_item(yaml, vars, i), &var, &joined);
        char *pair = value ? rfx_asprintf(yaml->error, "%s=%s", var.name, value) : NULL;
        going = pair && rfx_job_set(job, "set", pair, yaml->error);
        free(pair);
    }
    return going;
}
