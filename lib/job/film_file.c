#include "job/film_file.h"

#include "base/vars.h"
#include "input/bytes.h"
#include "scene/import/import.h"
#include "scene/options/options.h"
#include "scene/scene.h"

#include <stdlib.h>

enum { MOST_TABLES = 16 };

typedef struct reader {
    const rfx_yaml *yaml;
    rfx_arena *arena;
    rfx_error *error;
} reader;

static const rfx_param INPUT = {.name = "input", .type = RFX_TYPE_PATH};
static const rfx_param EFFECT = {.name = "effect", .type = RFX_TYPE_TEXT};

static bool keep_place(const reader *in, const yaml_node_t *node, const char **place)
{
    return (*place = rfx_arena_text(in->arena, rfx_yaml_place(in->yaml, node).message, in->error));
}

static bool expect_list(const reader *in, const yaml_node_t *node, const char *what, size_t most)
{
    return rfx_yaml_expect(in->yaml, node, YAML_SEQUENCE_NODE, what) &&
           (rfx_yaml_count(node) <= most ||
            rfx_yaml_fail(in->yaml, node, "%s holds over the limit of %zu", what, most));
}

void rfx_key_set_add_effect(rfx_key_set *keys, const rfx_effect *effect)
{
    rfx_key_set_add_tables(keys, RFX_TABLES(effect->info.params), RFX_KEY_LISTED);
    for (size_t i = 0; rfx_effect_at(i); i++)
        rfx_key_set_add_tables(keys, RFX_TABLES(rfx_effect_at(i)->params), RFX_KEY_IF_NULL);
}

/* The input is not open yet, so its name must tell. */
static bool is_named_as_model(const char *input)
{
    const rfx_bytes no_magic = {(uint8_t[]){0}, 1};
    return rfx_model_format_detect(no_magic, input) != RFX_NOT_A_MODEL;
}

void rfx_key_set_add_layer(rfx_key_set *keys, const char *input, bool is_mirage)
{
    const bool is_model = input && is_named_as_model(input),
               is_3d = !input || is_model || is_mirage || rfx_path_is_scene_file(input);
    if (input && !is_model)
        rfx_key_set_add_names(keys, RFX_CHOICES("animation", "up"), RFX_KEY_UNLISTED);
    if (!is_3d)
        rfx_key_set_add_names(keys, RFX_CHOICES("sky"), RFX_KEY_UNLISTED);
    rfx_key_set_add_tables(keys, RFX_TABLES(rfx_layer_params), RFX_KEY_LISTED);
    rfx_key_set_add_tables(keys, RFX_TABLES(rfx_scene_params, rfx_mirage_params, rfx_look_params),
                           is_3d ? RFX_KEY_LISTED : RFX_KEY_UNLISTED);
}

static bool read_effect_name(const reader *in, const yaml_node_t *node, rfx_step *step)
{
    rfx_error joined;
    const char *name =
        node ? rfx_yaml_value(in->yaml, node, &EFFECT, &joined) : rfx_still_effect.info.name;
    return name &&
           ((step->effect = rfx_effect_named(name, in->error)) || rfx_yaml_blame(in->yaml, node));
}

/* In a chain: a name, or {effect: NAME, ...}. */
static bool read_link(const reader *in, const yaml_node_t *node, rfx_step *step)
{
    if (node->type != YAML_MAPPING_NODE)
        return read_effect_name(in, node, step);
    const yaml_node_t *name = rfx_yaml_get(in->yaml, node, EFFECT.name),
                      *edge = rfx_yaml_get(in->yaml, node, "edge");
    if (!name)
        return rfx_yaml_fail(in->yaml, node,
                             "name this effect, as in {effect: darius, depth: 0.05}");
    rfx_param own_edge = *rfx_param_find(rfx_layer_params, "edge");
    own_edge.offset = 0;
    if (!read_effect_name(in, name, step))
        return false;
    rfx_key_set keys = {0};
    rfx_key_set_add_names(&keys, RFX_CHOICES("effect", "edge"), RFX_KEY_LISTED);
    rfx_key_set_add_effect(&keys, step->effect);
    return rfx_yaml_check_key_set(in->yaml, node, step->effect->info.name, &keys) &&
           rfx_read_settings(in->yaml, node, step->effect->info.params, in->arena,
                             &step->settings) &&
           (!edge || rfx_yaml_store(in->yaml, edge, &own_edge, &step->edge));
}

