/* It is planned as a clip of its own, at the size that it is shown, and then played as a video is.
 */
#include "project/nested_film.h"

#include "base/file_info.h"
#include "graph/playback.h"
#include "graph/worker.h"
#include "project/film_mix.h"
#include "project/mix_measures.h"

#include <math.h>

enum { MOST_NESTED_FILMS = 10000, MOST_HEARD_PLAYS = 1000 };

/* It is enlarged to at most this many times as wide or tall as the canvas that shows it. */
enum { MOST_CANVASES = 2 };

typedef struct values {
    char *path;
    rfx_project *project;
} values;

static const rfx_param PARAMS[] = {
    {.name = "film", .type = RFX_TYPE_PATH, .help = "Another film, with its sound"},
    {0},
};

typedef struct film_node {
    rfx_node node;
    rfx_graph graph;
    rfx_clip clip;
    rfx_playback playback;
    double gain; /* for its own `loudness` */
} film_node;

typedef struct film_renderer {
    rfx_renderer base;
    rfx_graph graph; /* the node's, with what the job has chosen since it was planned */
    rfx_clip clip;
    rfx_worker worker;
    rfx_picture picture;
} film_renderer;

static bool open_film(rfx_renderer *base, rfx_error *error)
{
    film_renderer *renderer = (film_renderer *)base;
    const film_node *node = (const film_node *)base->node;
    renderer->graph = node->graph;
    renderer->graph.gpu = base->worker->clip->graph->gpu;
    renderer->graph.threads = base->worker->clip->graph->threads;
    renderer->clip = node->clip;
    renderer->clip.graph = &renderer->graph;
    base->picture = &renderer->picture;
    if (!rfx_picture_alloc(&renderer->picture, node->clip.width, node->clip.height, error))
        return false;
    renderer->picture.opaque = node->clip.opaque;
    return rfx_worker_init(&renderer->worker, &renderer->clip, RFX_FORM_RGBA, base->worker->threads,
                           error);
}

static void close_film(rfx_renderer *base)
{
    rfx_worker_free(&((film_renderer *)base)->worker);
    rfx_picture_free(&((film_renderer *)base)->picture);
}

/* Its own clip's time, and how much of that passes in a frame of the outer one. */
static rfx_rational own_time(const film_node *film, const rfx_clip *outer, rfx_rational time,
                             rfx_rational *step)
{
    const rfx_playback *playback = &film->playback;
    const rfx_rational own = rfx_playback_time(playback, &outer->motion, time);
    const rfx_rational speed = rfx_rational_from_double(
        fabs(rfx_playback_velocity(playback, &outer->motion, time)), RFX_MAX_DENOMINATOR);
    *step = rfx_rational_div(speed, outer->timing.fps);
    return rfx_timing_time_at(&film->clip.timing, rfx_rational_limit(own));
}

static bool seek(rfx_renderer *base, rfx_rational time, const rfx_view *view, rfx_error *error)
{
    (void)view;
    film_renderer *renderer = (film_renderer *)base;
    rfx_rational step;
    time = own_time((const film_node *)base->node, base->worker->clip, time, &step);
    if (!rfx_worker_seek_time(&renderer->worker, time, step, error))
        return false;
    for (int y = 0; y < renderer->picture.height; y++)
        rfx_worker_row(&renderer->worker, y, rfx_picture_row(&renderer->picture, y));
    return true;
}

/* Its cuts are not those of the outer film. */
static void summarize(const rfx_node *base, const rfx_worker *worker, rfx_rational time,
                      rfx_summary *summary)
{
    const film_node *film = (const film_node *)base;
    const uint64_t shots = summary->shots;
    rfx_rational step;
    time = own_time(film, worker->clip, time, &step);
    rfx_clip_summarize_time(&film->clip, time, step, summary);
    summary->shots = shots;
}

static const rfx_node_ops OPS = {sizeof(film_renderer), open_film, close_film, .seek = seek,
                                 .summarize = summarize};

