/* --max-size: which outputs it applies to, what they must keep, and what the user is told. */
#include "render/budget/search.h"
#include "render/destination.h"

static bool can_fit(const rfx_format *format)
{
    return format->id == RFX_FORMAT_GIF || format->id == RFX_FORMAT_WEBP ||
           format->id == RFX_FORMAT_MP4 || format->id == RFX_FORMAT_WEBM;
}

/* A file that cannot be made to fit is only checked, once it is written. */
static void add_destination_limits(rfx_render *render)
{
    RFX_EACH (target, render->targets, render->target_count) {
        const rfx_destination *destination = rfx_target_destination(render, target);
        if (destination && destination->max_bytes && can_fit(target->output.format))
            target->max_size = destination->max_bytes;
    }
}

/* The reference of --check has no limit, and comes after the outputs. */
bool rfx_render_limit_targets(rfx_render *render, rfx_error *error)
{
    const rfx_options *options = &render->project.options;
    add_destination_limits(render);
    if (!options->output.max_size)
        return true;
    if (options->part.shard.count)
        return rfx_fail(error, "--max-size is for a whole file, so it cannot go with --shard");
    RFX_EACH (target, render->targets, options->output.paths.count) {
        if (!can_fit(target->output.format))
            return rfx_fail(error, "%s: --max-size is for a GIF, a WebP, an MP4 or a WebM",
                            rfx_target_name(target));
        if (!target->max_size || options->output.max_size < target->max_size)
            target->max_size = options->output.max_size;
    }
    return true;
}

static rfx_budget budget_of(const rfx_render *render, const rfx_target *target)
{
    const rfx_project *project = &render->project;
    const rfx_options *options = &project->options;
    const rfx_destination *destination =
        project->destination ? project->destination : &(rfx_destination){0};
    const rfx_frame_geometry *frame = &render->graph.frame;
    return (rfx_budget){
        .max_bytes = target->max_size,
        .keeps = {[RFX_RUNG_CRF] = rfx_rational_is_set(options->output.encoding.crf),
                  [RFX_RUNG_GIF_LOSSY] = rfx_settings_find(&project->settings, "gif-lossy"),
                  [RFX_RUNG_GIF_COLORS] = rfx_settings_find(&project->settings, "gif-colors"),
                  [RFX_RUNG_FPS] = rfx_rational_is_set(options->time.fps) || options->time.frames ||
                                   destination->rates || destination->min_fps,
                  [RFX_RUNG_SIDE] = options->frame.size.width || project->film_size.count ||
                                    rfx_rational_is_set(options->frame.scale) ||
                                    destination->framing == RFX_FRAMING_FILL},
        .keeps_usual_quality = !options->output.max_size,
        .art_pixel = !rfx_render_is_pixel_art(render) ? 0
                     : frame->pixel > 1               ? frame->pixel
                                                      : frame->art_factor,
    };
}

/* To three figures, rounded up, so that it can be given back as a limit. */
static rfx_text bytes_as_limit(int64_t bytes)
{
    int64_t step = 1;
    while (bytes > 1000 * step)
        step *= 10;
    const int64_t steps = RFX_CEIL_DIV(bytes, step);
    const double rounded = (double)(steps * step);
    if (rounded < 1e3)
        return rfx_text_format("%g", rounded);
    return rounded < 1e6 ? rfx_text_format("%gkB", rounded / 1e3)
                         : rfx_text_format("%gMB", rounded / 1e6);
}

static bool refuse_limit(const rfx_target *target, const rfx_budget *budget,
                         const rfx_search_result *result, rfx_error *error)
{
    static const char *const advice[RFX_RUNG_SETTING_COUNT] = {
        [RFX_RUNG_CRF] = "raise --crf",
        [RFX_RUNG_GIF_LOSSY] = "raise --gif-lossy",
        [RFX_RUNG_GIF_COLORS] = "lower --gif-colors",
        [RFX_RUNG_FPS] = "lower --fps",
        [RFX_RUNG_SIDE] = "lower --size"};
    rfx_error_set(error,
                  "%s: nothing fits in %lld bytes; --max-size %s would, at %dx%d and %.5g "
                  "frames/s. Or make it shorter",
                  rfx_target_name(target), (long long)budget->max_bytes,
                  bytes_as_limit(result->scratch.size).chars, result->rung.size.width,
                  result->rung.size.height, rfx_rational_to_double(result->fps));
    if (target->clip.sound)
        rfx_error_append(error, ", or leave out its sound");
    for (size_t i = 0; i < RFX_COUNT(advice); i++)
        if (advice[i] && budget->keeps[i])
            rfx_error_append(error, ", or %s", advice[i]);
    return false;
}

