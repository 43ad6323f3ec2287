#include "project/job_settings.h"

#include "project/film_file.h"
#include "source/text_style.h"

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

/* Among several inputs, a value is for all, or else each has its own. A list is always for all. */
static bool is_for_all(repeat given, size_t inputs)
{
    return inputs < 2 || given.count == 1 || rfx_param_is_repeatable(given.setting->param);
}

static bool check_repeats(repeat given, size_t inputs, const char *kind, rfx_error *error)
{
    return is_for_all(given, inputs) || given.count == inputs ||
           rfx_fail(error, "--%s is given %zu times for %zu %s; give it once, or once for each",
                    given.setting->param->name, given.count, inputs, kind);
}

static bool is_for(repeat given, size_t input, size_t inputs)
{
    return is_for_all(given, inputs) || given.index == input;
}

/* A list's first item replaces the list that was there, and its others follow that. */
static bool apply(rfx_project *project, repeat given, rfx_settings *settings, rfx_error *error)
{
    const bool follows = given.index > 0 && rfx_param_is_repeatable(given.setting->param);
    return (follows ? rfx_settings_append : rfx_settings_put)(settings, *given.setting,
                                                              &project->arena, error);
}

/* An option that no group shares is the effect's. */
static bool apply_to_layers(rfx_project *project, repeat given, bool is_shared, rfx_scope scope,
                            size_t inputs, rfx_error *error)
{
    if (is_shared && scope == RFX_OF_SCENE)
        project->needs_scene = given.setting->param;
    bool going = check_repeats(given, inputs, "inputs", error) &&
                 apply(project, given, &project->layer_overrides, error);
    for (size_t i = 0; going && i < project->layers.count; i++) {
        rfx_spec *layer = project->layers.items[i].spec;
        rfx_settings *settings = !is_shared              ? &layer->children->settings
                                 : scope == RFX_OF_SCENE ? &layer->other_settings
                                                         : &layer->settings;
        const bool is_outermost =
            project->layers.items[i].shot && !project->layers.items[i].is_nested;
        const bool applies = is_outermost || rfx_option_reaches_nested_layers(given.setting->param);
        going = !applies || !is_for(given, i, inputs) || apply(project, given, settings, error);
    }
    return going;
}

static bool replace_tracks(rfx_project *project, const rfx_job *job, size_t *count,
                           rfx_error *error)
{
    const rfx_setting *audio = rfx_settings_find(&job->settings, rfx_track_params->name);
    *count = audio ? repeat_of(job, audio).count : 0;
    if (!audio)
        return true;
    if (!RFX_NEW(&project->arena, project->tracks, *count, error))
        return false;
    project->track_count = *count;
    return true;
}

static bool apply_to_tracks(rfx_project *project, repeat given, size_t inputs, rfx_error *error)
{
    if (project->track_count == 0)
        return rfx_fail(error, "--%s needs sound; name a file with --audio",
                        given.setting->param->name);
    bool going = check_repeats(given, inputs, "audio files", error);
    for (size_t i = 0; going && i < project->track_count; i++)
        going =
            !is_for(given, i, inputs) || apply(project, given, &project->tracks[i].settings, error);
    return going;
}

static bool apply_to_film(rfx_project *project, rfx_setting setting, rfx_error *error)
{
    return rfx_path_names_fill(&project->path_names, &setting, error) &&
           rfx_settings_append(&project->settings, setting, &project->arena, error);
}

bool rfx_project_apply_job_settings(rfx_project *project, const rfx_job *job, rfx_error *error)
{
    size_t audio_files;
    bool going = replace_tracks(project, job, &audio_files, error);
    RFX_EACH_SETTING (setting, &job->settings)
        rfx_remove_alternatives(&project->settings, setting->param);
    RFX_EACH_SETTING (setting, &job->settings) {
        if (rfx_text_owns_param(setting->param))
            continue;
        rfx_scope scope = RFX_OF_LAYER;
        const bool is_shared = rfx_shared_param(setting->param->name, &scope) == setting->param;
        if (is_shared && scope == RFX_OF_FILM)
            going = going && apply_to_film(project, *setting, error);
        else if (is_shared && scope == RFX_OF_TRACK)
            going = going && apply_to_tracks(project, repeat_of(job, setting), audio_files, error);
        else
            going = going && apply_to_layers(project, repeat_of(job, setting), is_shared, scope,
                                             job->inputs.count, error);
    }
    if (going && project->has_unquoted_null_format && !rfx_settings_find(&job->settings, "format"))
        rfx_drop_null_format(&project->settings);
    return going;
}
