/* A render that is planned only as far as drawing needs, and the files that it came from. */
#include "preview/preview.h"

#include "media/bytes.h"
#include "output/formats.h"
#include "render/files.h"

#include <stdlib.h>

enum { MOST_SHRINK = 16 };

rfx_preview *rfx_preview_create(rfx_context *context, rfx_error *error)
{
    rfx_preview *preview = rfx_alloc(1, sizeof *preview, error);
    if (preview) {
        preview->context = context;
        rfx_dependency_index_init(&preview->index);
    }
    return preview;
}

void rfx_preview_destroy(rfx_preview **handle)
{
    rfx_preview *preview = *handle;
    if (!preview)
        return;
    rfx_mixer_free(&preview->mixer);
    rfx_render_destroy(&preview->render);
    rfx_job_destroy(&preview->job);
    rfx_dependency_index_free(&preview->index);
    free((void *)preview->inputs.items);
    free((void *)preview->files.items);
    rfx_arena_free(&preview->arena);
    free(preview);
    *handle = NULL;
}

/* This comes before the file is read, so that a change while it is read shows as stale. */
static bool index_input(rfx_preview *preview, const char *path, rfx_error *error)
{
    const rfx_dependencies *input = rfx_dependency_index_find(&preview->index, path, error);
    return input && (!rfx_dependencies_has_pipe(input) ||
                     rfx_fail(error,
                              "%s: a preview reads its files again, so it takes no pipe; "
                              "save that to a file",
                              rfx_input_name_for_path(path)));
}

static bool index_inputs(rfx_preview *preview, const rfx_job *job, rfx_error *error)
{
    RFX_EACH (path, job->inputs.items, job->inputs.count)
        if (!index_input(preview, *path, error))
            return false;
    RFX_EACH_SETTING (setting, &job->settings)
        if (setting->param == rfx_track_params && !index_input(preview, setting->text, error))
            return false;
    return true;
}

static bool list_files(rfx_preview *preview)
{
    RFX_EACH (slot, preview->index.by_path.slots, preview->index.by_path.capacity) {
        const rfx_dependencies *input = slot->value;
        if (input && !RFX_APPEND(preview->inputs, input))
            return false;
        RFX_EACH (file, input ? input->files.items : NULL, input->files.count)
            if (!RFX_APPEND(preview->files, file->path))
                return false;
    }
    return true;
}

/* With no output, the frames are those of an MP4, or of what the destination takes. */
static bool choose_output(rfx_render *render, rfx_error *error)
{
    render->target_count = 1;
    if (rfx_render_has_output(render) && render->targets->planned_as != &rfx_null_format)
        return true;
    const rfx_destination *destination = render->project.destination;
    rfx_target *target = render->targets;
    target->output.path = "the preview";
    target->planned_as = target->output.format = rfx_format_find(
        rfx_text_format("a.%s", destination ? destination->formats[0] : "mp4").chars,
        RFX_FORMAT_AUTO, error);
    return target->planned_as != NULL;
}

static void describe(rfx_preview *preview)
{
    const rfx_render *render = preview->render;
    const rfx_clip *clip = &render->targets->clip;
    rfx_preview_info *info = &preview->info;
    info->render = render;
    info->width = clip->width;
    info->height = clip->height;
    info->frames = clip->frames;
    info->start = rfx_rational_to_double(clip->timing.start);
    info->bpm = rfx_rational_double_or(render->project.time_base.bpm, 0);
    info->first_beat = -rfx_rational_to_double(clip->origin) - info->start;
    info->has_alpha = !clip->opaque;
    info->is_pixel_art = rfx_render_is_pixel_art(render);
}

static bool plan_frames(rfx_preview *preview, const rfx_job *job, int shrink,
                        const rfx_observer *observer, rfx_error *error)
{
    rfx_render *render = preview->render = rfx_render_read(job, error);
    if (!render)
        return false;
    render->is_preview = true;
    render->project.options.frame.pixel *= shrink;
    if (observer)
        render->monitor.observer = *observer;
    if (!choose_output(render, error) ||
        !rfx_render_plan_frames(render, preview->context, &preview->index, error))
        return false;
    /* In place of a sheet or an atlas, it plays the frames that those would show. */
    render->targets->clip = render->targets->film;
    return true;
}

const rfx_preview_info *rfx_preview_load(rfx_preview *preview, const rfx_job *job,
                                         const size_t *choices, size_t count,
                                         const rfx_observer *observer, rfx_error *error)
{
    const bool loaded = index_inputs(preview, job, error) &&
                        rfx_preview_choose_variants(preview, job, choices, count, error) &&
                        plan_frames(preview, preview->job, 1, observer, error) &&
                        rfx_clip_check_formulas(&preview->render->targets->film, error) &&
                        rfx_preview_plan_sound(preview, error) &&
                        rfx_render_check_inputs(preview->render, error);
    if (!(list_files(preview) || rfx_out_of_memory(error)) || !loaded)
        return NULL;
    rfx_render_give_notes(preview->render);
    describe(preview);
    return &preview->info;
}

/* A draft is the canvas of --pixel, since that keeps every length and speed as it is. */
const rfx_preview_info *rfx_preview_load_draft(rfx_preview *preview, const rfx_preview *full,
                                               int shrink, rfx_error *error)
{
    if (shrink < 2 || shrink > MOST_SHRINK) {
        rfx_error_set(error, "a draft is 2 to %d times smaller, not %d", MOST_SHRINK, shrink);
        return NULL;
    }
    if (!plan_frames(preview, full->job, shrink, NULL, error))
        return NULL;
    rfx_clip *clip = &preview->render->targets->clip;
    if (rfx_preview_is_stale(full) || clip->frames != full->info.frames) {
        rfx_error_set(error, "the draft would not have the preview's frames");
        return NULL;
    }
    preview->canvas = rfx_upscale_get_canvas(clip->root);
    clip->root = &preview->canvas;
    clip->width = preview->canvas.size.width;
    clip->height = preview->canvas.size.height;
    describe(preview);
    return &preview->info;
}

rfx_names rfx_preview_files(const rfx_preview *preview)
{
    return (rfx_names){preview->files.items, preview->files.count};
}

bool rfx_preview_is_stale(const rfx_preview *preview)
{
    RFX_EACH (input, preview->inputs.items, preview->inputs.count)
        if (rfx_dependencies_have_changed(*input))
            return true;
    return false;
}

double rfx_preview_frame_time(const rfx_preview *preview, int64_t frame)
{
    return rfx_rational_to_double(rfx_clip_time(&preview->render->targets->film, frame));
}

uint64_t rfx_preview_frame_key(const rfx_preview *preview, int64_t frame)
{
    return rfx_clip_summarize(&preview->render->targets->film, frame).key;
}

void rfx_preview_cancel(rfx_preview *preview)
{
    rfx_render_cancel(preview->render);
}
