/* --atlas: which outputs are atlases, their JSON's names, and what they hold. */
#include "render/render.h"

#include <string.h>
#include <strings.h>

const rfx_format rfx_atlas_frames_format = {
    .id = RFX_FORMAT_PNG,
    .alpha = RFX_ALPHA_FULL,
    .max_fps = 1000,
    .loops = true,
    .takes_palette = true,
};

bool rfx_target_is_atlas(const rfx_render *render, const rfx_target *target)
{
    return render->project.options.part.atlas && target->planned_as->one_frame;
}

/* A file's name or path, without its extension. */
static rfx_path stem_of(const char *path)
{
    rfx_path stem;
    snprintf(stem.text, sizeof stem.text, "%.*s", (int)(strlen(path) - strlen(".png")), path);
    return stem;
}

static bool name_json(rfx_render *render, rfx_target *target, rfx_error *error)
{
    rfx_output *output = &target->output;
    if (strcasecmp(rfx_path_extension(output->path), "png") != 0)
        return rfx_fail(error,
                        "%s: an atlas has a .json beside it, so it needs a name that ends in .png",
                        rfx_target_name(target));
    if (output->format->storage == RFX_NOT_STORED)
        return true;
    rfx_path json = stem_of(output->path);
    const size_t length = strlen(json.text);
    snprintf(json.text + length, sizeof json.text - length, ".json");
    return (output->sidecar.path = rfx_arena_strdup(&render->project.arena, json.text, error));
}

bool rfx_render_name_atlases(rfx_render *render, rfx_error *error)
{
    const rfx_part_options *options = &render->project.options.part;
    if (options->atlas && (options->sheet || options->sheet_grid.width))
        return rfx_fail(error, "--atlas and --sheet each decide what a .png holds; give one");
    bool used = !options->atlas;
    RFX_EACH (target, render->targets, render->target_count) {
        if (!rfx_target_is_atlas(render, target))
            continue;
        used = true;
        if (!name_json(render, target, error))
            return false;
    }
    return used ||
           rfx_fail(error, "--atlas is one picture, so it needs an output such as -o atlas.png");
}

bool rfx_target_plan_atlas(const rfx_render *render, rfx_target *target, rfx_error *error)
{
    const char *path = target->output.path, *name = path + rfx_path_folder_length(path);
    const rfx_clip *film = &target->film;
    rfx_atlas *atlas = render->gathered_atlas ? render->gathered_atlas : &target->atlas;
    if (!render->gathered_atlas) {
        const rfx_path stem = stem_of(name);
        atlas->source = film;
        atlas->monitor = &render->monitor;
        if (!rfx_atlas_add(atlas, film, render->tag ? render->tag : stem.text, error) ||
            !rfx_atlas_lay_out(atlas, error))
            return rfx_error_prefix(error, path);
    }
    target->clip = rfx_atlas_to_clip(atlas, film->fps, film->kernels);
    return (target->output.sidecar.text = rfx_atlas_to_json(atlas, name, error));
}
