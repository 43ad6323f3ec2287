#include "scene/options.h"

#include <strings.h>

static const rfx_param *const TABLES[] = {rfx_staging_params, rfx_mirage_params, rfx_look_params};

static bool store_named(rfx_scene_options *options, const char *name, const char *value,
                        rfx_error *error)
{
    const rfx_param *param = NULL;
    for (size_t i = 0; !param && i < RFX_COUNT(TABLES); i++)
        param = rfx_param_find(TABLES[i], name);
    return rfx_param_store(param, value, options, error);
}

/* The last value that the user gave, or NULL. */
static const char *setting(const rfx_texts *settings, const char *name)
{
    const char *value = NULL;
    for (size_t i = 0; i < settings->count; i += 2)
        if (strcmp(settings->items[i], name) == 0)
            value = settings->items[i + 1];
    return value;
}

/* Whether the user names another choice than the file does. */
static bool differs(const rfx_texts *settings, const rfx_yaml *file, const char *name)
{
    const yaml_node_t *own = rfx_yaml_get(file, rfx_yaml_root(file), name);
    return setting(settings, name) &&
           (!own || strcasecmp(rfx_yaml_text(own), setting(settings, name)) != 0);
}

/* Another look or camera sets aside all that the file says of its own. */
static bool is_overridden(const rfx_texts *settings, const rfx_yaml *file, const rfx_param *param)
{
    static const char *const of_the_camera[] = {"camera", "camera-offset", "camera-aim",  "eye",
                                                "target", "fov",           "mirage-start"};
    const bool new_camera =
        differs(settings, file, "camera") ||
        (setting(settings, "eye") && !rfx_yaml_get(file, rfx_yaml_root(file), "eye"));
    for (size_t i = 0; new_camera && i < RFX_COUNT(of_the_camera); i++)
        if (strcmp(param->name, of_the_camera[i]) == 0)
            return true;
    return setting(settings, param->name) ||
           (rfx_param_find(rfx_look_params, param->name) && differs(settings, file, "look"));
}

static rfx_keyframes *keyframes_for(rfx_scene_options *options, const rfx_param *param)
{
    if (strcmp(param->name, "eye") == 0)
        return &options->eye_keys;
    if (strcmp(param->name, "target") == 0)
        return &options->target_keys;
    return strcmp(param->name, "fov") == 0 ? &options->fov_keys : NULL;
}

static bool apply_file(rfx_scene_options *options, const rfx_texts *settings, const rfx_yaml *file,
                       rfx_arena *arena)
{
    for (size_t i = 0; i < RFX_COUNT(TABLES); i++) {
        for (const rfx_param *param = TABLES[i]; param->name; param++) {
            const yaml_node_t *node = rfx_yaml_get(file, rfx_yaml_root(file), param->name);
            if (!node || is_overridden(settings, file, param))
                continue;
            rfx_keyframes *keys =
                node->type == YAML_MAPPING_NODE ? keyframes_for(options, param) : NULL;
            if (!(keys ? rfx_read_keyframes(file, node, param, arena, keys)
                       : rfx_yaml_store(file, node, param, options)))
                return false;
        }
    }
    return true;
}

bool rfx_settle_scene_options(rfx_scene_options *options, const rfx_texts *settings,
                              const rfx_yaml *file, rfx_arena *arena, rfx_error *error)
{
    bool going = true;
    for (size_t i = 0; going && i < RFX_COUNT(TABLES); i++)
        going = rfx_params_init(TABLES[i], options, error);
    const yaml_node_t *files_look = file ? rfx_yaml_get(file, rfx_yaml_root(file), "look") : NULL;
    if (going && setting(settings, "look"))
        going = store_named(options, "look", setting(settings, "look"), error);
    else if (going && files_look)
        going = rfx_yaml_store(file, files_look, rfx_param_find(rfx_look_params, "look"), options);

    for (const char *const *preset = rfx_look_preset(options->look.name); going && *preset;
         preset += 2)
        going = store_named(options, preset[0], preset[1], error);
    going = going && (!file || apply_file(options, settings, file, arena));
    for (size_t i = 0; going && i < settings->count; i += 2)
        going = store_named(options, settings->items[i], settings->items[i + 1], error);
    return going;
}

void rfx_scene_options_free(rfx_scene_options *options)
{
    for (size_t i = 0; i < RFX_COUNT(TABLES); i++)
        rfx_params_free(TABLES[i], options);
}
