#include "job/script.h"

#include "job/film_file.h"

#include <string.h>

static bool lay_out_inputs(rfx_script *script, const rfx_job *job, rfx_error *error)
{
    rfx_arena *arena = &script->arena;
    if (job->inputs.count > RFX_MOST_LAYERS)
        return rfx_fail(error,
                        "there are over %d inputs, and each would be a layer of one clip; "
                        "`rasterfx batch` renders them apart",
                        RFX_MOST_LAYERS);
    if (!RFX_NEW(arena, script->shots, 1, error) ||
        !RFX_NEW(arena, script->shots->layers, job->inputs.count, error))
        return false;
    rfx_scripted_shot *shot = &script->shots[script->shot_count++];
    shot->start = shot->transition.duration = rfx_whole(0);
    for (size_t i = 0; i < job->inputs.count; i++) {
        rfx_scripted_layer *layer = &shot->layers[shot->layer_count++];
        if (!(layer->input = rfx_arena_text(arena, job->inputs.items[i], error)) ||
            !RFX_NEW(arena, layer->steps, 1, error))
            return false;
        layer->steps[layer->step_count++].effect = job->effect;
    }
    return true;
}

/* A job's setting, and which of its parameter's repeats it is. */
typedef struct repeat {
    const rfx_setting *setting;
    size_t index, count;
} repeat;

static repeat repeat_of(const rfx_job *job, const rfx_setting *setting)
{
    repeat found = {.setting = setting};
    RFX_EACH_SETTING (other, &job->settings) {
        found.index += other->param == setting->param && other < setting;
        found.count += other->param == setting->param;
    }
    return found;
}

/* Among several inputs, a value is for all, or else each has its own. */
static bool check_repeats(repeat given, size_t inputs, const char *kind, rfx_error *error)
{
    return inputs < 2 || given.count == 1 || given.count == inputs ||
           rfx_fail(error, "--%s is given %zu times for %zu %s; give it once, or once for each",
                    given.setting->param->name, given.count, inputs, kind);
}

static bool is_for(repeat given, size_t input, size_t inputs)
{
    return inputs < 2 || given.count == 1 || given.index == input;
}

static bool give_to_layers(rfx_script *script, repeat given, bool is_shared, rfx_scope scope,
                           size_t inputs, rfx_error *error)
{
    if (is_shared && scope == RFX_OF_SCENE)
        script->needs_scene = given.setting->param;
    bool going = check_repeats(given, inputs, "inputs", error) &&
                 rfx_settings_put(&script->layer_overrides, *given.setting, &script->arena, error);
    RFX_EACH (shot, script->shots, script->shot_count) {
        for (size_t i = 0; going && i < shot->layer_count; i++) {
            rfx_scripted_layer *layer = &shot->layers[i];
            rfx_settings *settings = !is_shared              ? &layer->steps->settings
                                     : scope == RFX_OF_SCENE ? &layer->scene_settings
                                                             : &layer->settings;
            going = !is_for(given, i, inputs) ||
                    rfx_settings_put(settings, *given.setting, &script->arena, error);
        }
    }
    return going;
}

static bool replace_tracks(rfx_script *script, const rfx_job *job, size_t *count, rfx_error *error)
{
    const rfx_setting *audio = rfx_settings_find(&job->settings, rfx_track_params->name);
    *count = audio ? repeat_of(job, audio).count : 0;
    if (!audio)
        return true;
    if (!RFX_NEW(&script->arena, script->tracks, *count, error))
        return false;
    script->track_count = *count;
    return true;
}

static bool give_to_tracks(rfx_script *script, repeat given, size_t inputs, rfx_error *error)
{
    if (script->track_count == 0)
        return rfx_fail(error, "--%s needs sound; name a file with --audio",
                        given.setting->param->name);
    bool going = check_repeats(given, inputs, "audio files", error);
    for (size_t i = 0; going && i < script->track_count; i++)
        going =
            !is_for(given, i, inputs) ||
            rfx_settings_put(&script->tracks[i].settings, *given.setting, &script->arena, error);
    return going;
}

static bool give_out_settings(rfx_script *script, const rfx_job *job, rfx_error *error)
{
    size_t audio_files;
    bool going = replace_tracks(script, job, &audio_files, error);
    RFX_EACH_SETTING (setting, &job->settings)
        rfx_drop_rivals(&script->settings, setting->param);
    RFX_EACH_SETTING (setting, &job->settings) {
        rfx_scope scope;
        const bool is_shared = rfx_shared_param(setting->param->name, &scope) != NULL;
        if (is_shared && scope == RFX_OF_FILM)
            going =
                going && rfx_settings_append(&script->settings, *setting, &script->arena, error);
        else if (is_shared && scope == RFX_OF_TRACK)
            going = going && give_to_tracks(script, repeat_of(job, setting), audio_files, error);
        else
            going = going && give_to_layers(script, repeat_of(job, setting), is_shared, scope,
                                            job->inputs.count, error);
    }
    return going;
}

