/* From a project to its tree of nodes: the frame's size is chosen first, since scenes are made for
 * it. */
#include "media/bytes.h"
#include "project/clocks.h"
#include "project/destination_frame.h"

#include <math.h>

#define USUAL_SIZE ((rfx_size){1280, 720})

enum { LARGEST_UNSHRUNK = 3840 * 2160, SHRUNK_SIDE = 1920 };

static int64_t scaled(int side, rfx_rational scale)
{
    const rfx_int128 rounded = rfx_rational_round(rfx_rational_mul(rfx_rational_int(side), scale));
    return (int64_t)RFX_MAX(rounded, 1);
}

static bool resize(rfx_size *size, const rfx_frame_options *options, const char *name,
                   rfx_error *error)
{
    if (options->size.width)
        *size = options->size;
    if (!rfx_rational_is_set(options->scale))
        return true;
    if (options->size.width)
        return rfx_fail(error, "--size and --scale each set the size; give one");
    const int64_t width = scaled(size->width, options->scale),
                  height = scaled(size->height, options->scale);
    if (width > RFX_LONGEST_SIDE || height > RFX_LONGEST_SIDE)
        return rfx_fail(error,
                        "%s: frames of %lldx%lld are over the limit of %d a side; set a smaller "
                        "--scale or --size",
                        name, (long long)width, (long long)height, RFX_LONGEST_SIDE);
    *size = (rfx_size){(int)width, (int)height};
    return true;
}

/* A frame that grows by a fraction gets an even width, as video needs. */
static rfx_size grown(rfx_size size, int height)
{
    const double scale = fmin((double)height / size.height, (double)RFX_LONGEST_SIDE / size.width);
    if (scale <= 1)
        return size;
    const double width = size.width * scale;
    return (rfx_size){(int)(scale == floor(scale) ? width : 2 * round(width / 2)),
                      (int)lround(size.height * scale)};
}

/* A film's own size counts as an input's does, so only the job's outranks the destination. */
static bool follows_destination(const rfx_project *project)
{
    const rfx_frame_options *options = &project->options.frame;
    return project->destination && !options->size.width && !rfx_rational_is_set(options->scale);
}

/* The first input, if that is pixel art. */
typedef struct pixel_art {
    const rfx_layer_options *options;
    const rfx_node *source;
} pixel_art;

/* The size at which a film of size `own` would show the art unscaled, if the film enlarges it by a
 * whole factor, which may be 1. Otherwise 0x0. */
static rfx_size size_in_art_pixels(const pixel_art *art, rfx_size own)
{
    const rfx_frame_geometry frame = {.size = own, .canvas = own, .pixel = 1, .magnification = 1};
    const double scale =
        rfx_layer_place(art->options, art->source, &frame).box.width / art->source->size.width;
    const int factor = (int)RFX_CLAMP(scale, 1, RFX_LONGEST_SIDE);
    return factor == scale && own.width % factor == 0 && own.height % factor == 0
               ? (rfx_size){own.width / factor, own.height / factor}
               : (rfx_size){0};
}

/* A film that cannot be doubled may still change by a fraction that suits its art. 720p that shows
 * 360p becomes 1080p, or 360p. */
static rfx_size art_film_size(const rfx_destination *destination, rfx_size own, rfx_size fitted,
                              const pixel_art *art)
{
    const rfx_size unscaled = size_in_art_pixels(art, own);
    if (!unscaled.width || fitted.width == own.width)
        return fitted;
    const rfx_size whole = rfx_destination_frame(destination, unscaled, true);
    return whole.width % unscaled.width == 0 ? whole : fitted;
}

/* `size` is `own` after an effect has grown it. If that is too large, art takes a smaller whole
 * factor. */
static rfx_size destination_size(const rfx_project *project, rfx_size own, rfx_size size,
                                 const pixel_art *art)
{
    const rfx_destination *destination = project->destination;
    const rfx_size multiplied = rfx_destination_frame(destination, own, art),
                   fitted =
                       rfx_destination_frame(destination, size, art && !project->film_size.count);
    const bool multiplies = art && multiplied.width > own.width;
    if (art && project->film_size.count)
        return multiplies ? multiplied : art_film_size(destination, own, fitted, art);
    return multiplies && fitted.width < size.width ? multiplied : fitted;
}

