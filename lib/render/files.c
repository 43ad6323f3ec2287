#include "render/files.h"

#include "base/hash.h"
#include "render/render.h"

#include <stdlib.h>

rfx_file_list rfx_file_list_init(rfx_dependency_index *index)
{
    return (rfx_file_list){.index = index, .conflicts = rfx_path_conflicts_init(&index->folders)};
}

void rfx_file_list_free(rfx_file_list *list)
{
    rfx_path_conflicts_free(&list->conflicts);
    free(list->inputs.slots);
}

bool rfx_file_list_add_input(rfx_file_list *list, const char *path, rfx_path_role role,
                             const char *place, rfx_error *error)
{
    if (rfx_map_get(&list->inputs, rfx_hash_text(0, path)))
        return true;
    const rfx_dependencies *input = rfx_dependency_index_find(list->index, path, error);
    return input && rfx_map_put(&list->inputs, rfx_hash_text(0, path), list, error) &&
           rfx_dependencies_protect(input, (rfx_path_use){.role = role, .place = place},
                                    &list->conflicts, error);
}

static bool add_tracks(rfx_file_list *list, const rfx_audio_track *tracks, size_t count,
                       const char *place, rfx_error *error)
{
    RFX_EACH (track, tracks, count)
        if (!rfx_file_list_add_input(
                list, rfx_settings_find(&track->settings, rfx_track_params->name)->text,
                RFX_PATH_INPUT, place, error))
            return false;
    return true;
}

/* Such as a LUT or a palette. */
static bool is_file_of_effect(const rfx_spec *spec, const rfx_setting *setting)
{
    return spec->kind->is_screen_effect && rfx_param_names_file(setting->param, setting->text);
}

typedef struct file_search {
    rfx_file_list *list;
    const char *place;
    rfx_error *error;
} file_search;

/* A batch lists its files before any job is planned, and --shot plans only some titles. */
static bool add_named_files(void *context, const rfx_spec *spec)
{
    const file_search *search = context;
    RFX_EACH_SETTING (setting, &spec->other_settings)
        if (rfx_param_is_path(setting->param) &&
            !rfx_file_list_add_input(search->list, setting->text, RFX_PATH_INPUT, search->place,
                                     search->error))
            return false;
    RFX_EACH_SETTING (setting, &spec->settings)
        if (is_file_of_effect(spec, setting) &&
            !rfx_file_list_add_input(search->list, setting->text, RFX_PATH_INPUT, search->place,
                                     search->error))
            return false;
    return true;
}

static bool add_inputs(rfx_file_list *list, const rfx_project *project, const char *place,
                       rfx_error *error)
{
    bool going = rfx_path_conflicts_add(
        &list->conflicts, (rfx_path_use){project->film, RFX_PATH_INPUT, .place = place}, NULL,
        error);
    RFX_EACH (layer, project->layers.items, project->layers.count)
        going = going && (!layer->input || rfx_file_list_add_input(list, layer->input,
                                                                   RFX_PATH_INPUT, place, error));
    RFX_EACH (table, project->string_tables.items, project->string_tables.count)
        going = going && rfx_file_list_add_input(list, *table, RFX_PATH_INPUT, place, error);
    return going &&
           rfx_spec_walk(&project->root, add_named_files, &(file_search){list, place, error}) &&
           add_tracks(list, project->tracks, project->track_count, place, error) &&
           add_tracks(list, project->film_tracks, project->film_track_count, place, error);
}

static bool add_reports(rfx_file_list *list, const rfx_options *options, const char *place,
                        rfx_error *error)
{
    const char *evidence = options->compare.evidence;
    return options->output.update ||
           (rfx_path_conflicts_add(
                &list->conflicts,
                (rfx_path_use){evidence, RFX_PATH_OUTPUT,
                               rfx_format_find(evidence, options->output.format, error) ==
                                   &rfx_png_sequence_format,
                               .place = place},
                NULL, error) &&
            rfx_path_conflicts_add(
                &list->conflicts,
                (rfx_path_use){options->compare.junit, RFX_PATH_OUTPUT, .place = place}, NULL,
                error));
}

bool rfx_file_list_add_render(rfx_file_list *list, const rfx_render *render, const char *place,
                              rfx_error *error)
{
    const rfx_options *options = &render->project.options;
    const rfx_output_options *output = &options->output;
    bool going = add_inputs(list, &render->project, place, error) &&
                 (!output->check || output->update ||
                  rfx_file_list_add_input(list, output->check, RFX_PATH_REFERENCE, place, error));
    RFX_EACH (nested, render->project.nested.items, render->project.nested.count)
        going = going && add_inputs(list, *nested, place, error);
    RFX_EACH (font, render->report.font_files.items, render->report.font_files.count)
        going = going && rfx_file_list_add_input(list, *font, RFX_PATH_INPUT, place, error);
    RFX_EACH (target, render->targets, render->target_count) {
        const rfx_storage storage = target->output.format->storage;
        const bool is_sequence = storage == RFX_STORED_AS_SEQUENCE;
        const rfx_path_use use = {.path = storage == RFX_NOT_STORED ? NULL : target->output.path,
                                  .role = RFX_PATH_OUTPUT,
                                  .is_sequence = is_sequence,
                                  .frames = target->film.timing.frames,
                                  .shard = is_sequence ? options->part.shard.number : 0,
                                  .place = place};
        const rfx_path_use sidecar = {target->output.sidecar.path, RFX_PATH_OUTPUT, .place = place};
        going = going && rfx_path_conflicts_add(&list->conflicts, use, NULL, error) &&
                rfx_path_conflicts_add(&list->conflicts, sidecar, NULL, error);
    }
    return going && add_reports(list, options, place, error);
}

