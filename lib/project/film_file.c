#include "project/film_file.h"

#include "project/shot_file.h"
#include "project/time_base.h"
#include "source/text_style.h"
#include "source/yaml_file.h"

bool rfx_is_film_key_group(const rfx_group *group)
{
    return group->scope == RFX_OF_FILM && group->params != rfx_part_params &&
           group->params != rfx_then_params && group->params != rfx_cache_params;
}

bool rfx_has_unquoted_null_format(const rfx_yaml *yaml, const yaml_node_t *mapping)
{
    const yaml_node_t *node = rfx_yaml_get(yaml, mapping, "format");
    return node && rfx_yaml_is_null(node);
}

void rfx_drop_null_format(rfx_settings *settings)
{
    const rfx_setting *format = rfx_settings_find(settings, "format"),
                      *output = rfx_settings_find(settings, "output");
    if (output && rfx_format_find(output->text, RFX_FORMAT_AUTO, &(rfx_error){0}))
        rfx_settings_remove(settings, format->param);
}

static bool move_to_film_size(const rfx_yaml *yaml, rfx_project *project)
{
    for (const char *const *key = RFX_CHOICES("size", "scale"); *key; key++) {
        const rfx_setting *setting = rfx_settings_find(&project->settings, *key);
        if (setting &&
            !rfx_settings_append(&project->film_size, *setting, &project->arena, yaml->error))
            return false;
        if (setting)
            rfx_settings_remove(&project->settings, setting->param);
    }
    return project->film_size.count < 2 ||
           rfx_yaml_fail(yaml, rfx_yaml_get(yaml, rfx_yaml_root(yaml), "scale"),
                         "size and scale each set the size; give one");
}

static bool read_time_base(rfx_yaml *yaml, rfx_project *project)
{
    rfx_time_base own;
    if (!rfx_time_base_read(yaml, rfx_yaml_root(yaml), &own) ||
        !rfx_project_set_time_base(project, &own, yaml->error))
        return false;
    yaml->time_base = project->time_base;
    return true;
}

static bool read_root(const rfx_yaml *yaml, rfx_project *project)
{
    const yaml_node_t *root = rfx_yaml_root(yaml);
    if (rfx_yaml_get(yaml, root, "objects"))
        return rfx_yaml_fail(
            yaml, root,
            "this is a scene, not a film; make it a layer's input, or use `rasterfx mirage`");
    if (root->type == YAML_SEQUENCE_NODE)
        return rfx_yaml_fail(yaml, root,
                             "a film is keys and values, with its list under `shots`; a list of "
                             "jobs is for `rasterfx batch`");
    rfx_key_set keys = {0};
    rfx_key_set_add_names(
        &keys,
        RFX_CHOICES("shots", "audio", "vars", "variants", "styles", RFX_FILM_WIDE_KEYS, "$schema"),
        RFX_KEY_LISTED);
    for (size_t i = 0; rfx_group_at(i); i++)
        if (rfx_is_film_key_group(rfx_group_at(i)))
            rfx_key_set_add_tables(&keys, RFX_TABLES(rfx_group_at(i)->params), RFX_KEY_LISTED);
    bool going = rfx_yaml_expect(yaml, root, YAML_MAPPING_NODE, "a film") &&
                 rfx_key_set_add_frame_effects(&keys, yaml, root) &&
                 rfx_yaml_check_key_set(yaml, root, "a film", &keys) && rfx_text_check_styles(yaml);
    for (size_t i = 0; going && rfx_group_at(i); i++)
        going = !rfx_is_film_key_group(rfx_group_at(i)) ||
                rfx_settings_read(yaml, root, rfx_group_at(i)->params, &project->arena,
                                  &project->settings);
    project->has_unquoted_null_format = rfx_has_unquoted_null_format(yaml, root);
    return going && move_to_film_size(yaml, project) && rfx_read_shots(yaml, project) &&
           rfx_read_tracks(yaml, project) &&
           rfx_read_frame_effects(yaml, root, project, &project->root);
}

bool rfx_read_film_file(rfx_project *project, const char *path, const rfx_strings *vars,
                        rfx_error *error)
{
    rfx_yaml yaml;
    if (!(project->film = rfx_arena_strdup(&project->arena, path, error)) ||
        !rfx_load_yaml_file(&yaml, path, error))
        return false;
    const bool read = rfx_path_names_add_film(&project->path_names, &yaml, vars) &&
                      rfx_variants_expand(&yaml, vars, &project->string_tables) &&
                      read_time_base(&yaml, project) && read_root(&yaml, project);
    rfx_yaml_free(&yaml);
    return read;
}