/* `natural` is the size of the input called `name`. After a failure the frame is still filled in,
 * with about the right shape. */
static bool size_frame(const rfx_project *project, rfx_size natural, int least_height,
                       const pixel_art *art, const char *name, rfx_graph *graph, rfx_error *error)
{
    rfx_options from_file = {0};
    rfx_frame_options from_job = project->options.frame;
    rfx_size own = natural;
    bool fits = rfx_settings_store(&project->film_size, &from_file, error) &&
                resize(&own, &from_file.frame, name, error);
    const bool has_no_given_size =
        !project->film_size.count && !from_job.size.width && !rfx_rational_is_set(from_job.scale);
    const bool shrinks = has_no_given_size && (int64_t)own.width * own.height > LARGEST_UNSHRUNK;
    if (has_no_given_size)
        from_job.scale = shrinks ? rfx_rational_make(SHRUNK_SIDE, RFX_MAX(own.width, own.height))
                                 : rfx_rational_int(1);

    rfx_size size = own;
    fits = fits && resize(&size, &from_job, name, error);
    if (has_no_given_size)
        size = grown(size, least_height);
    const bool is_art_for_destination = follows_destination(project) && art;
    if (follows_destination(project))
        size = destination_size(project, own, size, art);
    if (fits && shrinks)
        rfx_monitor_note(graph->monitor, "%s: shrunk from %dx%d to %dx%d; --scale 1 keeps its size",
                         name, own.width, own.height, size.width, size.height);

    graph->frame = (rfx_frame_geometry){
        .size = size,
        .pixel = from_job.pixel,
        .art_factor =
            is_art_for_destination && size.width % own.width == 0 ? size.width / own.width : 1,
        .canvas = {RFX_CEIL_DIV(size.width, from_job.pixel),
                   RFX_CEIL_DIV(size.height, from_job.pixel)},
        .magnification =
            project->film ? fmin((double)size.width / own.width, (double)size.height / own.height)
                          : 1,
    };
    return fits;
}

/* Its asset stays loaded for the real plan. */
static const rfx_node *load_source(const rfx_project_layer *layer, rfx_inherited in,
                                   rfx_error *error)
{
    in.has_something_behind |= !layer->is_at_the_back || layer->shot->background.given;
    return rfx_node_create_source(layer->spec, in, error);
}

static rfx_size size_or(const rfx_node *source, rfx_size otherwise)
{
    return source && !source->traits.fits_frame ? source->size : otherwise;
}

static bool is_not(void *other, const rfx_spec *spec)
{
    return spec != other;
}

typedef struct height_search {
    const rfx_spec *layer;
    const rfx_node *source;
    int height;
} height_search;

/* Only the effects of the layer itself, and of all that it lies in, count. */
static bool raise_height(void *context, const rfx_spec *spec)
{
    height_search *search = context;
    if (spec->kind->least_height && !(rfx_spec_walk(spec, is_not, (void *)search->layer) &&
                                      rfx_spec_walk(search->layer, is_not, (void *)spec)))
        search->height = RFX_MAX(search->height, spec->kind->least_height(spec, search->source));
    return true;
}

static int find_least_height(const rfx_project *project, const rfx_project_layer *layer,
                             const rfx_node *source)
{
    height_search search = {layer->spec, source, 0};
    rfx_spec_walk(&project->root, raise_height, &search);
    return search.height;
}

/* The first input gives the size. Until that has loaded, the frame is 1280x720. */
static bool choose_frame(const rfx_project *project, const rfx_inherited *in, rfx_error *error)
{
    const rfx_project_layer *first = NULL;
    RFX_EACH (layer, project->layers.items, project->layers.count)
        first = !first && layer->input ? layer : first;
    const char *name = rfx_input_name_for_path(first           ? first->input
                                               : project->film ? project->film
                                                               : "--text");
    const bool fits = size_frame(project, USUAL_SIZE, 0, NULL, name, in->graph, error);
    if (project->natural_size.width)
        return size_frame(project, project->natural_size, 0, NULL, name, in->graph, error);
    if (!project->layers.count || (!project->film && project->options.frame.size.width) ||
        (rfx_settings_find(&project->film_size, "size") && !follows_destination(project)))
        return fits;
    const rfx_node *source = first ? load_source(first, *in, error) : NULL;
    const bool is_art = source && source->traits.is_pixel_art && !source->traits.fits_frame;
    return (source || !first) &&
           size_frame(project, size_or(source, USUAL_SIZE),
                      find_least_height(project, first ? first : project->layers.items, source),
                      is_art ? &(pixel_art){first->spec->values, source} : NULL, name, in->graph,
                      error);
}