/* A film of large pixels keeps its own size, and is enlarged as pixel art. */
static bool choose_size(film_node *film, rfx_project *project, const rfx_inherited *in,
                        rfx_error *error)
{
    rfx_frame_options *options = &project->options.frame;
    options->scale = rfx_rational_int(1);
    if (!rfx_project_measure(project, &film->graph, error))
        return false;
    const rfx_size size = film->node.size = film->graph.frame.size,
                   canvas = in->graph->frame.canvas;
    /* Measuring again at every depth would take exponential time. */
    if (!project->film_size.count)
        project->natural_size = size;
    film->node.traits.is_pixel_art = options->pixel > 1;
    const rfx_lengths_option *crop = &in->layer->options->crop;
    rfx_node shown = film->node;
    if (crop->given)
        shown.size = (rfx_size){(int)fmax(rfx_length_resolve(crop->width, size.width), 1),
                                (int)fmax(rfx_length_resolve(crop->height, size.height), 1)};
    const rfx_box box = rfx_layer_largest_box(in, &shown);
    const double wanted = fmax(box.width / shown.size.width, box.height / shown.size.height);
    const double longest =
        fmin(MOST_CANVASES * RFX_MAX(canvas.width, canvas.height), RFX_LONGEST_SIDE);
    const double most = fmax(longest / RFX_MAX(size.width, size.height), 1);
    if (options->pixel == 1)
        options->scale =
            rfx_rational_from_double(fmax(fmin(wanted, most), 0.001), RFX_MAX_DENOMINATOR);
    return true;
}

static bool plan_clip(film_node *film, const rfx_project *project, rfx_report *report,
                      rfx_error *error)
{
    const rfx_clip_params params = {
        .graph = &film->graph,
        .root = rfx_project_plan(project, &film->graph, report, error),
        .origin = rfx_rational_int(0),
        .timing = {.options = &project->options.time,
                   .name = project->film,
                   .monitor = film->graph.monitor},
        .keeps_alpha = true,
        .rounds_to_frames = rfx_project_has_tempo(project),
    };
    return params.root && rfx_clip_init(&film->clip, &params, error);
}

/* Adds one play of a track. `start` is when the nested film's clock reads 0 in the outer one. */
static bool add_track(rfx_audio_track track, const film_node *film, rfx_rational start,
                      const rfx_inherited *in, rfx_error *error)
{
    const rfx_layer_options *layer = in->layer->options;
    const rfx_shot *shot = in->shot;
    const rfx_rational first = film->clip.timing.start,
                       last = rfx_rational_add(first, film->playback.source.length);
    const rfx_rational from = rfx_rational_add(shot->start, rfx_rational_or_zero(layer->from));
    if (!rfx_rational_is_set(track.options.to))
        track.options.to = last;
    if (!rfx_track_trim(&track, first, last))
        return true;
    if (!rfx_track_retime(&track, start, film->playback.speed, &in->graph->arena, error))
        return false;
    rfx_track_amplify(&track, layer->gain * film->gain);
    if (!rfx_track_trim(&track, from,
                        rfx_rational_is_set(layer->to) ? rfx_rational_add(shot->start, layer->to)
                                                       : layer->to))
        return true;
    /* What plays at either end of the shot fades with its transition. */
    if (shot->fade_in.num && !rfx_rational_less(shot->start, track.options.offset))
        track.options.fade_in = shot->fade_in;
    if (rfx_rational_is_set(shot->fade_out)) {
        const rfx_rational end = rfx_rational_add(shot->start, shot->duration);
        if (!rfx_track_trim(&track, from, end))
            return true;
        if (shot->fade_out.num && !rfx_rational_less(track.options.to, end))
            track.options.fade_out = shot->fade_out;
    }
    return RFX_APPEND(in->report->sounds, track) || rfx_out_of_memory(error);
}