bool rfx_render_check_paths(const rfx_render *render, rfx_error *error)
{
    rfx_file_list list = rfx_file_list_init(render->graph.files);
    const bool clear = rfx_file_list_add_render(&list, render, NULL, error) &&
                       rfx_path_conflicts_check(&list.conflicts, error);
    rfx_file_list_free(&list);
    return clear;
}

/* A walk over the inputs that a render uses, each once. With no hash, it checks them. */
typedef struct input_walk {
    const rfx_render *render;
    uint64_t *hash;
    rfx_map seen; /* each input's own hash */
    rfx_arena arena;
} input_walk;

static bool visit(input_walk *walk, const char *path, rfx_error *error)
{
    const rfx_dependencies *input =
        rfx_dependency_index_find(walk->render->graph.files, path, error);
    if (!input)
        return false;
    const uint64_t key = rfx_hash_text(0, path);
    uint64_t *known = rfx_map_get(&walk->seen, key);
    if (!known &&
        !(RFX_NEW(&walk->arena, known, 1, error) && rfx_map_put(&walk->seen, key, known, error) &&
          (walk->hash ? rfx_dependency_index_hash(walk->render->graph.files, input, known,
                                                  &walk->render->monitor, error)
                      : rfx_dependencies_check(input, error))))
        return false;
    if (walk->hash)
        *walk->hash = rfx_hash_number(*walk->hash, *known);
    return true;
}

typedef struct effect_walk {
    input_walk *inputs;
    rfx_error *error;
} effect_walk;

static bool visit_effect(void *context, const rfx_spec *spec)
{
    const effect_walk *walk = context;
    RFX_EACH_SETTING (setting, &spec->settings)
        if (is_file_of_effect(spec, setting) && !visit(walk->inputs, setting->text, walk->error))
            return false;
    return true;
}

static bool visit_project(input_walk *walk, const rfx_project *project, rfx_error *error)
{
    const rfx_shot_options *only = rfx_project_drawn_shots(project, &(size_t){0})->values;
    bool going = true;
    RFX_EACH (layer, project->layers.items, project->layers.count)
        if (layer->input && (!project->options.part.shot || layer->shot == only))
            going = going && visit(walk, layer->input, error);
    RFX_EACH (track, project->tracks, project->track_count)
        going = going && visit(walk, track->options.input, error);
    RFX_EACH (table, project->string_tables.items, project->string_tables.count)
        going = going && visit(walk, *table, error);
    return going && rfx_spec_walk(&project->root, visit_effect, &(effect_walk){walk, error});
}

/* What is not heard may still decide the levels that formulas follow, or the loudness. */
static bool visit_measured(input_walk *walk, rfx_error *error)
{
    const rfx_project *project = &walk->render->project;
    const rfx_report *whole = &walk->render->whole_mix.report;
    bool going = true;
    if (project->sound_levels.count)
        RFX_EACH (track, project->tracks, rfx_project_count_all_tracks(project))
            going = going && visit(walk, track->options.input, error);
    RFX_EACH (video, whole->sounds.items, project->options.part.shot ? whole->sounds.count : 0)
        going = going && visit(walk, video->options.input, error);
    return going;
}

static bool walk_inputs(input_walk walk, rfx_error *error)
{
    const rfx_project *project = &walk.render->project;
    const rfx_output_options *output = &project->options.output;
    bool going = !output->check || output->update || visit(&walk, output->check, error);
    going = going && visit_project(&walk, project, error) && visit_measured(&walk, error);
    RFX_EACH (nested, project->nested.items, project->nested.count)
        going = going && visit_project(&walk, *nested, error);
    RFX_EACH (font, walk.render->report.font_files.items, walk.render->report.font_files.count)
        going = going && visit(&walk, *font, error);
    free(walk.seen.slots);
    rfx_arena_free(&walk.arena);
    return going;
}

bool rfx_render_check_inputs(const rfx_render *render, rfx_error *error)
{
    return walk_inputs((input_walk){.render = render}, error);
}

// NOLINTNEXTLINE(readability-non-const-parameter): written through the walk
bool rfx_render_hash_inputs(const rfx_render *render, uint64_t *hash, rfx_error *error)
{
    return walk_inputs((input_walk){.render = render, .hash = hash}, error);
}
