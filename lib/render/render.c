/* One job, from its options to its files: read, loaded and planned, checked, then written. */
#include "render/render.h"

#include "project/each.h"
#include "render/destination.h"
#include "render/files.h"

#include <stdlib.h>

static bool shares_units(const rfx_render *render, const rfx_target *target)
{
    bool shares = !render->own_context;
    RFX_EACH (other, render->targets, render->target_count)
        shares |= other != target && other->output.format == target->output.format;
    return shares;
}

static rfx_task task_of(rfx_render *render, rfx_target *target)
{
    return (rfx_task){
        .clip = &target->clip,
        .encoding = &render->project.options.output.encoding,
        .format = target->output.format,
        .cache = rfx_render_cache_for(render, target->output.format),
        .cache_salt = render->cache.salt,
        .store = render->store,
        .shares_units = shares_units(render, target),
        .reused_frames = &target->plan.reused_frames,
        .threads = render->graph.threads,
        .monitor = &render->monitor,
    };
}

/* An output may also copy what an earlier one encodes. */
static bool estimate_reuse(rfx_render *render, rfx_error *error)
{
    rfx_map known = {0};
    bool going = true;
    RFX_EACH (target, render->targets, render->target_count) {
        const rfx_task task = task_of(render, target);
        rfx_unit_list *shared = task.shares_units ? &target->encoded : NULL;
        going = going && (target->plan.checked ||
                          rfx_task_count_reused(&task, task.reused_frames, shared, error));
        *task.reused_frames += rfx_unit_list_drop_known(&target->encoded, &known);
    }
    free(known.slots);
    return going;
}

static bool check_outputs(rfx_render *render, rfx_error *error)
{
    const rfx_output_options *options = &render->project.options.output;
    for (size_t i = 0; i < render->target_count; i++) {
        rfx_output *output = &render->targets[i].output;
        output->folders = &render->graph.files->folders;
        const bool is_updated = options->update && i == options->paths.count;
        output->may_lack_folder = render->makes_folders || is_updated;
        if (!rfx_output_check(output, render->targets[i].film.timing.frames,
                              options->replace || is_updated, error))
            return false;
    }
    return rfx_render_check_paths(render, error);
}

static bool check_formats(rfx_render *render, rfx_error *error)
{
    RFX_EACH (target, render->targets, render->target_count) {
        const rfx_task task = task_of(render, target);
        if (!target->plan.checked && !rfx_format_check(&task, rfx_target_name(target), error))
            return false;
    }
    return true;
}

static bool check_formulas(rfx_render *render, rfx_error *error)
{
    bool going = true;
    RFX_EACH (target, render->targets, render->target_count)
        going = going && rfx_clip_check_formulas(&target->film, error);
    return going;
}

rfx_render *rfx_render_read(const rfx_job *job, rfx_error *error)
{
    rfx_render *render = rfx_alloc(1, sizeof *render, error);
    if (render)
        rfx_dependency_index_init(&render->own_index);
    if (render && !(rfx_project_init(&render->project, job, error) &&
                    rfx_choose_machine(&render->project.options, &render->machine, error) &&
                    rfx_render_name_targets(render, error)))
        rfx_render_destroy(&render);
    return render;
}

static bool open_gpu(rfx_render *render, rfx_context *context, rfx_error *error)
{
    if (render->machine.device != RFX_ON_GPU)
        return true;
    if (render->report.scene.unit == 0) {
        rfx_monitor_note(&render->monitor, "--device gpu draws only 3D scenes, and there is none");
        return true;
    }
    if (!(render->graph.gpu = rfx_context_gpu(context, error)))
        return rfx_error_prefix(error, "--device gpu");
    const rfx_options *options = &render->project.options;
    if (options->output.check && !rfx_compare_options_have_limits(&options->compare))
        rfx_monitor_note(
            &render->monitor,
            "a GPU's pixels differ slightly from the CPU's and from other GPUs', so an exact "
            "--check will fail; check a lossless video with --min-psnr 40");
    return true;
}

bool rfx_render_plan_frames(rfx_render *render, rfx_context *context, rfx_dependency_index *index,
                            rfx_error *error)
{
    if (!context && !(context = render->own_context = rfx_context_create_private(error)))
        return false;
    render->monitor.parent = &context->monitor;
    render->store = context->store;
    render->graph = (rfx_graph){
        .cache = context->cache,
        .files = index ? index : &render->own_index,
        .monitor = &render->monitor,
        .threads = rfx_thread_pool_reserve(context->pool, render->machine.threads),
        .cpu = render->machine.cpu,
        .uses_gpu = render->machine.device == RFX_ON_GPU,
        .is_silent = render->project.options.output.mute || !rfx_render_may_hold_sound(render),
    };
    return rfx_render_open_cache(render, error) &&
           (render->root =
                rfx_project_plan(&render->project, &render->graph, &render->report, error)) &&
           open_gpu(render, context, error) && rfx_render_plan_targets(render, error);
}

