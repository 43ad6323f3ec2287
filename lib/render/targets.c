/* A job's outputs: the format of each, and the clip that it would get alone. */
#include "compose/downscale.h"
#include "render/destination.h"
#include "render/render.h"
#include "render/sheet_frames.h"
#include "scene/gpu/gpu.h"

#include <string.h>

/* A turntable's GIF has this rate, and this share of the usual size, so that it can be posted. */
enum { TURNTABLE_GIF_RATE = 20, TURNTABLE_GIF_PERCENT = 55 };

const char *rfx_target_name(const rfx_target *target)
{
    const char *path = target->output.path;
    if (!path)
        return "null";
    return strcmp(path, "-") == 0 ? "standard output" : path;
}

static bool choose_formats(rfx_render *render, rfx_error *error)
{
    const rfx_output_options *options = &render->project.options.output;
    bool format_used =
        options->format == RFX_FORMAT_AUTO || render->project.options.compare.evidence;
    for (size_t i = 0; i < render->target_count; i++) {
        rfx_target *target = &render->targets[i];
        if (options->check && i == options->paths.count) {
            if (!rfx_render_choose_reference_format(render, target, error))
                return false;
        } else {
            target->output.path = options->paths.count ? options->paths.items[i] : NULL;
            if (!(target->planned_as = target->output.format =
                      rfx_format_find(target->output.path, options->format, error)))
                return false;
        }
        format_used = format_used || target->output.format->id == options->format;
    }
    return format_used ||
           rfx_fail(error,
                    "--format %s applies to no output: it is for -o -, or a name with no "
                    "known extension",
                    rfx_format_names[options->format]);
}

/* A reference that is only compared with is no video output. */
static bool change_codec(rfx_render *render, rfx_error *error)
{
    const char *codec = render->project.options.output.encoding.codec;
    rfx_target *video = NULL;
    RFX_EACH (target, render->targets, codec ? render->target_count : 0) {
        if (target->output.format->container && video)
            return rfx_fail(error, "--codec is for one video output; render the others apart");
        video = target->output.format->container ? target : video;
    }
    if (!video)
        return true;
    video->recoded = *video->output.format;
    video->planned_as = video->output.format = &video->recoded;
    return rfx_format_set_codec(&video->recoded, codec, error);
}

bool rfx_target_is_sheet(const rfx_render *render, const rfx_target *target)
{
    const rfx_part_options *options = &render->project.options.part;
    return (options->sheet || options->sheet_grid.width) && target->planned_as->one_frame;
}

static bool refuse_unused_sheet(const rfx_render *render, rfx_error *error)
{
    const rfx_part_options *options = &render->project.options.part;
    bool used = !options->sheet && !options->sheet_grid.width;
    RFX_EACH (target, render->targets, render->target_count)
        used |= rfx_target_is_sheet(render, target);
    return used ||
           rfx_fail(error, "--sheet is one picture, so it needs an output such as -o sheet.png");
}

bool rfx_render_name_targets(rfx_render *render, rfx_error *error)
{
    const rfx_options *options = &render->project.options;
    const size_t count = RFX_MAX(options->output.paths.count + (options->output.check != NULL), 1);
    if (!(render->targets = rfx_alloc(count, sizeof *render->targets, error)))
        return false;
    render->target_count = count;
    RFX_EACH (target, render->targets, count)
        target->lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    return rfx_refuse_unused_check_options(options, error) && choose_formats(render, error) &&
           change_codec(render, error) && rfx_render_name_atlases(render, error) &&
           refuse_unused_sheet(render, error) && rfx_render_choose_destination(render, error) &&
           rfx_render_limit_targets(render, error) && rfx_render_refuse_unshardable(render, error);
}

bool rfx_render_list_written(const rfx_render *render, rfx_strings *paths, rfx_error *error)
{
    const rfx_options *options = &render->project.options;
    const char *const reports[] = {options->compare.evidence, options->compare.junit};
    bool going = true;
    RFX_EACH (target, render->targets, render->target_count)
        going = going && (target->output.format->storage == RFX_NOT_STORED ||
                          rfx_strings_append(paths, target->output.path, error));
    RFX_EACH (report, reports, options->output.update ? 0 : RFX_COUNT(reports))
        going = going && (!*report || rfx_strings_append(paths, *report, error));
    return going;
}