static bool read_chain(const reader *in, const yaml_node_t *chain, rfx_scripted_layer *layer)
{
    if (!expect_list(in, chain, EFFECT.name, RFX_MOST_EFFECTS) ||
        !RFX_NEW(in->arena, layer->steps, rfx_yaml_count(chain), in->error))
        return false;
    for (size_t i = 0; i < rfx_yaml_count(chain); i++) {
        const yaml_node_t *node = rfx_yaml_item(in->yaml, chain, i);
        if (!read_link(in, node, &layer->steps[i]))
            return false;
        if (i > 0 && layer->steps[i].effect->info.is_mirage)
            return rfx_yaml_fail(in->yaml, node,
                                 "the mirage works in 3D, so it must come first in a chain");
        layer->step_count++;
    }
    return true;
}

static bool refuse_others_keys(const reader *in, const yaml_node_t *node, const rfx_effect *own,
                               bool is_chain)
{
    for (size_t i = 0; rfx_effect_at(i); i++) {
        for (const rfx_param *param = rfx_effect_at(i)->params; param->name; param++) {
            const yaml_node_t *value = rfx_yaml_get(in->yaml, node, param->name);
            if (!value || rfx_param_find(own->info.params, param->name))
                continue;
            if (is_chain)
                return rfx_yaml_fail(in->yaml, value,
                                     "in a chain, %s goes with its effect: {effect: %s, %s: ...}",
                                     param->name, rfx_effect_at(i)->name, param->name);
            return rfx_yaml_fail(in->yaml, value, "the effect %s has no key '%s'; `effect: %s` has",
                                 own->info.name, param->name, rfx_effect_at(i)->name);
        }
    }
    return true;
}

static bool read_layer_keys(const reader *in, const yaml_node_t *node, bool is_chain,
                            rfx_scripted_layer *layer)
{
    const rfx_effect *lone = is_chain ? &rfx_still_effect : layer->steps->effect;
    const rfx_param *const *tables = RFX_TABLES(
        lone->info.params, rfx_layer_params, rfx_scene_params, rfx_mirage_params, rfx_look_params);
    const yaml_node_t *input = rfx_yaml_get(in->yaml, node, INPUT.name);
    rfx_key_set keys = {0};
    rfx_key_set_add_names(&keys, RFX_CHOICES("input", "effect"), RFX_KEY_LISTED);
    rfx_key_set_add_effect(&keys, lone);
    rfx_key_set_add_layer(&keys, input ? rfx_yaml_text(input) : "",
                          layer->steps->effect->info.is_mirage);
    bool going = refuse_others_keys(in, node, lone, is_chain) &&
                 rfx_yaml_check_key_set(in->yaml, node, "a layer", &keys) &&
                 rfx_read_settings(in->yaml, node, tables[0], in->arena, &layer->steps->settings) &&
                 rfx_read_settings(in->yaml, node, tables[1], in->arena, &layer->settings);
    for (tables += 2; going && *tables; tables++)
        going = rfx_read_settings(in->yaml, node, *tables, in->arena, &layer->scene_settings);
    layer->needs_scene = layer->scene_settings.count ? layer->scene_settings.items->param : NULL;
    return going;
}

static bool read_film_wide(const reader *in, rfx_settings *settings)
{
    for (const char *const *key = RFX_CHOICES(RFX_FILM_WIDE_KEYS); *key; key++) {
        const yaml_node_t *node = rfx_yaml_get(in->yaml, rfx_yaml_root(in->yaml), *key);
        if (node && !rfx_read_setting(in->yaml, node, rfx_param_find(rfx_layer_params, *key),
                                      in->arena, settings))
            return false;
    }
    return true;
}

