/* Loads a scene from a model, a picture or a scene file. */
#include "base/path.h"
#include "scene/scene.h"
#include "scene/world/builder.h"
#include "scene/world/hide.h"

#include <libavutil/avstring.h>
#include <stdlib.h>

static const rfx_param DURATION[] = {
    {.name = "duration", .type = RFX_TYPE_TIME, .min = 0.001, .max = RFX_MAX_SECONDS}, {0}};

bool rfx_path_is_scene_file(const char *path)
{
    return av_match_name(rfx_path_extension(path), "yaml,yml,json");
}

static bool use_single_model(rfx_scene *scene, rfx_model *model, const char *name, rfx_error *error)
{
    if (scene->options.up != RFX_UP_AUTO)
        model->z_up = scene->options.up == RFX_UP_Z;
    scene->model = model;
    rfx_error problem;
    bool usable =
        rfx_model_choose_clip(model, scene->options.animation, "idle", &scene->clip, &problem);
    RFX_EACH (pattern, scene->options.hidden.items, scene->options.hidden.count)
        usable = usable && rfx_model_hide(model, *pattern, &scene->world.arena, &problem);
    if (!usable)
        return rfx_fail(error, "%s: %.1500s", name, problem.message);
    rfx_actor actor = rfx_actor_at_rest();
    actor.model = model;
    actor.clip = scene->clip;
    return RFX_APPEND(scene->world.actors, actor) || rfx_out_of_memory(error);
}

static bool init_options(rfx_scene *scene, const rfx_settings *settings, const rfx_yaml *file,
                         rfx_error *error)
{
    return rfx_scene_options_init(&scene->options, settings, file, &scene->world.arena, error);
}

static void choose_maps(const rfx_scene *scene, rfx_model_loader *loader)
{
    loader->textures.color_only = scene->options.look.name == RFX_LOOK_PLAIN;
}

bool rfx_scene_load_model(rfx_scene *scene, rfx_bytes file, const char *path,
                          const rfx_settings *settings, rfx_model_loader loader, rfx_error *error)
{
    *scene = (rfx_scene){.origin = RFX_FROM_MODEL};
    if (!init_options(scene, settings, NULL, error)) {
        free(file.data);
        return false;
    }
    choose_maps(scene, &loader);
    rfx_model *model = rfx_world_import(&scene->world, &loader, file, path,
                                        rfx_model_loader_get_version(&loader, path), error);
    return model && use_single_model(scene, model, path, error);
}

bool rfx_scene_load_picture(rfx_scene *scene, const rfx_picture *picture, rfx_bounds rectangle,
                            rfx_texture_style style, const rfx_settings *settings, rfx_error *error)
{
    *scene = (rfx_scene){.origin = RFX_FROM_PICTURE};
    rfx_model *model;
    if (!RFX_NEW(&scene->world.arena, model, 1, error))
        return false;
    const bool made = rfx_model_make_billboard(model, picture, rectangle, style, error);
    rfx_arena_adopt(&scene->world.arena, &model->arena);
    return made && init_options(scene, settings, NULL, error) &&
           (scene->options.up != RFX_UP_Z ||
            rfx_fail(error, "--up is for a 3D model, and this is a picture")) &&
           use_single_model(scene, model, "a picture", error);
}

/* The duration of the longest script, camera move or clip, or the last key; 0 if there is none. */
static double natural_seconds(const rfx_scene *scene)
{
    double seconds = rfx_scene_options_last_key_time(&scene->options);
    RFX_EACH (actor, scene->world.actors.items, scene->world.actors.count)
        seconds = fmax(seconds, actor->script.count ? actor->script.seconds
                                : actor->clip       ? actor->clip->seconds
                                                    : 0);
    return fmin(seconds, DURATION->max);
}

static bool read_scene(rfx_scene *scene, const rfx_yaml *yaml, const rfx_settings *settings,
                       rfx_model_loader loader)
{
    const yaml_node_t *root = rfx_yaml_root(yaml),
                      *duration = rfx_yaml_get(yaml, root, DURATION->name);
    if (rfx_yaml_get(yaml, root, "shots"))
        return rfx_yaml_fail(
            yaml, root, "this is a film, not a scene; use `rasterfx render`, or `film` in a layer");
    rfx_key_set keys = {0};
    rfx_key_set_add_names(&keys, RFX_CHOICES("objects", "materials", "things"), RFX_KEY_LISTED);
    rfx_key_set_add_names(&keys, RFX_CHOICES("animation", "up", "hide"), RFX_KEY_UNLISTED);
    rfx_key_set_add_tables(
        &keys, RFX_TABLES(DURATION, rfx_scene_params, rfx_mirage_params, rfx_look_params),
        RFX_KEY_LISTED);
    if (!rfx_yaml_check_key_set(yaml, root, "a scene", &keys) ||
        (duration && !rfx_yaml_store(yaml, duration, DURATION, &scene->length)) ||
        !init_options(scene, settings, yaml, yaml->error))
        return false;
    if (scene->options.animation || scene->options.hidden.count || scene->options.up != RFX_UP_AUTO)
        return rfx_yaml_fail(
            yaml, root,
            "in a scene file, animation, hide and up belong to each model in `objects`");
    choose_maps(scene, &loader);
    rfx_keyed_values keyed = {&scene->world.arena, scene->options.formulas, 0};
    const bool built = rfx_world_build(&scene->world, yaml, &loader, &keyed);
    scene->options.formulas = keyed.formulas;
    scene->options.last_object_time = keyed.last_key_time;
    if (!built)
        return false;
    if (!duration && natural_seconds(scene) >= DURATION->min)
        scene->length = rfx_rational_make(llround(natural_seconds(scene) * 1000), 1000);
    return true;
}

bool rfx_scene_load_file(rfx_scene *scene, rfx_bytes file, const char *path,
                         const rfx_settings *settings, rfx_time_base time_base,
                         rfx_model_loader loader, rfx_error *error)
{
    *scene = (rfx_scene){.origin = RFX_FROM_SCENE_FILE};
    rfx_yaml yaml;
    const bool parsed = rfx_yaml_load(&yaml, file.data, file.size, path, error);
    free(file.data);
    yaml.time_base = time_base;
    const bool read = parsed && read_scene(scene, &yaml, settings, loader);
    if (parsed)
        rfx_yaml_free(&yaml);
    return read;
}

void rfx_scene_free(rfx_scene *scene)
{
    rfx_world_free(&scene->world);
    rfx_scene_options_free(&scene->options);
}
