/* A job's outputs, each with the film that it would get alone: planned, checked, then written. */
#include "film/render.h"

#include "film/painter.h"

#include <stdlib.h>
#include <string.h>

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
        .encoding = &render->job->options.output.encoding,
        .threads = render->machine.threads,
        .watch = &render->watch,
    };
}

static bool choose_formats(rfx_render *render, rfx_error *error)
{
    const rfx_output_options *options = &render->job->options.output;
    bool format_used = options->format == RFX_FORMAT_AUTO || render->job->options.compare.evidence;
    for (size_t i = 0; i < render->target_count; i++) {
        rfx_destination *aim = &render->targets[i];
        if (options->check && i == options->paths.count) {
            if (!rfx_choose_reference_format(render, aim, error))
                return false;
        } else {
            aim->output.path = options->paths.count ? options->paths.items[i] : NULL;
            if (!(aim->planned_as = aim->output.format =
                      rfx_format_for(aim->output.path, options->format, error)))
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

static void note_seam(const rfx_render *render, const rfx_layer *layer)
{
    if (rfx_layer_jumps(layer) && render->targets[0].plan.frames > 1)
        rfx_note(&render->watch, "the picture slides away and jumps back each lap; --edge wrap or "
                                 "mirror loops smoothly");
    if (render->job->options.layer.edge.given)
        return;
    const bool across = layer->traits.scrolls_across && layer->edges.across == RFX_EDGE_WRAP &&
                        rfx_source_has_seam(layer->source, RFX_ACROSS);
    const bool down = layer->traits.scrolls_down && layer->edges.down == RFX_EDGE_WRAP &&
                      rfx_source_has_seam(layer->source, RFX_DOWN);
    if (across || down)
        rfx_note(&render->watch,
                 "%s: it does not tile, so a seam will show; --edge mirror hides it",
                 render->cast.name);
}

static rfx_plan plan_of(const rfx_render *render, const rfx_destination *aim)
{
    const rfx_film *film = &aim->film;
    const bool checked = rfx_is_checked(render, (size_t)(aim - render->targets));
    return (rfx_plan){
        .path = aim->output.format->storage == RFX_NOT_STORED && !checked ? NULL : aim->output.path,
        .checked = checked,
        .format = rfx_format_names[aim->planned_as->id],
        .filter = rfx_filter_names[film->layers[0].filter],
        .width = aim->planned_as->even_size ? rfx_even(film->size.width) : film->size.width,
        .height = aim->planned_as->even_size ? rfx_even(film->size.height) : film->size.height,
        .fps = rfx_to_fraction(film->timing.fps),
        .speed = rfx_to_fraction(rfx_layer_speed(&film->layers[0])),
        .frames = film->timing.frames,
        .seamless = film->timing.seamless && !rfx_layer_jumps(&film->layers[0]),
        .unit = render->cast.scene.unit,
        .wobble = render->cast.scene.wobble,
        .dissolve = render->cast.scene.dissolve,
        .mirage_start = render->cast.scene.mirage_start,
        .threads = render->machine.threads,
        .cpu = rfx_cpu_names[render->machine.cpu],
    };
}

static bool plan_films(rfx_render *render, rfx_error *error)
{
    rfx_film_recipe recipe = {
        .job = render->job,
        .cast = &render->cast,
        .cpu = render->machine.cpu,
        .watch = &render->watch,
    };
    const rfx_size size = render->cast.size;
    for (size_t i = 0; i < render->target_count; i++) {
        rfx_destination *aim = &render->targets[i];
        recipe.format = aim->planned_as;
        recipe.output_name = name_of(&aim->output);
        if (!rfx_film_init(&aim->film, &recipe, error))
            return false;
        aim->feed = rfx_feed_of(&aim->film);
        aim->plan = plan_of(render, aim);
        if (aim->plan.width != size.width || aim->plan.height != size.height)
            rfx_note(&render->watch, "%s: 4:2:0 needs an even size, so %dx%d is padded to %dx%d",
                     recipe.output_name, size.width, size.height, aim->plan.width,
                     aim->plan.height);
    }
    return true;
}

bool rfx_touches_an_input(const rfx_render *render, const rfx_output *output)
{
    const rfx_texts *files = &render->cast.scene.world.files;
    for (size_t i = 0; i < files->count; i++)
        if (rfx_output_touches(output, files->items[i]))
            return true;
    return rfx_output_touches(output, strcmp(render->job->input, "-") == 0 ? "/dev/stdin"
                                                                           : render->job->input);
}

static bool check_outputs(rfx_render *render, rfx_error *error)
{
    const rfx_output_options *options = &render->job->options.output;
    for (size_t i = 0; i < render->target_count; i++) {
        rfx_output *output = &render->targets[i].output;
        if (!rfx_output_check(output, render->targets[i].plan.frames,
                              options->replace || (options->update && i == options->paths.count),
                              error))
            return false;
        if (rfx_touches_an_input(render, output))
            return rfx_fail(error, "%s: this would overwrite the input; choose another name",
                            output->path);
        for (size_t k = 0; k < i; k++)
            if (rfx_outputs_collide(output, &render->targets[k].output))
                return rfx_fail(error, "%s: two outputs would write this file", name_of(output));
    }
    return true;
}

/* Opening an encoder takes time, so only the user's own options are tried ahead. */
static bool check_encoding(rfx_render *render, rfx_error *error)
{
    const rfx_encoding *asked = &render->job->options.output.encoding;
    const bool may_fail = asked->preset || asked->codec || asked->codec_options.count;
    size_t videos = 0;
    for (size_t i = 0; i < render->target_count; i++) {
        const rfx_destination *aim = &render->targets[i];
        const rfx_task task = task_of(render, aim);
        if (!aim->output.format->check_encoding)
            continue;
        if (++videos > 1 && asked->codec)
            return rfx_fail(error, "--codec is for one video output; render the others apart");
        if (may_fail && !aim->output.format->check_encoding(&task, error))
            return false;
    }
    if (videos == 0 && !render->job->options.output.check && (may_fail || rfx_is_given(asked->crf)))
        rfx_note(&render->watch, "--crf, --preset, --codec and --codec-option change only MP4s");
    return true;
}

rfx_render *rfx_render_create(const rfx_job *job, const rfx_observer *observer, rfx_error *error)
{
    const size_t count =
        RFX_MAX(job->options.output.paths.count + (job->options.output.check != NULL), 1);
    rfx_render *render = rfx_alloc(1, sizeof *render + count * sizeof(rfx_destination), error);
    if (!render)
        return NULL;
    render->job = job;
    render->target_count = count;
    if (observer)
        render->watch.observer = *observer;
    if (rfx_choose_machine(&job->options, &render->machine, error) &&
        rfx_refuse_idle_check_options(&job->options, error) && choose_formats(render, error) &&
        rfx_load_cast(&render->cast, job, &render->watch, error) && plan_films(render, error) &&
        check_outputs(render, error) && check_encoding(render, error) &&
        rfx_open_check(render, error))
        note_seam(render, &render->targets[0].film.layers[0]);
    else
        rfx_render_destroy(&render);
    return render;
}

void rfx_render_destroy(rfx_render **render)
{
    if (!*render)
        return;
    rfx_comparison_free(&(*render)->comparison);
    for (size_t i = 0; i < (*render)->target_count; i++)
        rfx_film_free(&(*render)->targets[i].film);
    rfx_cast_free(&(*render)->cast);
    free(*render);
    *render = NULL;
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
    going = going && rfx_keep_going(&render->watch, error);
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

bool rfx_render_draw(const rfx_render *render, size_t output, int64_t frame, void *pixels,
                     size_t stride, rfx_error *error)
{
    const rfx_feed *feed = output < render->target_count ? &render->targets[output].feed : NULL;
    if (!feed || frame < 0 || frame >= feed->frames)
        return rfx_fail(error, "output %zu has no frame %lld", output, (long long)frame);
    if (((uintptr_t)pixels | stride) % sizeof(rfx_pixel) != 0 ||
        stride / sizeof(rfx_pixel) < (size_t)feed->width)
        return rfx_fail(error, "rows must be aligned to 4 bytes, and hold %d pixels", feed->width);
    rfx_painter *painter = feed->open(feed->film, RFX_FORM_RGBA, render->machine.threads, error);
    if (!painter)
        return false;
    const bool drawn =
        rfx_draw_rgba(feed, painter, frame, pixels, stride / sizeof(rfx_pixel), error);
    feed->close(painter);
    return drawn;
}