/* A file's name, or a mapping. */
static bool read_layer(const reader *in, const yaml_node_t *node, rfx_scripted_layer *layer)
{
    const bool has_keys = node->type != YAML_SCALAR_NODE;
    if (has_keys && !rfx_yaml_expect(in->yaml, node, YAML_MAPPING_NODE, "a layer"))
        return false;
    const yaml_node_t *effect = rfx_yaml_get(in->yaml, node, EFFECT.name),
                      *input = has_keys ? rfx_yaml_get(in->yaml, node, INPUT.name) : node;
    if (effect && effect->type == YAML_SEQUENCE_NODE && !rfx_yaml_count(effect))
        effect = NULL;
    const bool is_chain = effect && effect->type == YAML_SEQUENCE_NODE;
    if (!(is_chain ? read_chain(in, effect, layer)
                   : RFX_NEW(in->arena, layer->steps, 1, in->error) &&
                         read_effect_name(in, effect, &layer->steps[layer->step_count++])) ||
        !read_film_wide(in, &layer->settings) ||
        (has_keys && !read_layer_keys(in, node, is_chain, layer)))
        return false;
    if (!input)
        return rfx_yaml_fail(in->yaml, node, "a layer needs an input, such as {input: sky.png}");
    rfx_settings path = {0};
    if (!rfx_read_setting(in->yaml, input, &INPUT, in->arena, &path))
        return false;
    layer->input = path.items->text;
    return keep_place(in, input, &layer->place);
}

/* A kind, or a mapping. */
static bool read_transition(const reader *in, const yaml_node_t *node, rfx_scripted_shot *shot)
{
    const rfx_param *table = rfx_transition_params;
    rfx_settings *settings = &shot->transition_settings;
    rfx_transition *transition = &shot->transition;
    if (!(node->type == YAML_SCALAR_NODE
              ? rfx_read_setting(in->yaml, node, table, in->arena, settings)
              : rfx_yaml_check_keys(in->yaml, node, "a transition", RFX_TABLES(table), NULL) &&
                    rfx_read_settings(in->yaml, node, table, in->arena, settings)) ||
        !rfx_params_init(table, transition, in->error) ||
        !rfx_store_settings(settings, transition, in->error))
        return false;
    RFX_EACH_SETTING (setting, settings)
        if (!rfx_transition_takes(transition->kind, setting->param->name))
            return rfx_yaml_fail(in->yaml, rfx_yaml_get(in->yaml, node, setting->param->name),
                                 "a %s takes no %s", table->choices[transition->kind],
                                 setting->param->name);
    if (transition->kind == RFX_CUT)
        transition->duration = rfx_whole(0);
    return true;
}

static bool read_shot(const reader *in, const yaml_node_t *node, rfx_scripted_shot *shot)
{
    const yaml_node_t *layers = rfx_yaml_get(in->yaml, node, "layers"),
                      *transition = rfx_yaml_get(in->yaml, node, "transition");
    shot->transition.duration = rfx_whole(0);
    if (!rfx_yaml_check_keys(in->yaml, node, "a shot", RFX_TABLES(rfx_shot_params),
                             RFX_CHOICES("layers", "transition")) ||
        !keep_place(in, node, &shot->place) ||
        !rfx_read_settings(in->yaml, node, rfx_shot_params, in->arena, &shot->settings) ||
        !rfx_store_settings(&shot->settings, &shot->options, in->error) ||
        (transition && !read_transition(in, transition, shot)) ||
        (layers && !expect_list(in, layers, "layers", RFX_MOST_LAYERS)) ||
        !RFX_NEW(in->arena, shot->layers, rfx_yaml_count(layers), in->error))
        return false;
    for (size_t i = 0; i < rfx_yaml_count(layers); i++)
        if (!read_layer(in, rfx_yaml_item(in->yaml, layers, i), &shot->layers[shot->layer_count++]))
            return false;
    return true;
}

