/* A job's outputs, each with the film that it would get alone: planned, checked, then written. */
#include "render/render.h"

#include "paint/painter.h"
#include "render/files.h"

#include <stdlib.h>
#include <string.h>

/* Of sources that no shot on screen holds. */
#define IDLE_SOURCE_BYTES ((size_t)32 << 20)

static const char *name_of(const rfx_output *output)
{
    if (!output->path)
        return "null";
    return strcmp(output->path, "-") == 0 ? "standard output" : output->path;
}

static rfx_task task_of(rfx_render *render, const rfx_destination *aim)
{
    return (rfx_task){
        .feed = &aim->feed,
        .encoding = &render->script.options.output.encoding,
        .format = aim->output.format,
        .threads = render->machine.threads,
        .watch = &render->watch,
    };
}

static bool choose_formats(rfx_render *render, rfx_error *error)
{
    const rfx_output_options *options = &render->script.options.output;
    bool format_used =
        options->format == RFX_FORMAT_AUTO || render->script.options.compare.evidence;
    for (size_t i = 0; i < render->target_count; i++) {
        rfx_destination *aim = &render->targets[i];
        if (options->check && i == options->paths.count) {
            if (!rfx_choose_reference_format(render, aim, error))
                return false;
        } else {
            aim->output.path = options->paths.count ? options->paths.items[i] : NULL;
            if (!(aim->planned_as = aim->output.format =
                      rfx_format_find(aim->output.path, options->format, error)))
                return false;
        }
        format_used = format_used || aim->output.format->id == options->format;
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
    const char *codec = render->script.options.output.encoding.codec;
    rfx_destination *video = NULL;
    RFX_EACH (aim, render->targets, codec ? render->target_count : 0) {
        if (aim->output.format->container && video)
            return rfx_fail(error, "--codec is for one video output; render the others apart");
        video = aim->output.format->container ? aim : video;
    }
    if (!video)
        return true;
    video->recoded = *video->output.format;
    video->planned_as = video->output.format = &video->recoded;
    return rfx_format_set_codec(&video->recoded, codec, error);
}

static bool is_sheet(const rfx_render *render, const rfx_destination *aim)
{
    const rfx_part_options *options = &render->script.options.part;
    return (options->sheet || options->sheet_grid.width) && aim->planned_as->one_frame;
}

static bool refuse_idle_sheet(const rfx_render *render, rfx_error *error)
{
    const rfx_part_options *options = &render->script.options.part;
    bool used = !options->sheet && !options->sheet_grid.width;
    RFX_EACH (aim, render->targets, render->target_count)
        used |= is_sheet(render, aim);
    return used ||
           rfx_fail(error, "--sheet is one picture, so it needs an output such as -o sheet.png");
}

static rfx_plan plan_of(const rfx_render *render, const rfx_destination *aim)
{
    const rfx_film *film = &aim->film;
    const rfx_shot *shot = render->cast.shots;
    const rfx_layer *layer =
        render->cast.shot_count == 1 && shot->layer_count ? shot->layers : NULL;
    const rfx_plan *scene = layer ? &render->cast.scene_figures : &(rfx_plan){0};
    const bool checked = rfx_is_checked(render, (size_t)(aim - render->targets));
    return (rfx_plan){
        .path = aim->output.format->storage == RFX_NOT_STORED && !checked ? NULL : aim->output.path,
        .checked = checked,
        .format = rfx_format_names[aim->planned_as->id],
        .filter = layer ? rfx_filter_names[RFX_MIN(layer->filter, RFX_FILTER_AREA)] : NULL,
        .width = aim->planned_as->even_size ? rfx_even(aim->feed.width) : aim->feed.width,
        .height = aim->planned_as->even_size ? rfx_even(aim->feed.height) : aim->feed.height,
        .fps = rfx_to_fraction(film->timing.fps),
        .speed = rfx_to_fraction(layer ? rfx_layer_speed(layer, &film->motion) : rfx_whole(0)),
        .first_frame = film->first,
        .frames = aim->feed.frames,
        .seamless = film->timing.seamless && film->frames == film->timing.frames,
        .unit = scene->unit,
        .wobble = scene->wobble,
        .dissolve = scene->dissolve,
        .mirage_start = scene->mirage_start,
        .threads = render->machine.threads,
        .cpu = rfx_cpu_names[render->machine.cpu],
        .renderer = render->cast.gpu ? rfx_gpu_name(render->cast.gpu) : "cpu",
    };
}

static bool plan_films(rfx_render *render, rfx_error *error)
{
    rfx_film_recipe recipe = {
        .cast = &render->cast, .cpu = render->machine.cpu, .watch = &render->watch};
    RFX_EACH (aim, render->targets, render->target_count) {
        /* A sheet shows the frames that a video would hold. */
        recipe.format = is_sheet(render, aim) ? &rfx_y4m_format : aim->planned_as;
        recipe.output_name = name_of(&aim->output);
        if (!rfx_film_init(&aim->film, &recipe, error))
            return false;
        aim->feed =
            is_sheet(render, aim)
                ? rfx_feed_of_sheet(&aim->sheet, &aim->film, render->script.options.part.sheet_grid)
                : rfx_feed_of(&aim->film);
        aim->plan = plan_of(render, aim);
        if (aim->plan.width != aim->feed.width || aim->plan.height != aim->feed.height)
            rfx_note(&render->watch, "%s: 4:2:0 needs an even size, so %dx%d is padded to %dx%d",
                     recipe.output_name, aim->feed.width, aim->feed.height, aim->plan.width,
                     aim->plan.height);
    }
    return true;
}

static bool check_outputs(rfx_render *render, rfx_error *error)
{
    const rfx_output_options *options = &render->script.options.output;
    for (size_t i = 0; i < render->target_count; i++) {
        rfx_output *output = &render->targets[i].output;
        output->folders = &render->cast.index->folders;
        if (!rfx_output_check(output, render->targets[i].film.timing.frames,
                              options->replace || (options->update && i == options->paths.count),
                              error))
            return false;
    }
    return rfx_render_check_paths(render, error);
}

static bool check_formats(rfx_render *render, rfx_error *error)
{
    RFX_EACH (aim, render->targets, render->target_count) {
        const rfx_task task = task_of(render, aim);
        if (!aim->plan.checked && !rfx_format_check(&task, name_of(&aim->output), error))
            return false;
    }
    return true;
}

static bool name_outputs(rfx_render *render, rfx_error *error)
{
    const rfx_options *options = &render->script.options;
    const size_t count = RFX_MAX(options->output.paths.count + (options->output.check != NULL), 1);
    if (!(render->targets = rfx_alloc(count, sizeof *render->targets, error)))
        return false;
    render->target_count = count;
    RFX_EACH (aim, render->targets, count)
        aim->lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    return rfx_choose_machine(options, &render->machine, error) &&
           rfx_refuse_idle_check_options(options, error) && choose_formats(render, error) &&
           change_codec(render, error) && refuse_idle_sheet(render, error) &&
           rfx_refuse_unshardable(render, error);
}

rfx_render *rfx_render_read(const rfx_job *job, rfx_error *error)
{
    rfx_render *render = rfx_alloc(1, sizeof *render, error);
    if (render)
        rfx_dependency_index_init(&render->own_index);
    if (render && !(rfx_write_script(&render->script, job, error) && name_outputs(render, error)))
        rfx_render_destroy(&render);
    return render;
}

static bool open_gpu(rfx_render *render, rfx_error *error)
{
    if (render->machine.device != RFX_ON_GPU)
        return true;
    if (render->cast.scene_figures.unit == 0) {
        rfx_note(&render->watch, "--device gpu draws only 3D scenes, and there is none");
        return true;
    }
    if (!(render->cast.gpu = rfx_gpu_create(error)))
        return rfx_blame(error, "--device gpu");
    const rfx_options *options = &render->script.options;
    if (options->output.check && !rfx_has_limits(&options->compare))
        rfx_note(&render->watch,
                 "a GPU's pixels differ slightly from the CPU's and from other GPUs', so an exact "
                 "--check will fail; check a lossless video with --min-psnr 40");
    return true;
}

bool rfx_render_load(rfx_render *render, rfx_stock *stock, rfx_dependency_index *index,
                     rfx_error *error)
{
    if (!stock && !(stock = render->own_stock = rfx_stock_create(IDLE_SOURCE_BYTES, error)))
        return false;
    render->cast = (rfx_cast){.script = &render->script,
                              .stock = stock,
                              .index = index ? index : &render->own_index,
                              .machine = &render->machine,
                              .watch = &render->watch};
    const bool loaded = rfx_load_cast(&render->cast, error) && open_gpu(render, error) &&
                        plan_films(render, error) && check_outputs(render, error) &&
                        rfx_plan_sound(render, error) && rfx_label_parts(render, error) &&
                        check_formats(render, error) && rfx_open_check(render, error);
    if (loaded)
        rfx_render_give_notes(render);
    return loaded;
}

rfx_render *rfx_render_create(const rfx_job *job, const rfx_observer *observer, rfx_error *error)
{
    rfx_render *render = rfx_render_read(job, error);
    if (render && observer)
        render->watch.observer = *observer;
    if (render && !rfx_render_load(render, NULL, NULL, error))
        rfx_render_destroy(&render);
    return render;
}

void rfx_render_destroy(rfx_render **render)
{
    if (!*render)
        return;
    rfx_comparison_free(&(*render)->comparison);
    RFX_EACH (aim, (*render)->targets, (*render)->target_count) {
        rfx_close_idle_painters(aim);
        rfx_film_free(&aim->film);
    }
    free((*render)->targets);
    rfx_soundtrack_free(&(*render)->soundtrack);
    rfx_gpu_free((*render)->cast.gpu);
    rfx_cast_free(&(*render)->cast);
    rfx_stock_free((*render)->own_stock);
    rfx_dependency_index_free(&(*render)->own_index);
    rfx_script_free(&(*render)->script);
    free(*render);
    *render = NULL;
}

bool rfx_render_has_output(const rfx_render *render)
{
    const rfx_output_options *options = &render->script.options.output;
    return options->paths.count || options->check || options->format == RFX_FORMAT_NULL;
}

bool rfx_render_shot(const rfx_render *render, size_t index, rfx_shot_plan *plan)
{
    if (!render->script.film || index >= render->cast.shot_count)
        return false;
    const rfx_shot *shot = &render->cast.shots[index];
    const rfx_timing *timing = &render->targets->film.timing;
    *plan = (rfx_shot_plan){
        .number = (size_t)(shot->asked - render->script.shots) + 1,
        .start = rfx_to_double(shot->start),
        .duration = rfx_given_or(shot->asked->options.duration,
                                 (double)timing->frames / rfx_to_double(timing->fps)),
        .transition = rfx_transition_params
                          ->choices[shot->overlap.num ? shot->asked->transition.kind : RFX_CUT],
        .overlap = rfx_to_double(shot->overlap),
        .layers = shot->asked->layer_count,
    };
    return true;
}

const rfx_plan *rfx_render_plan(const rfx_render *render, size_t output)
{
    return output < render->target_count ? &render->targets[output].plan : NULL;
}

bool rfx_render_run(rfx_render *render, rfx_error *error)
{
    rfx_destination *targets = render->targets;
    const size_t count = render->target_count;
    bool going = true;
    for (size_t i = 0; going && i < count; i++)
        going = rfx_output_open(&targets[i].output, &render->watch, error);
    for (size_t i = 0; going && i < count; i++) {
        render->watch.output = i;
        render->watch.frames_done = 0;
        going = targets[i].plan.checked
                    ? rfx_comparison_run(&render->comparison, error)
                    : rfx_output_write(&targets[i].output, task_of(render, &targets[i]),
                                       &targets[i].plan.bytes, error);
    }
    /* A file that changed is the likelier cause of any other failure. */
    going =
        rfx_keep_going(&render->watch, error) && rfx_render_check_inputs(render, error) && going;
    for (size_t i = 0; going && i < count; i++)
        going = rfx_output_commit(&targets[i].output, error);
    if (!going && targets[count - 1].plan.checked)
        rfx_comparison_report_trouble(&render->comparison, error);
    /* Last first, so that a folder is empty again before the output that made it removes it. */
    for (size_t i = count; i-- > 0;)
        rfx_output_discard(&targets[i].output);
    return going;
}

const rfx_verdict *rfx_render_verdict(const rfx_render *render)
{
    return render->comparison.verdict.line_count ? &render->comparison.verdict : NULL;
}

void rfx_render_cancel(rfx_render *render)
{
    render->watch.cancelled = true;
}
