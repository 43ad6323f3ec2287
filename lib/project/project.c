#include "project/project.h"

#include "effect/scanline.h"
#include "project/clocks.h"
#include "project/film_file.h"
#include "project/job_settings.h"
#include "project/then.h"
#include "project/time_base.h"
#include "project/title.h"
#include "source/input.h"

#include <stdlib.h>
#include <string.h>

bool rfx_project_set_time_base(rfx_project *project, const rfx_time_base *file, rfx_error *error)
{
    const rfx_settings *given = &project->job->settings;
    rfx_job *resolved = rfx_arena_copy(&project->arena, project->job, sizeof *resolved, error);
    if (!resolved)
        return false;
    project->time_base = rfx_time_base_choose(given, file);
    resolved->settings = (rfx_settings){0};
    RFX_EACH_SETTING (original, given) {
        rfx_setting setting = *original;
        rfx_param_text seconds;
        if ((setting.text &&
             !(setting.text = rfx_param_resolve_time(setting.param, setting.text,
                                                     project->time_base, &seconds, error))) ||
            !rfx_settings_append(&resolved->settings, setting, &project->arena, error))
            return false;
    }
    project->job = resolved;
    return true;
}

bool rfx_project_start_shots(rfx_project *project, size_t count, rfx_error *error)
{
    if (!rfx_spec_init(&project->root, &rfx_sequence_kind, count, &project->arena, error))
        return false;
    project->sequence = project->root.values;
    project->shots = project->root.children;
    project->shot_count = count;
    RFX_EACH (shot, project->shots, count) {
        if (!rfx_spec_init(shot, &rfx_shot_kind, 2, &project->arena, error) ||
            !rfx_spec_init(rfx_shot_transition(shot), &rfx_transition_kind, 0, &project->arena,
                           error) ||
            !rfx_settings_append(&rfx_shot_transition(shot)->settings,
                                 (rfx_setting){rfx_transition_params, .text = "cut"},
                                 &project->arena, error))
            return false;
        rfx_shot_options *options = shot->values;
        options->start = options->head = options->tail = rfx_rational_int(0);
    }
    return true;
}

bool rfx_project_add_layer(rfx_project *project, rfx_project_layer layer, rfx_error *error)
{
    return rfx_spec_wrap(layer.spec, &rfx_placement_kind, &project->arena, error) &&
           (RFX_APPEND(project->layers, layer) || rfx_out_of_memory(error));
}

bool rfx_project_add_backdrop(rfx_project *project, rfx_spec *spec, rfx_error *error)
{
    return rfx_spec_wrap(spec, &rfx_backdrop_kind, &project->arena, error) &&
           rfx_project_add_layer(project, (rfx_project_layer){.spec = spec->children}, error);
}

static bool lay_out_inputs(rfx_project *project, const rfx_job *job, rfx_error *error)
{
    rfx_arena *arena = &project->arena;
    const size_t count = job->inputs.count + rfx_job_has_title(job);
    if (count > RFX_MOST_LAYERS)
        return rfx_fail(error,
                        "there are over %d inputs, and each would be a layer of one clip; "
                        "`rasterfx batch` renders them apart",
                        RFX_MOST_LAYERS);
    bool going = rfx_project_set_time_base(project, NULL, error) &&
                 rfx_project_start_shots(project, 1, error) &&
                 rfx_spec_init(project->shots->children, &rfx_stack_kind, count, arena, error);
    for (size_t i = 0; going && i < job->inputs.count; i++) {
        rfx_spec *spec = &project->shots->children->children[i];
        const rfx_setting input = {rfx_input_source.info.params, .text = job->inputs.items[i]};
        going = rfx_spec_init(spec, &rfx_input_source, 0, arena, error) &&
                rfx_settings_append(&spec->settings, input, arena, error) &&
                rfx_spec_wrap(spec, job->effect, arena, error) &&
                rfx_project_add_layer(project,
                                      (rfx_project_layer){spec, project->shots->values,
                                                          spec->children->settings.items->text,
                                                          .is_at_the_back = i == 0},
                                      error);
    }
    return going && (job->inputs.count || rfx_project_add_title(project, job, job->effect, error));
}

/* It comes after the job's settings are applied, since those for layers are not for it. */
static bool add_caption(rfx_project *project, const rfx_job *job, rfx_error *error)
{
    return !job->inputs.count || !rfx_job_has_title(job) ||
           rfx_project_add_title(project, job, &rfx_still_effect, error);
}

static bool check_layers(const rfx_project *project, rfx_error *error)
{
    RFX_EACH (layer, project->layers.items, project->layers.count)
        if (layer->shot && rfx_rational_is_set(layer->shot->duration) &&
            !rfx_param_check_order(
                ((const rfx_layer_options *)layer->spec->values)->from,
                rfx_rational_add(layer->shot->duration, layer->shot->tail),
                "the layer never shows, as `from` counts from the shot's start and must "
                "come before its end",
                error))
            return rfx_error_prefix(error, layer->spec->place);
    return true;
}

/* From its shot's clock to the film's. */
static bool delay_track(rfx_audio_track *track, rfx_arena *arena, rfx_error *error)
{
    const rfx_rational start = track->shot->start;
    rfx_track_options *options = &track->options;
    options->offset =
        rfx_rational_limit(rfx_rational_add(start, rfx_rational_or_zero(options->offset)));
    if (rfx_rational_is_set(options->to))
        options->to = rfx_rational_limit(rfx_rational_add(start, options->to));
    RFX_EACH_SETTING (setting, &track->settings)
        if (!rfx_value_delay(&setting->value, rfx_rational_to_double(start), arena, error))
            return false;
    return true;
}