/* Puts the newest shot at the end of the timeline. */
static bool schedule(const reader *in, const yaml_node_t *node, bool is_alone, rfx_script *script)
{
    rfx_scripted_shot *shot = &script->shots[script->shot_count - 1];
    const rfx_rational overlap = shot->transition.duration, duration = shot->options.duration;
    const yaml_node_t *transition = rfx_yaml_get(in->yaml, node, "transition");
    shot->start = rfx_whole(0);
    if (!rfx_is_given(duration))
        return is_alone || rfx_yaml_fail(in->yaml, node, "this shot needs a duration, such as 3s");
    if (rfx_is_less(duration, overlap))
        return rfx_yaml_fail(in->yaml, transition,
                             "this transition lasts %g s, but its shot only %g s; shorten the one "
                             "or lengthen the other",
                             rfx_to_double(overlap), rfx_to_double(duration));
    if (shot > script->shots) {
        const rfx_rational room =
            rfx_minus(shot[-1].options.duration, shot[-1].transition.duration);
        if (rfx_is_less(room, overlap))
            return rfx_yaml_fail(in->yaml, transition,
                                 "this transition lasts %g s, but the shot before has only %g s%s; "
                                 "shorten the one or lengthen the other",
                                 rfx_to_double(overlap), rfx_to_double(room),
                                 shot[-1].transition.duration.num ? " left after its own" : "");
        shot->start = rfx_coarsened(rfx_minus(script->running_time, overlap));
    }
    script->running_time = rfx_coarsened(rfx_plus(shot->start, duration));
    return !rfx_exceeds(script->running_time, RFX_LONGEST_SECONDS) ||
           rfx_yaml_fail(in->yaml, node, "here the film passes the limit of %d s",
                         RFX_LONGEST_SECONDS);
}

static bool read_shots(const reader *in, rfx_script *script)
{
    const yaml_node_t *root = rfx_yaml_root(in->yaml),
                      *shots = rfx_yaml_get(in->yaml, root, "shots");
    const size_t count = rfx_yaml_count(shots);
    if (count == 0)
        return rfx_yaml_fail(in->yaml, shots ? shots : root,
                             "a film needs shots, such as shots: [{layers: [{input: sky.png}]}]");
    if (!expect_list(in, shots, "shots", RFX_MOST_SHOTS) ||
        !RFX_NEW(in->arena, script->shots, count, in->error))
        return false;
    for (size_t i = 0; i < count; i++) {
        const yaml_node_t *node = rfx_yaml_item(in->yaml, shots, i);
        if (!read_shot(in, node, &script->shots[script->shot_count++]) ||
            !schedule(in, node, count == 1, script))
            return false;
    }
    return true;
}

bool rfx_read_track(const rfx_yaml *yaml, const yaml_node_t *node, rfx_arena *arena,
                    rfx_settings *settings)
{
    if (node->type == YAML_SCALAR_NODE)
        return rfx_read_setting(yaml, node, rfx_track_params, arena, settings);
    const char *keys[MOST_TABLES] = {NULL};
    for (size_t i = 0; rfx_track_params[i].name; i++)
        keys[i] = rfx_track_key(&rfx_track_params[i]);
    if (!rfx_yaml_check_keys(yaml, node, "an audio track", RFX_TABLES(NULL), keys))
        return false;
    for (size_t i = 0; keys[i]; i++) {
        const yaml_node_t *value = rfx_yaml_get(yaml, node, keys[i]);
        if (value && !rfx_read_setting(yaml, value, &rfx_track_params[i], arena, settings))
            return false;
    }
    return rfx_yaml_get(yaml, node, keys[0]) ||
           rfx_yaml_fail(yaml, node, "an audio track needs an input, such as {input: music.wav}");
}

/* One track, or a list of them. */
static bool read_audio(const reader *in, const yaml_node_t *audio, rfx_script *script)
{
    const bool is_list = audio->type == YAML_SEQUENCE_NODE;
    const size_t count = is_list ? rfx_yaml_count(audio) : 1;
    if ((is_list && !expect_list(in, audio, "audio", RFX_MOST_TRACKS)) ||
        !RFX_NEW(in->arena, script->tracks, count, in->error))
        return false;
    for (size_t i = 0; i < count; i++) {
        const yaml_node_t *node = is_list ? rfx_yaml_item(in->yaml, audio, i) : audio;
        rfx_audio_track *track = &script->tracks[script->track_count++];
        if (!rfx_read_track(in->yaml, node, in->arena, &track->settings) ||
            !keep_place(in, node, &track->place))
            return false;
    }
    return true;
}

