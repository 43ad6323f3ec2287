#include "project/film_file.h"

#include "project/time_base.h"
#include "source/text_style.h"
#include "source/yaml_file.h"

#include <stdlib.h>

enum { MOST_TABLES = 16 };

/* A style, or a mapping. */
static bool read_transition(const rfx_yaml *yaml, const yaml_node_t *node, rfx_arena *arena,
                            rfx_spec *spec)
{
    const rfx_param *table = rfx_transition_params;
    const rfx_transition_options *options = spec->values;
    spec->settings = (rfx_settings){0};
    if (!(node->type == YAML_SCALAR_NODE
              ? rfx_settings_read_node(yaml, node, table, arena, &spec->settings)
              : rfx_yaml_check_keys(yaml, node, "a transition", RFX_TABLES(table), NULL) &&
                    rfx_settings_read(yaml, node, table, arena, &spec->settings)) ||
        !rfx_spec_store_values(spec, yaml->error))
        return false;
    RFX_EACH_SETTING (setting, &spec->settings)
        if (!rfx_transition_takes(options->kind, setting->param->name))
            return rfx_yaml_fail(yaml, rfx_yaml_get(yaml, node, setting->param->name),
                                 "a %s takes no %s", table->choices[options->kind],
                                 setting->param->name);
    return true;
}

static bool check_shot_keys(const rfx_yaml *yaml, const yaml_node_t *node)
{
    rfx_key_set keys = {0};
    rfx_key_set_add_names(&keys, RFX_CHOICES("layers", "transition", RFX_SHOT_MOVE_KEYS),
                          RFX_KEY_LISTED);
    rfx_key_set_add_tables(&keys, RFX_TABLES(rfx_shot_params), RFX_KEY_LISTED);
    return rfx_yaml_expect(yaml, node, YAML_MAPPING_NODE, "a shot") &&
           rfx_key_set_add_frame_effects(&keys, yaml, node) &&
           rfx_yaml_check_key_set(yaml, node, "a shot", &keys);
}

static bool read_shot(const rfx_yaml *yaml, const yaml_node_t *node, rfx_project *project,
                      rfx_spec *shot)
{
    rfx_arena *arena = &project->arena;
    rfx_shot_options *options = shot->values;
    const yaml_node_t *layers = rfx_yaml_get(yaml, node, "layers"),
                      *transition = rfx_yaml_get(yaml, node, "transition");
    return check_shot_keys(yaml, node) &&
           (options->place = rfx_yaml_keep_place(yaml, node, arena)) &&
           rfx_settings_read(yaml, node, rfx_shot_params, arena, &shot->settings) &&
           rfx_settings_store(&shot->settings, options, yaml->error) &&
           (!transition || read_transition(yaml, transition, arena, rfx_shot_transition(shot))) &&
           rfx_read_layers(yaml, layers, project, shot) &&
           rfx_read_frame_effects(yaml, node, project, shot->children);
}

/* Puts the shot at the end of the timeline. */
static bool schedule(const rfx_yaml *yaml, const yaml_node_t *node, rfx_project *project,
                     const rfx_spec *shot)
{
    rfx_shot_options *options = shot->values;
    rfx_rational *end = &project->sequence->running_time;
    const rfx_rational overlap = rfx_shot_overlap(shot), duration = options->duration;
    const yaml_node_t *transition = rfx_yaml_get(yaml, node, "transition");
    if (!rfx_rational_is_set(duration))
        return project->shot_count == 1 ||
               rfx_yaml_fail(yaml, node, "this shot needs a duration, such as 3s");
    if (rfx_rational_less(duration, overlap))
        return rfx_yaml_fail(yaml, transition,
                             "this transition lasts %g s, but its shot only %g s; shorten the one "
                             "or lengthen the other",
                             rfx_rational_to_double(overlap), rfx_rational_to_double(duration));
    if (shot > project->shots) {
        const rfx_shot_options *before = shot[-1].values;
        const rfx_rational taken = rfx_shot_overlap(shot - 1),
                           room = rfx_rational_sub(before->duration, taken);
        if (rfx_rational_less(room, overlap))
            return rfx_yaml_fail(yaml, transition,
                                 "this transition lasts %g s, but the shot before has only %g s%s; "
                                 "shorten the one or lengthen the other",
                                 rfx_rational_to_double(overlap), rfx_rational_to_double(room),
                                 taken.num ? " left after its own" : "");
        options->start = rfx_rational_limit(rfx_rational_sub(*end, overlap));
    }
    *end = rfx_rational_limit(rfx_rational_add(options->start, duration));
    return !rfx_rational_exceeds(*end, RFX_MAX_SECONDS) ||
           rfx_yaml_fail(yaml, node, "here the film passes the limit of %d s", RFX_MAX_SECONDS);
}

static bool read_shots(const rfx_yaml *yaml, rfx_project *project)
{
    const yaml_node_t *root = rfx_yaml_root(yaml), *shots = rfx_yaml_get(yaml, root, "shots");
    const size_t count = rfx_yaml_count(shots);
    if (count == 0)
        return rfx_yaml_fail(yaml, shots ? shots : root,
                             "a film needs shots, such as shots: [{layers: [{input: sky.png}]}]");
    bool going = rfx_yaml_expect_list(yaml, shots, "shots", RFX_MOST_SHOTS) &&
                 rfx_project_start_shots(project, count, yaml->error);
    for (size_t i = 0; going && i < count; i++) {
        const yaml_node_t *node = rfx_yaml_item(yaml, shots, i);
        going = read_shot(yaml, node, project, &project->shots[i]) &&
                schedule(yaml, node, project, &project->shots[i]);
    }
    return going;
}