bool rfx_render_load(rfx_render *render, rfx_context *context, rfx_dependency_index *index,
                     rfx_error *error)
{
    const bool loaded = rfx_render_plan_frames(render, context, index, error) &&
                        check_outputs(render, error) && check_formulas(render, error) &&
                        rfx_render_plan_sound(render, error) &&
                        rfx_render_decode_sound(render, error) &&
                        rfx_render_label_parts(render, error) && check_formats(render, error) &&
                        estimate_reuse(render, error) && rfx_render_open_check(render, error);
    if (loaded)
        rfx_render_give_notes(render);
    return loaded;
}

rfx_render *rfx_render_create_in(rfx_context *context, const rfx_job *job,
                                 const rfx_observer *observer, rfx_error *error)
{
    if (rfx_job_has_each(job)) {
        rfx_error_set(error, "a job with the option `each` is a batch; call rfx_batch_create_each");
        return NULL;
    }
    rfx_render *render = rfx_render_read(job, error);
    if (render && observer)
        render->monitor.observer = *observer;
    if (render && !rfx_render_load(render, context, NULL, error))
        rfx_render_destroy(&render);
    return render;
}

rfx_render *rfx_render_create(const rfx_job *job, const rfx_observer *observer, rfx_error *error)
{
    return rfx_render_create_in(NULL, job, observer, error);
}

void rfx_render_destroy(rfx_render **render)
{
    if (!*render)
        return;
    rfx_comparison_free(&(*render)->comparison);
    RFX_EACH (target, (*render)->targets, (*render)->target_count) {
        rfx_target_free_idle_workers(target);
        rfx_clip_free(&target->film);
        rfx_atlas_free(&target->atlas);
        free(target->output.sidecar.text);
        free(target->encoded.items);
    }
    free((*render)->targets);
    rfx_soundtrack_free(&(*render)->soundtrack);
    rfx_film_mix_free(&(*render)->whole_mix);
    rfx_render_cache_free(&(*render)->cache);
    rfx_report_free(&(*render)->report);
    rfx_graph_free(&(*render)->graph);
    rfx_context_destroy(&(*render)->own_context);
    rfx_dependency_index_free(&(*render)->own_index);
    rfx_project_free(&(*render)->project);
    free(*render);
    *render = NULL;
}

bool rfx_render_has_output(const rfx_render *render)
{
    const rfx_output_options *options = &render->project.options.output;
    return options->paths.count || options->check || options->format == RFX_FORMAT_NULL;
}

const rfx_plan *rfx_render_plan(const rfx_render *render, size_t output)
{
    return output < render->target_count ? &render->targets[output].plan : NULL;
}

static bool write_target(rfx_render *render, rfx_target *target, rfx_error *error)
{
    const rfx_task task = task_of(render, target);
    return (target->max_size
                ? rfx_target_write_within_limit(render, target, task, error)
                : rfx_output_write(&target->output, task, &target->plan.bytes, error)) &&
           rfx_target_check_delivered_bytes(render, target, &task, error);
}

/* For a reference under --update, and for every file under --each. */
static bool make_folders(const rfx_render *render, rfx_made_folders *made, rfx_error *error)
{
    const rfx_output_options *options = &render->project.options.output;
    rfx_strings paths = {0};
    bool going = render->makes_folders
                     ? rfx_render_list_written(render, &paths, error)
                     : !options->update || rfx_strings_append(&paths, options->check, error);
    RFX_EACH (path, paths.items, paths.count)
        going = going && rfx_made_folders_add(made, *path, error);
    rfx_strings_free(&paths);
    return going;
}

bool rfx_render_write(rfx_render *render, rfx_made_folders *folders, rfx_error *error)
{
    rfx_target *targets = render->targets;
    const size_t count = render->target_count;
    bool going = make_folders(render, folders, error);
    for (size_t i = 0; going && i < count; i++)
        going = rfx_output_open(&targets[i].output, &render->monitor, error);
    for (size_t i = 0; going && i < count; i++) {
        render->monitor.output = i;
        render->monitor.frames_done = 0;
        going = targets[i].plan.checked ? rfx_comparison_run(&render->comparison, error)
                                        : write_target(render, &targets[i], error);
    }
    rfx_render_flush_cache(render);
    /* A file that changed is the likelier cause of any other failure. */
    going = rfx_monitor_check(&render->monitor, error) && rfx_render_check_inputs(render, error) &&
            going;
    for (size_t i = 0; going && i < count; i++)
        going = rfx_output_commit(&targets[i].output, error);
    if (going)
        rfx_render_note_concessions(render);
    if (!going && targets[count - 1].plan.checked)
        rfx_comparison_report_failure(&render->comparison, error);
    /* Last first, so that a folder is empty again before the output that made it removes it. */
    for (size_t i = count; i-- > 0;)
        rfx_output_discard(&targets[i].output);
    return going;
}

bool rfx_render_run(rfx_render *render, rfx_error *error)
{
    rfx_made_folders folders;
    rfx_made_folders_init(&folders);
    const bool written = rfx_render_write(render, &folders, error);
    rfx_made_folders_free(&folders);
    return written;
}

const rfx_verdict *rfx_render_verdict(const rfx_render *render)
{
    return render->comparison.verdict.line_count ? &render->comparison.verdict : NULL;
}

void rfx_render_cancel(rfx_render *render)
{
    render->monitor.cancelled = true;
}