/* Its tracks join the outer film's mix, and only that has a limiter. */
static bool choose_gain(film_node *film, const rfx_project *project, rfx_tracks videos,
                        rfx_error *error)
{
    const rfx_rational lufs = project->options.output.loudness;
    film->gain = 1;
    if (!rfx_rational_is_set(lufs) || film->graph.is_silent)
        return true;
    const rfx_monitor without_notes = {.parent = film->graph.monitor};
    rfx_soundtrack soundtrack = {0};
    const rfx_mix mix = {{project->tracks, project->track_count},
                         videos,
                         rfx_project_loudness_range(project, &film->clip),
                         &soundtrack,
                         &without_notes};
    rfx_loudness_gain found = {0};
    const bool measured =
        rfx_mix_find_gain(&mix, RFX_OVERLOAD_KEPT, lufs, &film->graph, &found, error);
    rfx_soundtrack_free(&soundtrack);
    film->gain = found.gain;
    return measured;
}

static bool add_sound(film_node *film, const rfx_project *project, const rfx_report *inner,
                      const rfx_inherited *in, rfx_error *error)
{
    const rfx_playback *playback = &film->playback;
    const size_t videos = project->options.output.mute ? 0 : inner->sounds.count;
    in->layer->features[RFX_FEATURE_SOUND] = videos + project->track_count > 0;
    if (!in->layer->features[RFX_FEATURE_SOUND] || in->layer->options->gain == 0 ||
        !rfx_playback_is_steady_forward(playback))
        return true;
    const rfx_rational skipped = rfx_rational_add(playback->skip, film->clip.timing.start);
    rfx_rational start =
        rfx_rational_sub(playback->from, rfx_rational_div(skipped, playback->speed));
    const double end =
        in->graph->has_one_shot ? INFINITY : rfx_rational_to_double(in->shot->duration);
    bool going = choose_gain(film, project, (rfx_tracks){inner->sounds.items, videos}, error);
    for (int play = 0; going && play < (playback->cycle.laps ? MOST_HEARD_PLAYS : 1) &&
                       rfx_rational_to_double(start) < end;
         play++) {
        for (size_t i = 0; going && i < videos + project->track_count; i++)
            going = add_track(i < videos ? inner->sounds.items[i] : project->tracks[i - videos],
                              film, rfx_rational_add(in->shot->start, start), in, error);
        start = rfx_rational_limit(
            rfx_rational_add(start, rfx_rational_div(playback->period, playback->speed)));
    }
    return going;
}

static bool pass_on_report(const rfx_report *inner, rfx_report *outer, rfx_error *error)
{
    outer->untileable = outer->untileable ? outer->untileable : inner->untileable;
    outer->scene = outer->scene.unit == 0 ? inner->scene : outer->scene;
    RFX_EACH (font, inner->font_files.items, inner->font_files.count)
        if (!rfx_strings_append(&outer->font_files, *font, error))
            return false;
    return true;
}

static bool plan_playback(film_node *film, const rfx_inherited *in, rfx_error *error)
{
    const rfx_clip *clip = &film->clip;
    film->node.traits.opaque = clip->opaque;
    film->node.traits.has_alpha = !clip->opaque;
    film->node.bytes =
        clip->root->bytes + (size_t)clip->width * (size_t)clip->height * sizeof(rfx_pixel);
    const rfx_playback_source source = {.kind = RFX_VIDEO_CYCLE,
                                        .length = rfx_clip_time(clip, clip->frames),
                                        .frame_length = rfx_clip_time(clip, 1),
                                        .margin = rfx_clip_time(clip, 1)};
    rfx_motion *motion = rfx_playback_plan(&film->playback, &source, &film->node, in, error);
    if (motion)
        motion->rate = clip->fps;
    return motion != NULL;
}

/* Its formulas follow the outermost film's sound, at a fixed distance in time. */
static void set_sound_offset(rfx_project *project, const rfx_inherited *in)
{
    project->clock.sound_offset = project->outer->clock.sound_offset +
                                  rfx_rational_to_double(in->shot->start) -
                                  rfx_rational_to_double(in->layer->clock_offset) -
                                  rfx_rational_double_or(project->options.time.start, 0);
}

