/* --check: a render's last target is its reference, to be compared with or rewritten. */
#include "render/render.h"

#include <string.h>
#include <unistd.h>

bool rfx_render_is_checked(const rfx_render *render, size_t index)
{
    const rfx_output_options *options = &render->project.options.output;
    return options->check && !options->update && index == render->target_count - 1;
}

bool rfx_refuse_unused_check_options(const rfx_options *options, rfx_error *error)
{
    const rfx_compare_options *compare = &options->compare;
    const bool compares = compare->evidence || compare->junit || compare->ignored.count ||
                          rfx_compare_options_have_limits(compare);
    return options->output.check || !(compares || options->output.update) ||
           rfx_fail(error, "%s a reference; name one with --check",
                    compare->ignored.count ? "--ignore needs"
                    : compares             ? "limits, --evidence and --junit need"
                                           : "--update needs");
}

/* A reference in a format that rasterfx cannot write is assumed to keep alpha. */
bool rfx_render_choose_reference_format(const rfx_render *render, rfx_target *target,
                                        rfx_error *error)
{
    const rfx_output_options *options = &render->project.options.output;
    target->output.path = options->check;
    target->planned_as =
        rfx_format_find(options->check, options->update ? options->format : RFX_FORMAT_NULL, error);
    target->output.format = options->update ? target->planned_as : &rfx_null_format;
    if (target->planned_as == &rfx_rgba_format)
        return rfx_fail(error, "%s: raw frames do not record their size; use a .mkv reference",
                        options->check);
    return target->planned_as != NULL;
}

/* New frames would be mixed with differently named ones, and --check would refuse the folder. */
static bool refuse_foreign_frames(const rfx_output *reference, rfx_error *error)
{
    const rfx_pattern *ours = &reference->sequence.pattern;
    rfx_image_sequence there;
    rfx_error none_there;
    return reference->format != &rfx_png_sequence_format ||
           reference->path[rfx_path_folder_length(reference->path)] ||
           !rfx_image_sequence_find(&there, reference->path, true, &none_there) ||
           rfx_pattern_frame(ours, strrchr(rfx_image_sequence_path(&there, 0).text, '/') + 1) >=
               0 ||
           rfx_fail(error, "%s: its frames are not named as ours are; empty it first",
                    reference->path);
}

/* Else the mistake would show only at the next check, in CI. */
static bool refuse_ignoring_in_hashes(const rfx_output *reference,
                                      const rfx_compare_options *options, rfx_error *error)
{
    const rfx_format_id format = reference->format->id;
    return !options->ignored.count ||
           (format != RFX_FORMAT_FRAMEHASH && format != RFX_FORMAT_FRAMEMD5) ||
           rfx_compare_options_allow_hashes(options, reference->path, error);
}

bool rfx_render_open_check(rfx_render *render, rfx_error *error)
{
    const size_t last = render->target_count - 1;
    const rfx_output *output = &render->targets[last].output;
    if (!rfx_render_is_checked(render, last))
        return !render->project.options.output.update ||
               (refuse_foreign_frames(output, error) &&
                refuse_ignoring_in_hashes(output, &render->project.options.compare, error));
    const char *reference = render->project.options.output.check;
    rfx_comparison_params params = rfx_options_comparison_params(
        &render->project.options, render->graph.threads, render->graph.cpu, &render->monitor);
    params.task.clip = &render->targets[last].clip;
    params.may_lack_folders = render->makes_folders;
    params.sound = &render->targets[last].sound;
    if (rfx_comparison_init(&render->comparison, reference, "the render", params, error))
        return true;
    if (access(reference, F_OK) != 0 && !render->comparison.sides[RFX_REFERENCE].files.count)
        rfx_error_append(error, "; --update writes it");
    return false;
}