static bool settle(const rfx_param *table, const rfx_settings *settings, void *values,
                   rfx_error *error)
{
    return rfx_params_init(table, values, error) && rfx_store_settings(settings, values, error);
}

static bool check_order(rfx_rational first, rfx_rational second, const char *problem,
                        const char *place, rfx_error *error)
{
    if (!rfx_is_given(second) || rfx_is_less(rfx_or_zero(first), second))
        return true;
    rfx_set_error(error, "%s: %g s is not before %g s", problem, rfx_given_or(first, 0),
                  rfx_to_double(second));
    return rfx_blame(error, place);
}

static bool settle_layer(rfx_scripted_layer *layer, rfx_rational duration, rfx_arena *arena,
                         rfx_error *error)
{
    RFX_EACH (step, layer->steps, layer->step_count)
        if (!(step->values = rfx_arena_alloc(arena, 1, step->effect->values_size, error)) ||
            !settle(step->effect->info.params, &step->settings, step->values, error) ||
            (step->effect->check &&
             !(step->effect->check(step->values, error) || rfx_blame(error, layer->place))))
            return false;
    const rfx_layer_options *options = &layer->options;
    return settle(rfx_layer_params, &layer->settings, &layer->options, error) &&
           check_order(options->from, options->to,
                       "the layer never shows, as `from` must come before `to`", layer->place,
                       error) &&
           check_order(options->from, duration,
                       "the layer never shows, as `from` counts from the shot's start and must "
                       "come before its end",
                       layer->place, error);
}

static bool settle_parts(rfx_script *script, rfx_error *error)
{
    if (script->options.output.mute && script->track_count && script->tracks->place)
        script->track_count = 0;
    RFX_EACH (shot, script->shots, script->shot_count)
        RFX_EACH (layer, shot->layers, shot->layer_count)
            if (!settle_layer(layer, shot->options.duration, &script->arena, error))
                return false;
    RFX_EACH (track, script->tracks, script->track_count)
        if (!settle(rfx_track_params, &track->settings, &track->options, error) ||
            !check_order(track->options.offset, track->options.to,
                         "the track is never heard, as `offset` must come before `to`",
                         track->place, error) ||
            !check_order(track->options.offset, script->running_time,
                         "the track is never heard, as `offset` must come before the film's end",
                         track->place, error))
            return false;
    return true;
}

static bool read_film(rfx_script *script, const rfx_job *job, rfx_error *error)
{
    rfx_texts vars = {0};
    bool going = true;
    RFX_EACH_SETTING (setting, &job->settings)
        going = going && (strcmp(setting->param->name, "set") != 0 ||
                          rfx_texts_append(&vars, setting->text, error));
    going = going && rfx_read_film_file(script, job->inputs.items[0], &vars, error);
    rfx_texts_free(&vars);
    script->film_tracks = script->tracks;
    script->film_track_count = script->track_count;
    return going;
}

static bool check_part(const rfx_script *script, rfx_error *error)
{
    const rfx_part_options *part = &script->options.part;
    if (!script->film && (part->vars.count || part->shot))
        return rfx_fail(error, "--%s is for a film: rasterfx render FILM.yaml",
                        part->shot ? "shot" : "set");
    return (size_t)part->shot <= script->shot_count ||
           rfx_fail(error, "--shot %d: %s has %zu shot%s, counting from 1", part->shot,
                    script->film, script->shot_count, script->shot_count > 1 ? "s" : "");
}

bool rfx_write_script(rfx_script *script, const rfx_job *job, rfx_error *error)
{
    return (job->effect ? lay_out_inputs : read_film)(script, job, error) &&
           give_out_settings(script, job, error) && rfx_options_init(&script->options, error) &&
           rfx_store_settings(&script->settings, &script->options, error) &&
           settle_parts(script, error) && check_part(script, error);
}

void rfx_script_free(rfx_script *script)
{
    RFX_EACH (shot, script->shots, script->shot_count)
        RFX_EACH (layer, shot->layers, shot->layer_count) {
            rfx_params_free(rfx_layer_params, &layer->options);
            RFX_EACH (step, layer->steps, layer->step_count)
                if (step->values)
                    rfx_params_free(step->effect->info.params, step->values);
        }
    RFX_EACH (track, script->tracks, script->track_count)
        rfx_params_free(rfx_track_params, &track->options);
    rfx_options_free(&script->options);
    rfx_arena_free(&script->arena);
}