static bool check_sound_offset(const film_node *film, const rfx_inherited *in, rfx_error *error)
{
    const rfx_playback *playback = &film->playback;
    const rfx_rational end = in->layer->spec->shown.to;
    const bool repeats =
        playback->cycle.laps && rfx_rational_is_set(end) &&
        rfx_rational_less(rfx_rational_add(playback->source.length, playback->source.frame_length),
                          rfx_playback_played(playback, end));
    return !rfx_graph_follows_sound(&film->graph) ||
           (rfx_playback_is_steady_forward(playback) &&
            playback->speed.num == playback->speed.den && !repeats) ||
           rfx_fail(error,
                    "%s has a formula that follows the sound, so it can neither repeat nor take a "
                    "rate; make it as long as it shows",
                    in->layer->name);
}

static rfx_node *create(const rfx_spec *spec, rfx_node *child, const rfx_inherited *in,
                        rfx_error *error)
{
    rfx_project *project = ((const values *)spec->values)->project;
    rfx_graph *outer = in->graph;
    film_node *film = rfx_node_alloc(in, &OPS, sizeof *film, child, error);
    if (!film)
        return NULL;
    film->graph = rfx_graph_derive(outer);
    film->graph.outer = outer;
    film->clip.graph = &film->graph;
    in->layer->name = project->film;
    in->layer->features[RFX_FEATURE_FIT] = true;
    set_sound_offset(project, in);
    rfx_report report = {0};
    const bool planned =
        (RFX_APPEND(outer->nested_clips, &film->clip) || rfx_out_of_memory(error)) &&
        choose_size(film, project, in, error) && plan_clip(film, project, &report, error) &&
        plan_playback(film, in, error) && check_sound_offset(film, in, error) &&
        add_sound(film, project, &report, in, error) && pass_on_report(&report, in->report, error);
    rfx_graph_release_assets(&film->graph);
    rfx_report_free(&report);
    return planned ? &film->node : NULL;
}

const rfx_node_kind rfx_film_source = {
    .info = {.name = "film", .params = PARAMS}, .values_size = sizeof(values), .create = create};

static bool check_nesting(const rfx_project *outer, const char *path, rfx_error *error)
{
    const uint64_t identity = rfx_file_info_of(path).identity;
    for (int depth = 1; outer; outer = outer->outer, depth++) {
        if (rfx_file_info_of(outer->film).identity == identity)
            return rfx_fail(error, "%s would include itself", path);
        if (depth > RFX_MOST_NESTING)
            return rfx_fail(error, "films nest over the limit of %d deep", RFX_MOST_NESTING);
        if (outer->nested.count >= MOST_NESTED_FILMS)
            return rfx_fail(error, "there are over the limit of %d nested films",
                            MOST_NESTED_FILMS);
    }
    return true;
}

/* The outermost project owns it. */
static rfx_project *add_project(rfx_project *outer, rfx_error *error)
{
    rfx_project *outermost = outer, *project;
    while (outermost->outer)
        outermost = outermost->outer;
    if (!RFX_NEW(&outermost->arena, project, 1, error) ||
        !(RFX_APPEND(outermost->nested, project) || rfx_out_of_memory(error)))
        return NULL;
    project->outer = outer;
    return project;
}

bool rfx_nested_film_read(const rfx_yaml *yaml, const yaml_node_t *layer, const yaml_node_t *node,
                          rfx_project *project, rfx_spec *spec)
{
    const char *path = spec->settings.items->text;
    const yaml_node_t *vars = rfx_yaml_get(yaml, layer, "set");
    rfx_job *job = rfx_job_create_film(path, yaml->error);
    bool going = job && (!vars || rfx_read_vars(yaml, vars, job));
    RFX_EACH_SETTING (setting, &project->job->settings)
        going = going && (!rfx_option_reaches_nested_layers(setting->param) ||
                          rfx_settings_append(&job->settings, *setting, &job->arena, yaml->error));
    values *film = spec->values;
    going = going && ((check_nesting(project, path, yaml->error) &&
                       (film->project = add_project(project, yaml->error)) &&
                       rfx_project_init(film->project, job, yaml->error)) ||
                      rfx_yaml_prefix_error(yaml, node));
    rfx_job_destroy(&job);
    return going;
}
