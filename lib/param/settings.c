#include "param/settings.h"

#include "base/hash.h"
#include "base/path.h"
#include "param/value_formula.h"

#include <math.h>
#include <string.h>

/* The capacity is not stored: the array doubles whenever its count is a power of two. */
static bool make_room(rfx_settings *settings, rfx_arena *arena, rfx_error *error)
{
    const size_t count = settings->count;
    if (count & (count - 1))
        return true;
    rfx_setting *larger;
    if (!RFX_NEW(arena, larger, RFX_MAX(2 * count, 1), error))
        return false;
    if (count)
        memcpy(larger, settings->items, count * sizeof *larger);
    rfx_arena_release(arena, settings->items);
    settings->items = larger;
    return true;
}

bool rfx_settings_append(rfx_settings *settings, rfx_setting setting, rfx_arena *arena,
                         rfx_error *error)
{
    const bool copied = setting.text
                            ? (setting.text = rfx_arena_strdup(arena, setting.text, error)) != NULL
                            : rfx_value_delay(&setting.value, 0, arena, error);
    if (!copied || !make_room(settings, arena, error))
        return false;
    settings->items[settings->count++] = setting;
    return true;
}

void rfx_settings_remove(rfx_settings *settings, const rfx_param *param)
{
    size_t kept = 0;
    for (size_t i = 0; i < settings->count; i++)
        if (settings->items[i].param != param)
            settings->items[kept++] = settings->items[i];
    settings->count = kept;
}

bool rfx_settings_put(rfx_settings *settings, rfx_setting setting, rfx_arena *arena,
                      rfx_error *error)
{
    rfx_settings_remove(settings, setting.param);
    return rfx_settings_append(settings, setting, arena, error);
}

const rfx_setting *rfx_settings_find(const rfx_settings *settings, const char *name)
{
    for (size_t i = settings->count; i-- > 0;)
        if (strcmp(settings->items[i].param->name, name) == 0)
            return &settings->items[i];
    return NULL;
}

static bool read_plain(const rfx_yaml *yaml, const yaml_node_t *node, const rfx_param *param,
                       rfx_arena *arena, rfx_settings *settings)
{
    rfx_param_text joined;
    const char *text = rfx_yaml_value(yaml, node, param, &joined);
    if (!text || !(rfx_param_check(param, text, yaml->error) || rfx_yaml_prefix_error(yaml, node)))
        return false;
    if (rfx_param_is_path(param) && strcmp(text, "-") == 0)
        return rfx_yaml_fail(yaml, node, "%s: '-' is for the command line; name a file",
                             param->name);
    const rfx_path path = rfx_path_resolve(yaml->name, text);
    return rfx_settings_append(
        settings,
        (rfx_setting){param, .text = rfx_param_names_file(param, text) ? path.text : text}, arena,
        yaml->error);
}

/* [0, 0, 8, 8] is one box, and [[0, 0, 8, 8]] or ['0,0,8,8'] is a list of them. */
static bool lists_repeats(const rfx_yaml *yaml, const yaml_node_t *node, const rfx_param *param)
{
    if (node->type != YAML_SEQUENCE_NODE || !rfx_param_is_repeatable(param))
        return false;
    if (!rfx_param_is_tuple(param) || rfx_yaml_count(node) == 0)
        return true;
    const yaml_node_t *first = rfx_yaml_item(yaml, node, 0);
    return first->type != YAML_SCALAR_NODE || strchr(rfx_yaml_text(first), ',');
}

bool rfx_settings_read_node(const rfx_yaml *yaml, const yaml_node_t *node, const rfx_param *param,
                            rfx_arena *arena, rfx_settings *settings)
{
    if (node->type == YAML_MAPPING_NODE && rfx_param_is_animatable(param)) {
        rfx_setting keyed = {.param = param};
        rfx_arena scratch = {0};
        const bool added = rfx_value_read_keys(yaml, node, param, &scratch, &keyed.value) &&
                           rfx_settings_append(settings, keyed, arena, yaml->error);
        rfx_arena_free(&scratch);
        return added;
    }
    if (!lists_repeats(yaml, node, param))
        return read_plain(yaml, node, param, arena, settings);
    for (size_t i = 0; i < rfx_yaml_count(node); i++)
        if (!read_plain(yaml, rfx_yaml_item(yaml, node, i), param, arena, settings))
            return false;
    return true;
}