bool rfx_is_film_key_group(const rfx_group *group)
{
    return group->scope == RFX_OF_FILM && group->params != rfx_part_params;
}

void rfx_drop_null_format(const rfx_yaml *yaml, const yaml_node_t *mapping, rfx_settings *settings)
{
    const yaml_node_t *node = rfx_yaml_get(yaml, mapping, "format");
    const rfx_setting *format = rfx_settings_find(settings, "format"),
                      *output = rfx_settings_find(settings, "output");
    if (node && rfx_yaml_is_null(node) && output &&
        rfx_format_find(output->text, RFX_FORMAT_AUTO, &(rfx_error){0}))
        rfx_settings_remove(settings, format->param);
}

static bool set_size_aside(const reader *in, rfx_script *script)
{
    for (const char *const *key = RFX_CHOICES("size", "scale"); *key; key++) {
        const rfx_setting *setting = rfx_settings_find(&script->settings, *key);
        if (setting && !rfx_settings_append(&script->film_size, *setting, in->arena, in->error))
            return false;
        if (setting)
            rfx_settings_remove(&script->settings, setting->param);
    }
    return script->film_size.count < 2 ||
           rfx_yaml_fail(in->yaml, rfx_yaml_get(in->yaml, rfx_yaml_root(in->yaml), "scale"),
                         "size and scale each set the size; give one");
}

static bool read_root(const reader *in, rfx_script *script)
{
    const yaml_node_t *root = rfx_yaml_root(in->yaml),
                      *audio = rfx_yaml_get(in->yaml, root, "audio");
    if (rfx_yaml_get(in->yaml, root, "objects"))
        return rfx_yaml_fail(
            in->yaml, root,
            "this is a scene, not a film; make it a layer's input, or use `rasterfx mirage`");
    if (root->type == YAML_SEQUENCE_NODE)
        return rfx_yaml_fail(in->yaml, root,
                             "a film is keys and values, with its list under `shots`; a list of "
                             "jobs is for `rasterfx batch`");
    const rfx_param *tables[MOST_TABLES] = {NULL};
    for (size_t i = 0, count = 0; rfx_group_at(i); i++)
        if (rfx_is_film_key_group(rfx_group_at(i)))
            tables[count++] = rfx_group_at(i)->params;
    bool going =
        rfx_yaml_check_keys(in->yaml, root, "a film", tables,
                            RFX_CHOICES("shots", "audio", "vars", RFX_FILM_WIDE_KEYS, "$schema"));
    for (size_t i = 0; going && tables[i]; i++)
        going = rfx_read_settings(in->yaml, root, tables[i], in->arena, &script->settings);
    if (going)
        rfx_drop_null_format(in->yaml, root, &script->settings);
    return going && set_size_aside(in, script) && (!audio || read_audio(in, audio, script)) &&
           read_shots(in, script);
}

bool rfx_load_yaml_file(rfx_yaml *yaml, const char *path, rfx_error *error)
{
    rfx_bytes file;
    if (!rfx_bytes_read_file(path, &file, error))
        return false;
    const bool loaded =
        rfx_yaml_load(yaml, file.data, file.size, rfx_input_name_for_path(path), error);
    free(file.data);
    return loaded;
}

bool rfx_read_film_file(rfx_script *script, const char *path, const rfx_texts *vars,
                        rfx_error *error)
{
    rfx_yaml yaml;
    if (!(script->film = rfx_arena_text(&script->arena, path, error)) ||
        !rfx_load_yaml_file(&yaml, path, error))
        return false;
    const bool read =
        rfx_fill_in_vars(&yaml, vars) && read_root(&(reader){&yaml, &script->arena, error}, script);
    rfx_yaml_free(&yaml);
    return read;
}
