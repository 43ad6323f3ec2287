#include "scene/world/keyed.h"

#include "param/value_formula.h"

#include <math.h>

static bool may_change(const rfx_yaml *yaml, const yaml_node_t *node, const rfx_param *param)
{
    if (!rfx_param_is_animatable(param))
        return false;
    rfx_param_text joined;
    const char *text =
        node->type == YAML_MAPPING_NODE ? NULL : rfx_yaml_value(yaml, node, param, &joined);
    return node->type == YAML_MAPPING_NODE || (text && rfx_text_is_formula(param, text));
}

bool rfx_keyed_read(const rfx_yaml *yaml, const yaml_node_t *node, const rfx_param *param,
                    void *values, rfx_settings *keyed, rfx_keyed_values *all)
{
    if (!may_change(yaml, node, param))
        return rfx_yaml_store(yaml, node, param, values);
    if (!rfx_settings_read_node(yaml, node, param, all->arena, keyed))
        return false;
    rfx_settings added = {&keyed->items[keyed->count - 1], 1};
    if (!rfx_settings_compile(&added, &rfx_unplaced_clock, (rfx_time_range){0}, all->arena,
                              yaml->error))
        return rfx_yaml_prefix_error(yaml, node);
    const rfx_scene_time start = rfx_scene_time_at(0);
    rfx_scene_settings_store_at(&added, values, &start);
    all->last_key_time = fmax(all->last_key_time, rfx_settings_end(&added));
    return !rfx_settings_have_formula(&added) ||
           rfx_settings_append(&all->formulas, *added.items, all->arena, yaml->error);
}

bool rfx_keyed_read_table(const rfx_yaml *yaml, const yaml_node_t *mapping, const rfx_param *table,
                          void *values, rfx_settings *keyed, rfx_keyed_values *all)
{
    bool read = rfx_params_init(table, values, yaml->error);
    for (const rfx_param *param = table; read && param->name; param++) {
        const yaml_node_t *node = rfx_yaml_get(yaml, mapping, param->name);
        read = !node || rfx_keyed_read(yaml, node, param, values, keyed, all);
    }
    return read;
}