bool rfx_settings_read(const rfx_yaml *yaml, const yaml_node_t *mapping, const rfx_param *table,
                       rfx_arena *arena, rfx_settings *settings)
{
    for (; table->name; table++) {
        const yaml_node_t *node = rfx_yaml_get(yaml, mapping, table->name);
        if (!node)
            continue;
        rfx_settings_remove(settings, table);
        if (!rfx_settings_read_node(yaml, node, table, arena, settings))
            return false;
    }
    return true;
}

bool rfx_setting_store(const rfx_setting *setting, void *values, rfx_error *error)
{
    if (setting->text)
        return rfx_text_is_formula(setting->param, setting->text) ||
               rfx_param_store(setting->param, setting->text, values, error);
    const rfx_keyframe largest = rfx_value_largest(&setting->value);
    rfx_param_store_components(setting->param, largest.values, values);
    return true;
}

bool rfx_settings_store(const rfx_settings *settings, void *values, rfx_error *error)
{
    RFX_EACH_SETTING (setting, settings)
        if (!rfx_setting_store(setting, values, error))
            return false;
    return true;
}

void rfx_settings_store_at(const rfx_settings *settings, void *values, double seconds)
{
    RFX_EACH_SETTING (setting, settings) {
        if (setting->text)
            continue;
        const rfx_keyframe now = rfx_value_at(&setting->value, seconds);
        rfx_param_store_components(setting->param, now.values, values);
    }
}

bool rfx_settings_compile(rfx_settings *settings, const rfx_clock *clock, rfx_time_range shown,
                          rfx_arena *arena, rfx_error *error)
{
    RFX_EACH_SETTING (setting, settings) {
        if (!setting->text || !rfx_text_is_formula(setting->param, setting->text))
            continue;
        if (!rfx_value_init_formula(&setting->value, setting->param, setting->text, clock, shown,
                                    arena, error))
            return false;
        setting->text = NULL;
    }
    return true;
}

bool rfx_settings_are_constant(const rfx_settings *settings)
{
    bool are_constant = true;
    RFX_EACH_SETTING (setting, settings)
        are_constant &= rfx_value_is_constant(&setting->value);
    return are_constant;
}

bool rfx_settings_have_formula(const rfx_settings *settings)
{
    bool have = false;
    RFX_EACH_SETTING (setting, settings)
        have |= rfx_value_is_formula(&setting->value);
    return have;
}

double rfx_settings_end(const rfx_settings *settings)
{
    double end = 0;
    RFX_EACH_SETTING (setting, settings)
        end = fmax(end, rfx_value_end(&setting->value));
    return end;
}

rfx_value rfx_settings_value(const rfx_settings *settings, const rfx_param *param)
{
    const rfx_setting *setting = rfx_settings_find(settings, param->name);
    if (setting && !setting->text)
        return setting->value;
    const char *text = setting ? setting->text : param->initial;
    const rfx_param alone = rfx_param_standalone(param);
    rfx_any_value stored = {0};
    rfx_value value = {0};
    /* The text was checked when it was given. */
    if (text && rfx_param_store(&alone, text, &stored, &(rfx_error){0}))
        rfx_param_to_components(param, &stored, value.constant.values);
    return value;
}

uint64_t rfx_setting_hash(const rfx_setting *setting)
{
    const uint64_t named = rfx_hash_text(0, setting->param->name);
    if (rfx_param_names_file(setting->param, setting->text))
        return 0;
    return setting->text ? rfx_hash_text(named, setting->text)
                         : rfx_value_hash(&setting->value, named);
}

uint64_t rfx_settings_hash(const rfx_settings *settings, uint64_t seed)
{
    uint64_t sum = 0;
    RFX_EACH_SETTING (setting, settings)
        sum += rfx_setting_hash(setting);
    return rfx_hash_number(seed, sum);
}