bool rfx_read_track(const rfx_yaml *yaml, const yaml_node_t *node, rfx_arena *arena,
                    rfx_settings *settings)
{
    if (node->type == YAML_SCALAR_NODE)
        return rfx_settings_read_node(yaml, node, rfx_track_params, arena, settings);
    const char *keys[MOST_TABLES] = {NULL};
    for (size_t i = 0; rfx_track_params[i].name; i++)
        keys[i] = rfx_track_param_key(&rfx_track_params[i]);
    if (!rfx_yaml_check_keys(yaml, node, "an audio track", RFX_TABLES(NULL), keys))
        return false;
    for (size_t i = 0; keys[i]; i++) {
        const yaml_node_t *value = rfx_yaml_get(yaml, node, keys[i]);
        if (value && !rfx_settings_read_node(yaml, value, &rfx_track_params[i], arena, settings))
            return false;
    }
    return rfx_yaml_get(yaml, node, keys[0]) ||
           rfx_yaml_fail(yaml, node, "an audio track needs an input, such as {input: music.wav}");
}

/* One track, or a list of them. */
static bool read_audio(const rfx_yaml *yaml, const yaml_node_t *audio, rfx_project *project)
{
    const bool is_list = audio->type == YAML_SEQUENCE_NODE;
    const size_t count = is_list ? rfx_yaml_count(audio) : 1;
    if ((is_list && !rfx_yaml_expect_list(yaml, audio, "audio", RFX_MOST_TRACKS)) ||
        !RFX_NEW(&project->arena, project->tracks, count, yaml->error))
        return false;
    for (size_t i = 0; i < count; i++) {
        const yaml_node_t *node = is_list ? rfx_yaml_item(yaml, audio, i) : audio;
        rfx_audio_track *track = &project->tracks[project->track_count++];
        if (!rfx_read_track(yaml, node, &project->arena, &track->settings) ||
            !(track->place = rfx_yaml_keep_place(yaml, node, &project->arena)))
            return false;
    }
    return true;
}

bool rfx_is_film_key_group(const rfx_group *group)
{
    return group->scope == RFX_OF_FILM && group->params != rfx_part_params;
}

bool rfx_has_bare_null_format(const rfx_yaml *yaml, const yaml_node_t *mapping)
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

static bool set_size_aside(const rfx_yaml *yaml, rfx_project *project)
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
    const yaml_node_t *root = rfx_yaml_root(yaml), *audio = rfx_yaml_get(yaml, root, "audio");
    if (rfx_yaml_get(yaml, root, "objects"))
        return rfx_yaml_fail(
            yaml, root,
            "this is a scene, not a film; make it a layer's input, or use `rasterfx mirage`");
    if (root->type == YAML_SEQUENCE_NODE)
        return rfx_yaml_fail(yaml, root,
                             "a film is keys and values, with its list under `shots`; a list of "
                             "jobs is for `rasterfx batch`");
    const rfx_param *tables[MOST_TABLES] = {NULL};
    for (size_t i = 0, count = 0; rfx_group_at(i); i++)
        if (rfx_is_film_key_group(rfx_group_at(i)))
            tables[count++] = rfx_group_at(i)->params;
    rfx_key_set keys = {0};
    rfx_key_set_add_names(
        &keys,
        RFX_CHOICES("shots", "audio", "vars", "variants", "styles", RFX_FILM_WIDE_KEYS, "$schema"),
        RFX_KEY_LISTED);
    rfx_key_set_add_tables(&keys, tables, RFX_KEY_LISTED);
    bool going = rfx_yaml_expect(yaml, root, YAML_MAPPING_NODE, "a film") &&
                 rfx_key_set_add_frame_effects(&keys, yaml, root) &&
                 rfx_yaml_check_key_set(yaml, root, "a film", &keys) && rfx_text_check_styles(yaml);
    for (size_t i = 0; going && tables[i]; i++)
        going = rfx_settings_read(yaml, root, tables[i], &project->arena, &project->settings);
    project->has_bare_null_format = rfx_has_bare_null_format(yaml, root);
    return going && set_size_aside(yaml, project) && (!audio || read_audio(yaml, audio, project)) &&
           read_shots(yaml, project) && rfx_read_frame_effects(yaml, root, project, &project->root);
}

bool rfx_read_film_file(rfx_project *project, const char *path, const rfx_strings *vars,
                        rfx_error *error)
{
    rfx_yaml yaml;
    if (!(project->film = rfx_arena_strdup(&project->arena, path, error)) ||
        !rfx_load_yaml_file(&yaml, path, error))
        return false;
    const bool read = rfx_variants_expand(&project->variants, &yaml, vars) &&
                      read_time_base(&yaml, project) && read_root(&yaml, project);
    rfx_yaml_free(&yaml);
    return read;
}