/* The layers of a parallax pack have one width and many heights. On a command line they keep the
 * scale of the first of them, and stand on the frame's bottom. */
static bool match_scales(const rfx_project *project, const rfx_inherited *in, rfx_error *error)
{
    const rfx_project_layer *layers = project->layers.items;
    if (project->film || project->layers.count < 2 ||
        rfx_settings_find(&project->layer_overrides, "fit") ||
        rfx_settings_find(&project->layer_overrides, "anchor"))
        return true;
    rfx_size sizes[RFX_MOST_LAYERS];
    for (size_t i = 0; i < project->layers.count && layers[i].input; i++) {
        const rfx_node *source = load_source(&layers[i], *in, error);
        if (!source)
            return false;
        sizes[i] = size_or(source, (rfx_size){0});
        size_t first = 0;
        while (sizes[first].width != sizes[i].width)
            first++;
        rfx_layer_options *first_options = layers[first].spec->values,
                          *own = layers[i].spec->values;
        if (first < i && sizes[i].width) {
            own->scaled_like = sizes[first];
            own->anchor = first_options->anchor = RFX_ANCHOR_BOTTOM;
        }
    }
    return true;
}

static bool start_planning(const rfx_project *project, rfx_graph *graph, rfx_inherited *in,
                           rfx_error *error)
{
    const rfx_time_options *time = &project->options.time;
    size_t shots;
    const rfx_shot_options *first = rfx_project_drawn_shots(project, &shots)->values;
    graph->sequence_fps =
        rfx_rational_is_set(time->fps) ? time->fps : rfx_rational_int(RFX_USUAL_RATE);
    graph->has_length =
        time->frames || rfx_rational_is_set(time->duration) || rfx_rational_is_set(first->duration);
    graph->time_base = project->time_base;
    graph->has_one_shot = shots == 1;
    if (!project->outer)
        graph->exact_option = project->options.output.check       ? "--check"
                              : project->options.part.shard.count ? "--shard"
                                                                  : NULL;

    rfx_shot *whole;
    if (!RFX_NEW(&graph->arena, whole, 1, error))
        return false;
    *whole = (rfx_shot){
        .start = rfx_rational_int(0),
        .duration = project->sequence->running_time,
        .fade_in = rfx_rational_int(0),
        .background =
            rfx_settings_value(&project->settings, rfx_shared_param("background", &(rfx_scope){0})),
    };
    *in = (rfx_inherited){.graph = graph,
                          .shot = whole,
                          .clock_start = rfx_rational_int(0),
                          .has_something_behind = project->options.frame.background.given};
    return choose_frame(project, in, error);
}

bool rfx_project_measure(const rfx_project *project, rfx_graph *graph, rfx_error *error)
{
    return start_planning(project, graph, &(rfx_inherited){0}, error);
}

const rfx_node *rfx_project_plan(const rfx_project *project, rfx_graph *graph, rfx_report *report,
                                 rfx_error *error)
{
    rfx_inherited in = {0};
    const bool started = start_planning(project, graph, &in, error);
    in.report = report;
    rfx_node *root = started && match_scales(project, &in, error) &&
                             rfx_project_add_gain_formulas(project, graph, error)
                         ? rfx_node_create(&project->root, in, error)
                         : NULL;
    /* A film's options stay the same from one --shot to the next. */
    if (root && project->needs_scene && !project->film && report->scene.unit == 0) {
        rfx_layer_refuse_scene_option(report->layers.items[0], project->needs_scene, error);
        return NULL;
    }
    return root ? rfx_upscale_create(root, &in, error) : NULL;
}