/* No --max-size can raise a destination's limit, so this error suggests none. */
static bool refuse_destination_limit(const rfx_render *render, const rfx_target *target,
                                     const rfx_search_result *result, rfx_error *error)
{
    const rfx_destination *destination = rfx_target_destination(render, target);
    return !destination || destination->max_bytes != target->max_size ||
           rfx_fail(error,
                    "%s: --for %s takes at most %lld bytes, and the smallest file has %lld; make "
                    "it shorter, or leave its rate and quality open",
                    rfx_target_name(target), destination->name, (long long)target->max_size,
                    (long long)result->scratch.size);
}

static void add_concession(rfx_plan *plan, bool is_worse, rfx_concession concession)
{
    if (is_worse)
        plan->given_up[plan->given_up_count++] = concession;
}

static void update_plan(rfx_target *target, const rfx_search_result *result)
{
    static const char *const names[] = {"crf", "gif-lossy", "gif-colors", "sound-kbps", "fps"};
    rfx_plan *plan = &target->plan;
    const double *from = result->usual.values, *to = result->rung.values;
    const rfx_size own = result->usual.size, size = result->rung.size;
    plan->given_up_count = 0;
    for (size_t i = 0; i < RFX_COUNT(names); i++)
        add_concession(plan, i <= RFX_RUNG_GIF_LOSSY ? to[i] > from[i] : to[i] < from[i],
                       (rfx_concession){names[i], from[i], to[i]});
    const bool is_even = target->output.format->even_size;
    plan->width = is_even ? rfx_even(size.width) : size.width;
    plan->height = is_even ? rfx_even(size.height) : size.height;
    add_concession(plan, size.width < own.width, (rfx_concession){"width", own.width, plan->width});
    add_concession(plan, size.height < own.height,
                   (rfx_concession){"height", own.height, plan->height});
    plan->fps = rfx_rational_to_fraction(result->fps);
    plan->frames = result->rung.frames;
    plan->reused_frames = result->reused_frames;
    plan->bytes = result->scratch.size;
}

bool rfx_target_write_within_limit(const rfx_render *render, rfx_target *target, rfx_task task,
                                   rfx_error *error)
{
    const rfx_budget budget = budget_of(render, target);
    rfx_atomic_file *file = task.file = &target->output.file;
    rfx_search_result result;
    const bool written = rfx_budget_search(&result, &task, &budget, error) &&
                         (result.scratch.size <= budget.max_bytes ||
                          (refuse_destination_limit(render, target, &result, error) &&
                           refuse_limit(target, &budget, &result, error))) &&
                         rfx_atomic_file_copy(file, &result.scratch, error) &&
                         rfx_atomic_file_close(file, error);
    if (written)
        update_plan(target, &result);
    rfx_atomic_file_discard(&result.scratch);
    return written;
}

void rfx_render_note_concessions(const rfx_render *render)
{
    RFX_EACH (target, render->targets, render->target_count) {
        const rfx_plan *plan = &target->plan;
        rfx_text list = {""};
        RFX_EACH (concession, plan->given_up, plan->given_up_count)
            rfx_text_append(&list, "%s%s from %.5g to %.5g", list.chars[0] ? ", " : "",
                            concession->name, concession->from, concession->to);
        if (plan->given_up_count)
            rfx_monitor_note(&render->monitor, "%s: to fit in %lld bytes, this changes %s",
                             rfx_target_name(target), (long long)plan->max_size, list.chars);
    }
}
