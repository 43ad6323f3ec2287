/* --shard: what can be rendered in parts, and the labels that let them be joined. */
#include "render/files.h"
#include "render/render.h"

bool rfx_render_refuse_unshardable(const rfx_render *render, rfx_error *error)
{
    const rfx_options *options = &render->project.options;
    if (!options->part.shard.count)
        return true;
    if (options->output.check)
        return rfx_fail(error, "--check is for a whole film; join the parts, and diff the result");
    RFX_EACH (target, render->targets, render->target_count)
        if (!target->output.format->joinable && target->output.format->storage != RFX_NOT_STORED)
            return rfx_fail(error,
                            "%s: only an MP4, a WebM, a MOV, a lossless MKV or a PNG sequence can "
                            "be made in parts",
                            target->output.path);
    return true;
}

bool rfx_render_label_parts(rfx_render *render, rfx_error *error)
{
    const rfx_project *project = &render->project;
    if (!project->options.part.shard.count)
        return true;
    uint64_t fingerprint = rfx_project_hash(project);
    if (!rfx_render_hash_inputs(render, &fingerprint, error))
        return false;
    RFX_EACH (target, render->targets, render->target_count) {
        target->part = (rfx_shard_info){
            .shard = project->options.part.shard,
            .frames = target->film.timing.frames,
            .first = target->film.first,
            .end = target->film.first + target->film.frames,
            .fps = target->plan.fps,
            .samples = target->sound.count,
            .fingerprint = fingerprint,
            .has_true_peak_limit = target->output_sound.has_true_peak_limit,
            .omits_edit_list = project->options.output.encoding.omits_edit_list,
        };
        snprintf(target->part.format, sizeof target->part.format, "%s", target->plan.format);
        target->clip.part = &target->part;
    }
    return true;
}
