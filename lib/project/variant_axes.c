#include "project/variant_axes.h"

#include "base/path.h"
#include "media/bytes.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_AXES = 32, MOST_CHOICES = RFX_MAX_YAML_KEYS };

static bool read_table(rfx_variant_axis *axis, const rfx_yaml *yaml, const yaml_node_t *node,
                       rfx_arena *arena)
{
    const char *name = rfx_yaml_text(node);
    if (!name[0] || strstr(name, "${"))
        return rfx_yaml_fail(yaml, node,
                             "%s takes choices, or the name of a CSV file with no variable in it",
                             axis->name);
    rfx_bytes file;
    if (!(axis->path =
              rfx_arena_strdup(arena, rfx_path_resolve(yaml->name, name).text, yaml->error)) ||
        !rfx_bytes_read_file(axis->path, &file, yaml->error))
        return rfx_yaml_prefix_error(yaml, node);
    axis->table = rfx_string_table_open(file.data, file.size, axis->path, yaml->error);
    free(file.data);
    if (!axis->table)
        return false;
    axis->choices = rfx_string_table_columns(axis->table);
    axis->choice_count = rfx_names_until_null(axis->choices).count;
    return true;
}

/* The keys of a mapping, or a list of names. */
static bool read_choices(rfx_variant_axis *axis, const rfx_yaml *yaml, const yaml_node_t *node,
                         rfx_arena *arena)
{
    const size_t count = axis->choice_count = rfx_yaml_count(node);
    const char **choices;
    if (count == 0 || count > MOST_CHOICES)
        return rfx_yaml_fail(yaml, node, "%s must have from 1 to %d choices", axis->name,
                             MOST_CHOICES);
    if (!RFX_NEW(arena, choices, count + 1, yaml->error))
        return false;
    axis->choices = choices;
    for (size_t i = 0; i < count; i++) {
        const yaml_node_t *name =
            (node->type == YAML_MAPPING_NODE ? rfx_yaml_key : rfx_yaml_item)(yaml, node, i);
        if (!(choices[i] = rfx_arena_strdup(arena, rfx_yaml_text(name), yaml->error)))
            return false;
        if (!choices[i][0])
            return rfx_yaml_fail(yaml, name, "%s: a choice needs a name, as in {wide: {x: 1}}",
                                 axis->name);
        for (size_t j = 0; j < i; j++)
            if (rfx_is_same_choice(choices[j], choices[i]))
                return rfx_yaml_fail(yaml, name, "%s: the choice '%s' is given twice", axis->name,
                                     choices[i]);
    }
    return true;
}

bool rfx_variant_axes_init(rfx_variant_axes *axes, const rfx_yaml *yaml)
{
    *axes = (rfx_variant_axes){0};
    const yaml_node_t *all = rfx_yaml_get(yaml, rfx_yaml_root(yaml), "variants");
    if (!all)
        return true;
    if (!rfx_yaml_expect(yaml, all, YAML_MAPPING_NODE, "variants"))
        return false;
    if (rfx_yaml_count(all) > MOST_AXES)
        return rfx_yaml_fail(yaml, all, "variants has over %d axes", MOST_AXES);
    bool going = RFX_NEW(&axes->arena, axes->items, rfx_yaml_count(all), yaml->error);
    for (size_t i = 0; going && i < rfx_yaml_count(all); i++) {
        const yaml_node_t *node = rfx_yaml_item(yaml, all, i);
        if (rfx_yaml_is_null(node))
            continue;
        rfx_variant_axis *axis = &axes->items[axes->count++];
        axis->node = all->data.mapping.pairs.start[i].value;
        axis->name =
            rfx_arena_strdup(&axes->arena, rfx_yaml_text(rfx_yaml_key(yaml, all, i)), yaml->error);
        going = axis->name && (node->type == YAML_SCALAR_NODE ? read_table : read_choices)(
                                  axis, yaml, node, &axes->arena);
    }
    return going;
}

void rfx_variant_axes_free(rfx_variant_axes *axes)
{
    RFX_EACH (axis, axes->items, axes->count)
        rfx_string_table_close(axis->table);
    rfx_arena_free(&axes->arena);
    *axes = (rfx_variant_axes){0};
}

const rfx_variant_axis *rfx_variant_axes_find(const rfx_variant_axes *axes, const char *name)
{
    RFX_EACH (axis, axes->items, axes->count)
        if (strcmp(axis->name, name) == 0)
            return axis;
    return NULL;
}

bool rfx_variant_axis_choose(const rfx_variant_axis *axis, const char *typed, size_t *index,
                             rfx_error *error)
{
    for (*index = 0; *index < axis->choice_count; ++*index)
        if (rfx_is_same_choice(axis->choices[*index], typed))
            return true;
    rfx_error_set(error, "%s has no choice '%.200s'; it has ", axis->name, typed);
    for (size_t i = 0; i < axis->choice_count; i++)
        rfx_error_append(error, "%s%s", i ? ", " : "", axis->choices[i]);
    return false;
}
