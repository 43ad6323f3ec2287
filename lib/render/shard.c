/* --shard: what can be rendered in parts, and the labels that let them be joined. */
#include "job/fingerprint.h"
#include "render/files.h"
#include "render/render.h"

bool rfx_refuse_unshardable(const rfx_render *render, rfx_error *error)
{
    const rfx_options *options = &render->script.options;
    if (!options->part.shard.count)
        return true;
    if (options->output.check)
        return rfx_fail(error, "--check is for a whole film; join the parts, and diff the result");
    RFX_EACH (aim, render->targets, render->target_count)
        if (!aim->output.format->joinable && aim->output.format->storage != RFX_NOT_STORED)
            return rfx_fail(
                error, "%s: only an MP4, a lossless MKV or a PNG sequence can be made in parts",
                aim->output.path);
    return true;
}

bool rfx_label_parts(rfx_render *render, rfx_error *error)
{
    const rfx_script *script = &render->script;
    if (!script->options.part.shard.count)
        return true;
    uint64_t fingerprint = rfx_hash_script(script);
    if (!rfx_render_hash_inputs(render, &fingerprint, error))
        return false;
    RFX_EACH (aim, render->targets, render->target_count) {
        aim->part = (rfx_shard_info){
            .shard = script->options.part.shard,
            .frames = aim->film.timing.frames,
            .fps = aim->plan.fps,
            .samples = aim->sound.count,
            .fingerprint = fingerprint,
        };
        aim->feed.part = &aim->part;
    }
    return true;
}
