#include "scene/options/options.h"

#include "param/value_formula.h"

#include <math.h>
#include <strings.h>

static const rfx_param *const TABLES[] = {rfx_scene_params, rfx_mirage_params, rfx_look_params};

static bool store_named(rfx_scene_options *options, const char *name, const char *value,
                        rfx_error *error)
{
    const rfx_param *param = NULL;
    for (size_t i = 0; !param && i < RFX_COUNT(TABLES); i++)
        param = rfx_param_find(TABLES[i], name);
    return rfx_param_store(param, value, options, error);
}

/* Whether the user's value for `name` differs from the file's, which defaults to `fallback`. */
static bool differs(const rfx_settings *settings, const rfx_yaml *file, const char *name,
                    const char *fallback)
{
    const yaml_node_t *from_file = rfx_yaml_get(file, rfx_yaml_root(file), name);
    const rfx_setting *from_user = rfx_settings_find(settings, name);
    return from_user &&
           strcasecmp(from_file ? rfx_yaml_text(from_file) : fallback, from_user->text) != 0;
}

/* `camera` is the camera's name, or NULL. */
static const char *default_look(const char *camera)
{
    return camera && strcasecmp(camera, RFX_TURNTABLE_NAME) == 0
               ? "studio"
               : rfx_param_find(rfx_look_params, "look")->initial;
}

/* The user's value wins. Choosing another look or camera also drops the file's related values. */
static bool is_overridden(const rfx_settings *settings, const rfx_yaml *file,
                          const rfx_param *param)
{
    static const char *const camera_keys[] = {"camera",  "camera-offset", "camera-aim",   "eye",
                                              "target",  "fov",           "mirage-start", "ortho",
                                              "azimuth", "elevation",     "focus"};
    const bool new_camera =
        differs(settings, file, "camera", "") ||
        (rfx_settings_find(settings, "eye") && !rfx_yaml_get(file, rfx_yaml_root(file), "eye"));
    for (size_t i = 0; new_camera && i < RFX_COUNT(camera_keys); i++)
        if (strcmp(param->name, camera_keys[i]) == 0)
            return true;
    const yaml_node_t *camera = rfx_yaml_get(file, rfx_yaml_root(file), "camera");
    return rfx_settings_find(settings, param->name) ||
           rfx_settings_find(settings, rfx_text_format("scene-%s", param->name).chars) ||
           (rfx_param_find(rfx_look_params, param->name) &&
            differs(settings, file, "look", default_look(camera ? rfx_yaml_text(camera) : NULL)));
}

static rfx_value *keyframes_for(rfx_scene_options *options, const rfx_param *param)
{
    if (strcmp(param->name, "eye") == 0)
        return &options->eye_keys;
    if (strcmp(param->name, "target") == 0)
        return &options->target_keys;
    return strcmp(param->name, "fov") == 0 ? &options->fov_keys : NULL;
}

static bool read_file(const rfx_settings *settings, const rfx_yaml *file, rfx_arena *arena,
                      rfx_settings *all)
{
    for (size_t i = 0; i < RFX_COUNT(TABLES); i++) {
        for (const rfx_param *param = TABLES[i]; param->name; param++) {
            const yaml_node_t *node = rfx_yaml_get(file, rfx_yaml_root(file), param->name);
            if (node && !is_overridden(settings, file, param) &&
                !rfx_settings_read_node(file, node, param, arena, all))
                return false;
        }
    }
    return true;
}

static bool apply(rfx_scene_options *options, const rfx_setting *setting, rfx_arena *arena,
                  rfx_error *error)
{
    if (rfx_value_is_formula(&setting->value) &&
        !rfx_settings_append(&options->formulas, *setting, arena, error))
        return false;
    rfx_value *camera_keys = setting->text ? NULL : keyframes_for(options, setting->param);
    if (!camera_keys)
        return rfx_setting_store(setting, options, error) &&
               (setting->text || rfx_settings_append(&options->keyed, *setting, arena, error));
    *camera_keys = setting->value;
    if (!camera_keys->ease_given)
        camera_keys->ease = RFX_EASE_SMOOTH;
    return true;
}

bool rfx_scene_options_init(rfx_scene_options *options, const rfx_settings *settings,
                            const rfx_yaml *file, rfx_arena *arena, rfx_error *error)
{
    *options = (rfx_scene_options){0};
    rfx_settings all = {0};
    bool ok = !file || read_file(settings, file, arena, &all);
    ok = ok && rfx_settings_compile(&all, &rfx_unplaced_clock, (rfx_time_range){0}, arena, error);
    RFX_EACH_SETTING (setting, settings)
        ok = ok && rfx_settings_append(&all, *setting, arena, error);
    for (size_t i = 0; ok && i < RFX_COUNT(TABLES); i++)
        ok = rfx_params_init(TABLES[i], options, error);

    const rfx_setting *look = rfx_settings_find(&all, "look"),
                      *camera = rfx_settings_find(&all, "camera");
    ok = ok &&
         (look ? rfx_setting_store(look, options, error)
               : store_named(options, "look", default_look(camera ? camera->text : NULL), error));
    for (const char *const *preset = rfx_look_preset(options->look.name); ok && *preset;
         preset += 2)
        ok = store_named(options, preset[0], preset[1], error);
    RFX_EACH_SETTING (setting, &all)
        ok = ok && apply(options, setting, arena, error);
    options->antialias_given = rfx_settings_find(&all, "antialias");
    options->sun_given = rfx_settings_find(&all, "sun-azimuth");
    options->duration_given = file && rfx_yaml_get(file, rfx_yaml_root(file), "duration");
    return ok;
}

double rfx_scene_options_last_key_time(const rfx_scene_options *options)
{
    return fmax(fmax(fmax(rfx_value_end(&options->eye_keys), rfx_value_end(&options->target_keys)),
                     options->last_object_time),
                fmax(rfx_value_end(&options->fov_keys), rfx_settings_end(&options->keyed)));
}

rfx_keyframe rfx_scene_value_at(const rfx_value *value, const rfx_scene_time *time)
{
    if (!rfx_value_is_formula(value))
        return rfx_value_at(value, value->ignores_rate ? time->layer_seconds : time->seconds);
    rfx_formula_vars variables = time->shot;
    if (!value->ignores_rate)
        variables.time = time->seconds;
    return rfx_value_for_vars(value, &variables);
}

void rfx_scene_settings_store_at(const rfx_settings *settings, void *values,
                                 const rfx_scene_time *time)
{
    RFX_EACH_SETTING (setting, settings) {
        const rfx_keyframe key = rfx_scene_value_at(&setting->value, time);
        rfx_param_store_components(setting->param, key.values, values);
    }
}

rfx_scene_time rfx_scene_time_at(double seconds)
{
    return (rfx_scene_time){.seconds = seconds,
                            .ambient_seconds = 1,
                            .layer_seconds = seconds,
                            .shot = rfx_clock_vars(&rfx_unplaced_clock, seconds)};
}

void rfx_scene_options_free(rfx_scene_options *options)
{
    for (size_t i = 0; i < RFX_COUNT(TABLES); i++)
        rfx_params_free(TABLES[i], options);
}
