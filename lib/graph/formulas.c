/* The formulas that a graph uses, and checking them. */
#include "graph/clip.h"
#include "param/value_formula.h"

enum { FRAMES_BETWEEN_CANCEL_CHECKS = 1 << 16 };

bool rfx_graph_add_formulas(rfx_graph *graph, const rfx_settings *settings, rfx_time_range shown,
                            const char *place, rfx_error *error)
{
    RFX_EACH_SETTING (setting, settings) {
        const rfx_formula_use use = {setting->value, shown, place};
        if (rfx_value_is_formula(&use.value) && !RFX_APPEND(graph->formulas, use))
            return rfx_out_of_memory(error);
    }
    return true;
}

bool rfx_graph_draws_by_formula(const rfx_graph *graph)
{
    bool draws = false;
    RFX_EACH (use, graph->formulas.items, graph->formulas.count)
        draws |= use->value.param->type != RFX_TYPE_GAIN;
    return draws;
}

/* The first frame that is no earlier than the clock's `time`, and at most `end`. */
static int64_t frame_from(const rfx_timing *timing, rfx_rational first_time, rfx_rational time,
                          int64_t end)
{
    const rfx_rational frames =
        rfx_rational_mul(rfx_rational_limit(rfx_rational_sub(time, first_time)), timing->fps);
    return (int64_t)RFX_CLAMP(RFX_CEIL_DIV(frames.num, frames.den), 0, end);
}

static bool check_frames(const rfx_formula_use *use, const rfx_clip *clip, rfx_error *error)
{
    const rfx_timing *timing = &clip->timing;
    const rfx_rational start = timing->loop_frames ? rfx_rational_int(0) : timing->start,
                       first_time = rfx_rational_limit(rfx_rational_sub(
                           rfx_rational_add(clip->origin, start), use->value.formula.clock->start));
    int64_t end = timing->loop_frames ? timing->loop_frames : timing->frames;
    if (rfx_rational_is_set(use->shown.to))
        end = frame_from(timing, first_time, use->shown.to, end);
    for (int64_t frame = frame_from(timing, first_time, rfx_rational_or_zero(use->shown.from), end);
         frame < end; frame++) {
        const rfx_rational time =
            rfx_rational_add(first_time, rfx_rational_div(rfx_rational_int(frame), timing->fps));
        if (!rfx_value_check_at(&use->value, rfx_rational_to_double(time), error) ||
            (frame % FRAMES_BETWEEN_CANCEL_CHECKS == 0 &&
             !rfx_monitor_check(clip->graph->monitor, error)))
            return false;
    }
    return true;
}

// NOLINTBEGIN(misc-no-recursion): as deep as films nest

bool rfx_graph_follows_sound(const rfx_graph *graph)
{
    bool follows = false;
    RFX_EACH (use, graph->formulas.items, graph->formulas.count)
        follows |= rfx_formula_uses(use->value.formula.code, RFX_INPUT_SOUND);
    RFX_EACH (nested, graph->nested_clips.items, graph->nested_clips.count)
        follows |= rfx_graph_follows_sound((*nested)->graph);
    return follows;
}

bool rfx_clip_check_formulas(const rfx_clip *clip, rfx_error *error)
{
    const rfx_graph *graph = clip->graph;
    RFX_EACH (use, graph->formulas.items, graph->formulas.count)
        if (!rfx_value_check_clock(&use->value, error) || !check_frames(use, clip, error))
            return rfx_error_prefix(error, use->place);
    RFX_EACH (nested, graph->nested_clips.items, graph->nested_clips.count)
        if (!rfx_clip_check_formulas(*nested, error))
            return false;
    return true;
}

// NOLINTEND(misc-no-recursion)
