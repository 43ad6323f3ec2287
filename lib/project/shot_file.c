#include "project/shot_file.h"

#include "base/hash.h"
#include "project/layer_file.h"

#include <stdlib.h>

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
                                 "%s %s takes no %s", options->kind == RFX_IRIS ? "an" : "a",
                                 table->choices[options->kind], setting->param->name);
    return true;
}

static bool check_shot_keys(const rfx_yaml *yaml, const yaml_node_t *node)
{
    rfx_key_set keys = {0};
    rfx_key_set_add_names(&keys, RFX_CHOICES("layers", "transition", "audio", RFX_SHOT_MOVE_KEYS),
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

/* `named` has the shots before it, by the hashes of their names. */
static bool check_name(const rfx_yaml *yaml, const yaml_node_t *node, const rfx_project *project,
                       rfx_spec *shot, rfx_map *named)
{
    const char *name = ((const rfx_shot_options *)shot->values)->name;
    if (!name)
        return true;
    node = rfx_yaml_get(yaml, node, "name");
    if (rfx_parse_number(name, &(rfx_rational){0}))
        return rfx_yaml_fail(
            yaml, node, "name: --shot would take '%s' for a shot's number; add a word to it", name);
    const uint64_t key = rfx_hash_text(0, name);
    const rfx_spec *other = rfx_map_get(named, key);
    return other ? rfx_yaml_fail(yaml, node, "name: shot %td is already called '%s'",
                                 other - project->shots + 1, name)
                 : rfx_map_put(named, key, shot, yaml->error);
}

/* `taken` is how much of the shot the transition lies over. */
static bool refuse_transition(const rfx_yaml *yaml, const yaml_node_t *node, const rfx_spec *shot,
                              rfx_rational taken, rfx_text room)
{
    const rfx_rational length = rfx_shot_transition_length(shot);
    return rfx_yaml_fail(
        yaml, rfx_yaml_get(yaml, node, "transition"),
        "this transition lasts %g s%s, but %s; shorten the one or lengthen the other",
        rfx_rational_to_double(length),
        rfx_rational_less(taken, length) ? ", half on each side of the cut" : "", room.chars);
}

/* How much of the shot its own transition lies over. */
static rfx_rational taken_at_start(const rfx_spec *shot)
{
    return rfx_rational_sub(rfx_shot_transition_length(shot),
                            ((const rfx_shot_options *)shot->values)->head);
}

/* Settles the shot's start, and the time that it and the one before show beyond their ends. */
static bool follow_previous(const rfx_yaml *yaml, const yaml_node_t *node, const rfx_spec *shot)
{
    rfx_shot_options *options = shot->values, *before = shot[-1].values;
    const rfx_cut_alignment align =
        ((const rfx_transition_options *)rfx_shot_transition(shot)->values)->align;
    const rfx_rational length = rfx_shot_transition_length(shot);
    if (align == RFX_BEFORE_CUT || align == RFX_ACROSS_CUT)
        options->head = rfx_rational_div(length, rfx_rational_int(align == RFX_ACROSS_CUT ? 2 : 1));
    if (align != RFX_OVERLAPPING)
        before->tail = taken_at_start(shot);

    const rfx_rational needed = rfx_rational_sub(length, before->tail),
                       taken = taken_at_start(shot - 1),
                       room = rfx_rational_sub(before->duration, taken),
                       cut = rfx_rational_limit(rfx_rational_add(before->start, before->duration));
    options->start =
        align == RFX_OVERLAPPING ? rfx_rational_limit(rfx_rational_sub(cut, length)) : cut;
    return !rfx_rational_less(room, needed) ||
           refuse_transition(yaml, node, shot, needed,
                             rfx_text_format("the shot before has only %g s%s",
                                             rfx_rational_to_double(room),
                                             taken.num ? " left after its own" : ""));
}

/* Puts the shot at the end of the timeline. The first has no cut to align its transition to. */
static bool schedule(const rfx_yaml *yaml, const yaml_node_t *node, rfx_project *project,
                     const rfx_spec *shot)
{
    const rfx_shot_options *options = shot->values;
    const rfx_rational duration = options->duration;
    if (!rfx_rational_is_set(duration))
        return project->shot_count == 1 ||
               rfx_yaml_fail(yaml, node, "this shot needs a duration, such as 3s");
    const bool follows = shot == project->shots || follow_previous(yaml, node, shot);
    if (rfx_rational_less(duration, taken_at_start(shot)))
        return refuse_transition(
            yaml, node, shot, taken_at_start(shot),
            rfx_text_format("its shot only %g s", rfx_rational_to_double(duration)));
    const rfx_rational end = project->sequence->running_time =
        rfx_rational_limit(rfx_rational_add(options->start, duration));
    return follows &&
           (!rfx_rational_exceeds(end, RFX_MAX_SECONDS) ||
            rfx_yaml_fail(yaml, node, "here the film passes the limit of %d s", RFX_MAX_SECONDS));
}

bool rfx_read_shots(const rfx_yaml *yaml, rfx_project *project)
{
    const yaml_node_t *root = rfx_yaml_root(yaml), *shots = rfx_yaml_get(yaml, root, "shots");
    const size_t count = rfx_yaml_count(shots);
    if (count == 0)
        return rfx_yaml_fail(yaml, shots ? shots : root,
                             "a film needs shots, such as shots: [{layers: [{input: sky.png}]}]");
    rfx_map named = {0};
    bool going = rfx_yaml_expect_list(yaml, shots, "shots", RFX_MOST_SHOTS) &&
                 rfx_project_start_shots(project, count, yaml->error);
    for (size_t i = 0; going && i < count; i++) {
        const yaml_node_t *node = rfx_yaml_item(yaml, shots, i);
        going = read_shot(yaml, node, project, &project->shots[i]) &&
                check_name(yaml, node, project, &project->shots[i], &named) &&
                schedule(yaml, node, project, &project->shots[i]);
    }
    free(named.slots);
    return going;
}