/* With on-or-off alpha, transparency is kept only where the input or the background has it. */
static bool keeps_alpha(const rfx_render *render, const rfx_format *format)
{
    const rfx_color_option background = render->project.options.frame.background;
    return format->alpha == RFX_ALPHA_FULL ||
           (format->alpha == RFX_ALPHA_BINARY &&
            (background.given ? background.color == RFX_TRANSPARENT
                              : render->root->traits.has_alpha));
}

static void init_row(const rfx_project *project, rfx_target *target)
{
    const rfx_time_options *time = &project->options.time;
    const int columns = project->options.part.sheet_grid.width;
    const bool is_whole = !time->frames && !time->loops && !rfx_rational_is_set(time->start) &&
                          !rfx_rational_is_set(time->duration);
    size_t count;
    const rfx_spec *shots = rfx_project_drawn_shots(project, &count);
    const rfx_sheet_frames chosen = is_whole && !columns
                                        ? rfx_choose_sheet_frames(&target->film, shots, count)
                                        : (rfx_sheet_frames){0};
    if (chosen.count)
        rfx_contact_sheet_init_chosen(&target->sheet, &target->film, &chosen);
    else
        rfx_contact_sheet_init_row(&target->sheet, &target->film, columns);
}

/* A sheet shows the frames that a video would hold. */
static const rfx_format *film_format(const rfx_render *render, const rfx_target *target)
{
    if (rfx_target_is_atlas(render, target))
        return &rfx_atlas_frames_format;
    return rfx_target_is_sheet(render, target) ? &rfx_y4m_format : target->planned_as;
}

static bool is_turntable_gif(const rfx_render *render, const rfx_format *format)
{
    return format->id == RFX_FORMAT_GIF && render->report.has_turntable && !render->project.film &&
           render->project.layers.count == 1;
}

/* The frame keeps its size for the other outputs, so that each gets the bytes it would alone. */
static void shrink_turntable_gif(const rfx_render *render, rfx_target *target,
                                 rfx_clip_params *params)
{
    const rfx_frame_options *options = &render->project.options.frame;
    const rfx_destination *destination = render->project.destination;
    const rfx_size frame = render->graph.frame.size;
    if (options->size.width || rfx_rational_is_set(options->scale) || options->pixel > 1 ||
        (destination && destination->framing >= RFX_FRAMING_FIT))
        return;
    params->size = (rfx_size){RFX_CEIL_DIV(frame.width * TURNTABLE_GIF_PERCENT, 100),
                              RFX_CEIL_DIV(frame.height * TURNTABLE_GIF_PERCENT, 100)};
    rfx_downscale_init(&target->downscale, render->root, params->size);
    params->root = &target->downscale;
}

static bool plan_film(const rfx_render *render, rfx_target *target, rfx_error *error)
{
    const rfx_options *options = &render->project.options;
    const rfx_format *format = film_format(render, target);
    const rfx_shot_options *first_shot =
        rfx_project_drawn_shots(&render->project, &(size_t){0})->values;
    rfx_time_options time = options->time;
    rfx_clip_params params = {
        .graph = &render->graph,
        .root = render->root,
        .origin = first_shot->start,
        .timing = {.options = &time,
                   .name = rfx_target_name(target),
                   .monitor = &render->monitor,
                   .fastest_rate = format->max_fps,
                   .most_frames = format->max_frames,
                   .loops = format->loops,
                   .one_frame = format->one_frame},
        .keeps_alpha = keeps_alpha(render, format),
        .takes_palette = format->takes_palette,
        .rounds_to_frames = rfx_project_has_tempo(&render->project),
    };
    if (is_turntable_gif(render, format)) {
        if (!rfx_rational_is_set(time.fps))
            time.fps = rfx_rational_int(TURNTABLE_GIF_RATE);
        shrink_turntable_gif(render, target, &params);
    }
    rfx_render_limit_length(render, params.size.width ? params.size : render->graph.frame.size,
                            &params.timing);
    return rfx_render_choose_delivered_rate(render, &time.fps, error) &&
           rfx_clip_init(&target->film, &params, error);
}

