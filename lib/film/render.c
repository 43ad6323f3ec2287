/* A job's outputs, each with the film that it would get alone: planned, checked, then written. */
#include "base/pipeline.h"
#include "film/painter.h"
#include "output/output.h"

#include <stdlib.h>
#include <string.h>

typedef struct target {
    rfx_output output;
    rfx_film film;
    rfx_feed feed;
    rfx_plan plan;
} target;

struct rfx_render {
    const rfx_job *job;
    rfx_watch watch;
    rfx_cpu cpu;
    int threads;
    rfx_cast cast;
    size_t target_count;
    target targets[];
};

static const char *name_of(const rfx_output *output)
{
    if (!output->path)
        return "null";
    return strcmp(output->path, "-") == 0 ? "standard output" : output->path;
}

static rfx_task task_of(rfx_render *render, const target *aim)
{
    return (rfx_task){
        .feed = &aim->feed,
        .encoding = &render->job->options.output.encoding,
        .threads = render->threads,
        .watch = &render->watch,
    };
}

static bool choose_machine(rfx_render *render, rfx_error *error)
{
    const rfx_machine_options *asked = &render->job->options.machine;
    render->threads = asked->threads ? asked->threads : rfx_core_count();
    render->cpu = asked->cpu == RFX_CPU_AUTO ? rfx_cpu_best() : asked->cpu;
    return rfx_cpu_has(render->cpu) ||
           rfx_fail(error, "--cpu: this machine has no %s; its best is %s",
                    rfx_cpu_names[render->cpu], rfx_cpu_names[rfx_cpu_best()]);
}

static bool choose_formats(rfx_render *render, rfx_error *error)
{
    const rfx_output_options *options = &render->job->options.output;
    bool format_used = options->format == RFX_FORMAT_AUTO;
    for (size_t i = 0; i < render->target_count; i++) {
        rfx_output *output = &render->targets[i].output;
        output->path = options->paths.count ? options->paths.items[i] : NULL;
        if (!(output->format = rfx_format_for(output->path, options->format, error)))
            return false;
        format_used = format_used || output->format->id == options->format;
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

static rfx_plan plan_of(const rfx_render *render, const target *aim)
{
    const rfx_film *film = &aim->film;
    return (rfx_plan){
        .path = aim->output.format->storage == RFX_NOT_STORED ? NULL : aim->output.path,
        .format = rfx_format_names[aim->output.format->id],
        .filter = rfx_filter_names[film->layers[0].filter],
        .width = aim->output.format->even_size ? rfx_even(film->size.width) : film->size.width,
        .height = aim->output.format->even_size ? rfx_even(film->size.height) : film->size.height,
        .fps = rfx_to_fraction(film->timing.fps),
        .speed = rfx_to_fraction(rfx_layer_speed(&film->layers[0])),
        .frames = film->timing.frames,
        .seamless = film->timing.seamless && !rfx_layer_jumps(&film->layers[0]),
        .unit = render->cast.scene.unit,
        .wobble = render->cast.scene.wobble,
        .dissolve = render->cast.scene.dissolve,
        .mirage_start = render->cast.scene.mirage_start,
        .threads = render->threads,
        .cpu = rfx_cpu_names[render->cpu],
    };
}

static bool plan_films(rfx_render *render, rfx_error *error)
{
    rfx_film_recipe recipe = {
        .job = render->job,
        .cast = &render->cast,
        .cpu = render->cpu,
        .watch = &render->watch,
    };
    const rfx_size size = render->cast.size;
    for (size_t i = 0; i < render->target_count; i++) {
        target *aim = &render->targets[i];
        recipe.format = aim->output.format;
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

static bool touches_an_input(const rfx_render *render, const rfx_output *output)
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
    for (size_t i = 0; i < render->target_count; i++) {
        rfx_output *output = &render->targets[i].output;
        if (!rfx_output_check(output, render->targets[i].plan.frames,
                              render->job->options.output.replace, error))
            return false;
        if (touches_an_input(render, output))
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
        const target *aim = &render->targets[i];
        const rfx_task task = task_of(render, aim);
        if (!aim->output.format->check_encoding)
            continue;
        if (++videos > 1 && asked->codec)
            return rfx_fail(error, "--codec is for one video output; render the others apart");
        if (may_fail && !aim->output.format->check_encoding(&task, error))
            return false;
    }
    if (videos == 0 && (may_fail || rfx_is_given(asked->crf)))
        rfx_note(&render->watch, "--crf, --preset, --codec and --codec-option change only MP4s");
    return true;
}

rfx_render *rfx_render_create(const rfx_job *job, const rfx_observer *observer, rfx_error *error)
{
    const size_t count = RFX_MAX(job->options.output.paths.count, 1);
    rfx_render *render = rfx_alloc(1, sizeof *render + count * sizeof(target), error);
    if (!render)
        return NULL;
    render->job = job;
    render->target_count = count;
    if (observer)
        render->watch.observer = *observer;
    if (choose_machine(render, error) && choose_formats(render, error) &&
        rfx_load_cast(&render->cast, job, &render->watch, error) && plan_films(render, error) &&
        check_outputs(render, error) && check_encoding(render, error))
        note_seam(render, &render->targets[0].film.layers[0]);
    else
        rfx_render_destroy(&render);
    return render;
}

void rfx_render_destroy(rfx_render **render)
{
    if (!*render)
        return;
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
    target *targets = render->targets;
    const size_t count = render->target_count;
    bool going = true;
    for (size_t i = 0; going && i < count; i++)
        going = rfx_output_open(&targets[i].output, &render->watch, error);
    for (size_t i = 0; going && i < count; i++) {
        render->watch.output = i;
        render->watch.frames_done = 0;
        going = rfx_output_write(&targets[i].output, task_of(render, &targets[i]),
                                 &targets[i].plan.bytes, error);
    }
    going = going && rfx_keep_going(&render->watch, error);
    for (size_t i = 0; going && i < count; i++)
        going = rfx_output_commit(&targets[i].output, error);
    /* Last first, so that a folder is empty again before the output that made it removes it. */
    for (size_t i = count; i-- > 0;)
        rfx_output_discard(&targets[i].output);
    return going;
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
    rfx_painter *painter = feed->open(feed->film, RFX_FORM_RGBA, render->threads, error);
    if (!painter)
        return false;
    const bool drawn =
        rfx_draw_rgba(feed, painter, frame, pixels, stride / sizeof(rfx_pixel), error);
    feed->close(painter);
    return drawn;
}
