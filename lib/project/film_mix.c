#include "project/film_mix.h"

#include "graph/clip.h"
#include "media/input.h"
#include "media/still/still.h"
#include "project/nested_film.h"
#include "scene/import/import.h"
#include "scene/scene.h"
#include "source/input.h"

/* Judged by its first bytes. A file that cannot be read is left for the plan to report. */
static bool may_be_video(const char *path, const rfx_graph *graph)
{
    rfx_error ignored;
    const rfx_dependencies *files = rfx_dependency_index_find(graph->files, path, &ignored);
    if (!files || rfx_dependencies_is_pipe(files))
        return true;
    if (files->is_pattern || rfx_path_is_scene_file(path))
        return false;
    uint8_t start[4096];
    rfx_bytes head = {start, sizeof start};
    rfx_input *input = rfx_input_open(path, graph->monitor, &ignored);
    const bool is_silent =
        input && rfx_input_read(input, 0, &head, graph->monitor, &ignored) &&
        (rfx_still_probe(head) || rfx_model_format_detect(head, path) != RFX_NOT_A_MODEL);
    rfx_input_close(input);
    return !is_silent;
}

/* Changes a copy of a spec to have every shot, but no layer that cannot be heard. */
// NOLINTNEXTLINE(misc-no-recursion): as deep as the tree
static bool keep_audible(rfx_spec *spec, bool *is_audible, rfx_graph *graph, rfx_error *error)
{
    const rfx_node_kind *kind = spec->kind;
    *is_audible = kind == &rfx_film_source ||
                  (kind == &rfx_input_source && may_be_video(spec->settings.items->text, graph));
    if (kind == &rfx_sequence_kind) {
        if (!(spec->values = rfx_arena_copy(&graph->arena, spec->values, kind->values_size, error)))
            return false;
        ((rfx_sequence_options *)spec->values)->only_shot = 0;
    }
    const rfx_spec all = *spec;
    if (all.child_count && !RFX_NEW(&graph->arena, spec->children, all.child_count, error))
        return false;
    spec->child_count = 0;
    RFX_EACH (child, all.children, all.child_count) {
        rfx_spec *copy = &spec->children[spec->child_count];
        bool is_heard;
        *copy = *child;
        if (!keep_audible(copy, &is_heard, graph, error))
            return false;
        *is_audible |= is_heard;
        spec->child_count += is_heard || (kind != &rfx_stack_kind && kind != &rfx_layers_source);
    }
    return true;
}

/* At least the length of the video that it plays, if any. */
static rfx_rational whole_length_of(const rfx_clip *clip)
{
    const rfx_rational asked = rfx_clip_time(clip, clip->frames),
                       video = rfx_rational_or_zero(clip->motion.video_end);
    return rfx_rational_less(asked, video) ? video : asked;
}

rfx_time_range rfx_project_loudness_range(const rfx_project *project, const rfx_clip *clip)
{
    if (rfx_rational_is_set(project->sequence->running_time))
        return (rfx_time_range){rfx_rational_int(0), project->sequence->running_time};
    const rfx_time_options *time = &project->options.time;
    const rfx_rational start = rfx_rational_or_zero(time->start),
                       video = rfx_rational_or_zero(clip->motion.video_end);
    const bool is_cut_from_video =
        rfx_rational_less(start, video) &&
        !(rfx_rational_is_set(time->duration) && rfx_rational_less(video, time->duration));
    return is_cut_from_video
               ? (rfx_time_range){rfx_rational_int(0), whole_length_of(clip)}
               : (rfx_time_range){start,
                                  rfx_rational_add(start, rfx_clip_time(clip, clip->frames))};
}

/* A shot with no duration lasts as long as a video of it would from 0. */
static bool measure_lone_shot(rfx_film_mix *mix, const rfx_project *project, const rfx_node *root,
                              rfx_error *error)
{
    rfx_time_options time = project->options.time;
    time.start = (rfx_rational){0};
    const rfx_clip_params params = {
        .graph = &mix->graph,
        .root = root,
        .origin = rfx_rational_int(0),
        .timing = {.options = &time,
                   .name = project->film ? project->film : "the clip",
                   .monitor = &mix->monitor},
    };
    rfx_clip clip;
    const bool timed = rfx_clip_init(&clip, &params, error);
    if (timed) {
        mix->length = whole_length_of(&clip);
        mix->loudness_range = rfx_project_loudness_range(project, &clip);
    }
    rfx_clip_free(&clip);
    return timed;
}

bool rfx_film_mix_plan(rfx_film_mix *mix, const rfx_project *project, const rfx_graph *graph,
                       rfx_error *error)
{
    if (mix->graph.cache)
        return true;
    mix->monitor.parent = graph->monitor;
    mix->graph = rfx_graph_derive(graph);
    mix->graph.monitor = &mix->monitor;
    mix->graph.is_silent = false;
    mix->length = project->sequence->running_time;
    mix->loudness_range = (rfx_time_range){rfx_rational_int(0), mix->length};
    rfx_project *whole = rfx_arena_copy(&mix->graph.arena, project, sizeof *project, error);
    if (!whole)
        return false;
    whole->options.part.shot = 0;
    if (rfx_rational_is_set(mix->length))
        return keep_audible(&whole->root, &(bool){0}, &mix->graph, error) &&
               rfx_project_plan(whole, &mix->graph, &mix->report, error);
    /* Any layer may set the length. The assets of a lone shot are loaded already. */
    const rfx_node *root = rfx_project_plan(whole, &mix->graph, &mix->report, error);
    return root && measure_lone_shot(mix, project, root, error);
}

void rfx_film_mix_free(rfx_film_mix *mix)
{
    rfx_report_free(&mix->report);
    rfx_graph_free(&mix->graph);
}