static bool plan_clip(const rfx_render *render, rfx_target *target, rfx_error *error)
{
    const rfx_options *options = &render->project.options;
    const rfx_format *format = film_format(render, target);
    const rfx_cut_params params = {
        .shard = options->part.shard,
        .targets_bit_rate = format->takes_encoder_options &&
                            rfx_encoding_targets_bit_rate(&options->output.encoding),
        .frames_stand_alone = !format->takes_encoder_options,
    };
    const rfx_clip *film = &target->film;
    if (!render->is_preview && (format->open_muxer || format->joinable || params.shard.count) &&
        !rfx_clip_cut(&target->film, &params, error))
        return false;
    target->clip = *film;
    if (rfx_target_is_sheet(render, target)) {
        if (render->is_row)
            init_row(&render->project, target);
        else
            rfx_contact_sheet_init(&target->sheet, film, options->part.sheet_grid);
        target->clip = rfx_clip_of_node(render->gathered ? render->gathered : &target->sheet.node,
                                        film->fps, 1, film->kernels);
    }
    return !rfx_target_is_atlas(render, target) || rfx_target_plan_atlas(render, target, error);
}

/* A fill or a title has no filter, and so does not count. */
bool rfx_render_is_pixel_art(const rfx_render *render)
{
    bool has_art = false, has_other = render->report.scene.unit > 0;
    RFX_EACH (layer, render->report.layers.items, render->report.layers.count) {
        has_art |= (*layer)->filter == RFX_FILTER_NEAREST;
        has_other |= (*layer)->filter != RFX_FILTER_NEAREST && (*layer)->filter != RFX_FILTER_AUTO;
    }
    return render->graph.frame.pixel > 1 || (has_art && !has_other);
}

static rfx_rational speed_of(const rfx_layer *layer, const rfx_motion *motion)
{
    if (!layer || !layer->cycle)
        return rfx_rational_int(0);
    const rfx_rational speed = rfx_motion_find(motion, layer->cycle)->speed;
    return layer->speed_unit > 0 ? rfx_rational_from_double(
                                       rfx_rational_to_double(speed) * layer->speed_unit, 1000000)
                                 : speed;
}

static rfx_plan plan_of(const rfx_render *render, const rfx_target *target)
{
    const rfx_clip *film = &target->film, *clip = &target->clip;
    const rfx_report *report = &render->report;
    const rfx_layer *layer =
        render->graph.has_one_shot && report->layers.count ? report->layers.items[0] : NULL;
    const rfx_plan *scene = layer ? &report->scene : &(rfx_plan){0};
    const bool checked = rfx_render_is_checked(render, (size_t)(target - render->targets));
    return (rfx_plan){
        .path = target->output.format->storage == RFX_NOT_STORED && !checked ? NULL
                                                                             : target->output.path,
        .checked = checked,
        .format = rfx_format_names[target->planned_as->id],
        .filter = layer ? rfx_filter_names[RFX_MIN(layer->filter, RFX_FILTER_AREA)] : NULL,
        .width = target->planned_as->even_size ? rfx_even(clip->width) : clip->width,
        .height = target->planned_as->even_size ? rfx_even(clip->height) : clip->height,
        .fps = rfx_rational_to_fraction(film->fps),
        .speed = rfx_rational_to_fraction(speed_of(layer, &film->motion)),
        .first_frame = film->first,
        .frames = clip->frames,
        .seamless = film->timing.seamless && film->frames == film->timing.frames,
        .atlas_frames = (render->gathered_atlas ? render->gathered_atlas : &target->atlas)->frames,
        .unit = scene->unit,
        .wobble = scene->wobble,
        .dissolve = scene->dissolve,
        .mirage_start = scene->mirage_start,
        .max_size = target->max_size,
        .threads = render->graph.threads.count,
        .cpu = rfx_cpu_names[render->graph.cpu],
        .renderer = render->graph.gpu ? rfx_gpu_name(render->graph.gpu) : "cpu",
    };
}

bool rfx_render_plan_targets(rfx_render *render, rfx_error *error)
{
    RFX_EACH (target, render->targets, render->target_count)
        if (!plan_film(render, target, error))
            return false;
    if (!rfx_render_add_delivered_encoding(render, error))
        return false;
    if (rfx_graph_follows_sound(&render->graph) &&
        !rfx_render_measure_levels(render, &render->project.sound_levels, error))
        return false;
    RFX_EACH (target, render->targets, render->target_count) {
        if (!plan_clip(render, target, error))
            return false;
        const rfx_clip *clip = &target->clip;
        const rfx_plan plan = target->plan = plan_of(render, target);
        if (!rfx_target_check_delivery(render, target, error))
            return false;
        if (plan.width != clip->width || plan.height != clip->height)
            rfx_monitor_note(
                &render->monitor, "%s: 4:2:0 needs an even size, so %dx%d is padded to %dx%d",
                rfx_target_name(target), clip->width, clip->height, plan.width, plan.height);
    }
    return true;
}