/* A muted film's tracks are stored too, since formulas still follow them. */
static bool store_tracks(rfx_project *project, rfx_error *error)
{
    RFX_EACH (track, project->tracks, project->track_count)
        if (!rfx_params_init(rfx_track_params, &track->options, error) ||
            !rfx_settings_store(&track->settings, &track->options, error) ||
            (track->shot && !delay_track(track, &project->arena, error)))
            return rfx_error_prefix(error, track->place);
    if (project->options.output.mute && project->tracks == project->film_tracks)
        project->track_count = 0;
    RFX_EACH (track, project->tracks, project->track_count)
        if (!rfx_param_check_order(track->options.offset, track->options.to,
                                   "the track is never heard, as `offset` must come before `to`",
                                   error) ||
            !rfx_param_check_order(
                track->options.offset, project->sequence->running_time,
                "the track is never heard, as `offset` must come before the film's end", error))
            return rfx_error_prefix(error, track->place);
    return true;
}

static bool read_film(rfx_project *project, const rfx_job *job, rfx_error *error)
{
    rfx_strings vars = {0};
    bool going = true;
    RFX_EACH_SETTING (setting, &job->settings)
        going = going && (strcmp(setting->param->name, "set") != 0 ||
                          rfx_strings_append(&vars, setting->text, error));
    going = going && rfx_read_film_file(project, job->inputs.items[0], &vars, error);
    rfx_strings_free(&vars);
    project->film_tracks = project->tracks;
    project->film_track_count = project->track_count;
    return going;
}

static bool find_shot_by_name(const rfx_project *project, const char *name, size_t *index,
                              rfx_error *error)
{
    const char **names = (const char **)rfx_alloc(project->shot_count + 1, sizeof *names, error);
    if (!names)
        return false;
    size_t count = 0;
    for (*index = 0; *index < project->shot_count; ++*index) {
        const char *own = ((const rfx_shot_options *)project->shots[*index].values)->name;
        if (own && strcmp(own, name) == 0)
            break;
        if (own)
            names[count++] = own;
    }
    if (*index == project->shot_count) {
        rfx_error_set(error, "--shot: %s has no shot called '%s'", project->film, name);
        if (count)
            rfx_error_suggest(error, name, names);
        else
            rfx_error_append(error, "; give a number from 1, or give the shot a `name`");
    }
    free((void *)names);
    return *index < project->shot_count;
}

static bool find_shot(const rfx_project *project, const char *text, size_t *index, rfx_error *error)
{
    rfx_rational number;
    if (!rfx_parse_number(text, &number))
        return find_shot_by_name(project, text, index, error);
    *index = (size_t)(number.num - 1);
    return (number.den == 1 && number.num >= 1 && number.num <= (rfx_int128)project->shot_count) ||
           rfx_fail(error, "--shot %s: %s has %zu shot%s, counting from 1", text, project->film,
                    project->shot_count, project->shot_count > 1 ? "s" : "");
}

static bool choose_shot(rfx_project *project, rfx_error *error)
{
    const rfx_part_options *part = &project->options.part;
    if (!project->film && (part->vars.count || part->shot))
        return rfx_fail(error, "--%s is for a film: rasterfx render FILM.yaml",
                        part->shot ? "shot" : "set");
    if (!part->shot)
        return true;
    size_t index;
    if (!find_shot(project, part->shot, &index, error))
        return false;
    project->sequence->only_shot = index + 1;
    return true;
}

bool rfx_project_init(rfx_project *project, const rfx_job *job, rfx_error *error)
{
    project->job = job;
    return rfx_job_check_title(job, error) &&
           rfx_path_names_add_job(&project->path_names, job, error) &&
           (job->effect ? lay_out_inputs : read_film)(project, job, error) &&
           rfx_project_apply_job_settings(project, project->job, error) &&
           add_caption(project, job, error) && rfx_options_init(&project->options, error) &&
           rfx_settings_store(&project->settings, &project->options, error) &&
           rfx_project_add_then(project, error) && rfx_spec_store_values(&project->root, error) &&
           check_layers(project, error) && store_tracks(project, error) &&
           rfx_project_compile_formulas(project, error) && choose_shot(project, error);
}

// NOLINTNEXTLINE(misc-no-recursion): only the outermost has any nested
void rfx_project_free(rfx_project *project)
{
    RFX_EACH (nested, project->nested.items, project->nested.count)
        rfx_project_free(*nested);
    free(project->nested.items);
    rfx_spec_free_values(&project->root);
    RFX_EACH (track, project->tracks, rfx_project_count_all_tracks(project))
        rfx_params_free(rfx_track_params, &track->options);
    rfx_options_free(&project->options);
    rfx_strings_free(&project->string_tables);
    rfx_path_names_free(&project->path_names);
    free(project->layers.items);
    rfx_arena_free(&project->arena);
}

const rfx_spec *rfx_project_drawn_shots(const rfx_project *project, size_t *count)
{
    *count = project->shot_count;
    /* A copy that plans the whole film's sound shares the sequence, but has no --shot. */
    return rfx_drawn_shots(project->shots, count,
                           project->options.part.shot ? project->sequence->only_shot : 0);
}
