#include "graph/loops.h"

#include <math.h>

rfx_int128 rfx_round_to_count(rfx_rational value)
{
    const rfx_int128 rounded = rfx_rational_round(value);
    return RFX_MAX(rounded, 1);
}

rfx_int128 rfx_frames_in(const rfx_timing_plan *plan, rfx_rational seconds)
{
    return rfx_round_to_count(rfx_rational_mul(seconds, plan->fps));
}

rfx_rational rfx_seconds_in(const rfx_timing_plan *plan, rfx_int128 frames)
{
    return rfx_rational_div(rfx_rational_int(frames), plan->fps);
}

double rfx_length_in_seconds(const rfx_timing_plan *plan, rfx_int128 frames)
{
    return rfx_rational_to_double(rfx_seconds_in(plan, frames));
}

rfx_rational rfx_cycle_seconds_per_loop(rfx_cycle cycle)
{
    return rfx_rational_make(cycle.laps * cycle.speed.den,
                             cycle.speed.num < 0 ? -cycle.speed.num : cycle.speed.num);
}

rfx_cycle rfx_loop_first_cycle(const rfx_timing_plan *plan, rfx_cycle_kind kind)
{
    EACH_CYCLE (cycle, plan)
        if (cycle->kind == kind && rfx_cycle_moves(cycle))
            return *cycle;
    return (rfx_cycle){0};
}

bool rfx_loop_may_retime(const rfx_timing_plan *plan, const rfx_cycle *cycle)
{
    return rfx_cycle_moves(cycle) && cycle->kind != RFX_VIDEO_CYCLE &&
           (cycle->kind != RFX_ANIMATION_CYCLE || plan->retimes_animations);
}

bool rfx_loop_includes_animations(const rfx_timing_plan *plan)
{
    const rfx_cycle first = rfx_loop_first_cycle(plan, RFX_ANIMATION_CYCLE);
    if (!first.laps || rfx_loop_first_cycle(plan, RFX_VIDEO_CYCLE).laps ||
        rfx_rational_is_set(plan->motion->scene_length))
        return false;
    EACH_CYCLE (cycle, plan)
        if (rfx_cycle_moves(cycle) && (cycle->kind != RFX_ANIMATION_CYCLE ||
                                       rfx_rational_sub(cycle->speed, first.speed).num != 0))
            return true;
    return false;
}

/* The first time at which two loops end together. `so_far` may be 0, for none. */
static rfx_rational common_loop(rfx_rational so_far, rfx_rational own)
{
    if (rfx_rational_exceeds(so_far, RFX_MAX_SECONDS))
        return so_far;
    return so_far.num ? rfx_rational_mul(own, rfx_rational_int(rfx_rational_div(so_far, own).num))
                      : own;
}

rfx_rational rfx_loop_seconds(const rfx_timing_plan *plan)
{
    rfx_rational together = rfx_rational_int(0), longest = rfx_rational_int(0);
    EACH_CYCLE (cycle, plan) {
        if (!rfx_loop_may_retime(plan, cycle))
            continue;
        const rfx_rational own = rfx_cycle_seconds_per_loop(*cycle);
        if (cycle->kind <= RFX_ANIMATION_CYCLE)
            together = common_loop(together, own);
        if (rfx_rational_to_double(own) > rfx_rational_to_double(longest))
            longest = own;
    }
    return rfx_rational_to_double(together) > rfx_rational_to_double(longest) ? together : longest;
}

rfx_rational rfx_loop_longest_animation(const rfx_timing_plan *plan)
{
    rfx_rational longest = rfx_rational_int(0);
    EACH_CYCLE (cycle, plan)
        if (cycle->kind == RFX_ANIMATION_CYCLE &&
            rfx_rational_less(longest, rfx_cycle_seconds_per_loop(*cycle)))
            longest = rfx_cycle_seconds_per_loop(*cycle);
    return longest;
}

rfx_int128 rfx_most_delivered_frames(const rfx_timing_plan *plan)
{
    const rfx_timing_params *output = plan->output;
    const int seconds = output->delivered_seconds ? output->delivered_seconds : RFX_MAX_SECONDS;
    const rfx_int128 frames = RFX_MAX(seconds * plan->fps.num / plan->fps.den, 1);
    /* Ticks are merged into fewer frames. */
    return output->delivered_frames && !rfx_rational_is_set(plan->motion->tick_rate)
               ? RFX_MIN(frames, output->delivered_frames)
               : frames;
}

rfx_int128 rfx_delivered_frames_in(const rfx_timing_plan *plan, int seconds)
{
    const rfx_int128 frames = rfx_frames_in(plan, rfx_rational_int(seconds)),
                     most = rfx_most_delivered_frames(plan);
    return RFX_MIN(frames, most);
}

bool rfx_loop_is_cut_mid_lap(const rfx_timing_plan *plan, rfx_int128 frames)
{
    bool is_cut = false;
    EACH_CYCLE (cycle, plan) {
        const double loops = rfx_cycle_moves(cycle)
                                 ? rfx_cycle_loops_in(cycle, rfx_length_in_seconds(plan, frames))
                                 : 0;
        /* Under half a frame's motion does not show. */
        is_cut |= fabs(loops - round(loops)) > loops / (double)frames / 2;
    }
    return is_cut && !plan->options->seamless && rfx_motion_can_close(plan->motion);
}

rfx_rational rfx_loop_choose_for_noise(const rfx_timing_plan *plan, rfx_int128 frames)
{
    rfx_rational together = rfx_rational_int(0);
    EACH_CYCLE (cycle, plan)
        if (rfx_cycle_moves(cycle))
            together = common_loop(together, rfx_cycle_seconds_per_loop(*cycle));
    if (together.num && !rfx_rational_exceeds(together, RFX_MAX_SECONDS))
        return together;
    if (!plan->options->seamless || plan->output->one_frame)
        frames = rfx_frames_in(plan, rfx_rational_int(RFX_MOTIONLESS_SECONDS));
    return rfx_seconds_in(plan, frames);
}

rfx_int128 rfx_loop_period(const rfx_timing_plan *plan, rfx_int128 frames)
{
    rfx_int128 period = rfx_motion_plays_once(plan->motion) || plan->motion->has_open_pipe ||
                                rfx_rational_is_set(plan->motion->play_end)
                            ? frames + 1
                        : rfx_rational_is_set(plan->noise_loop)
                            ? rfx_rational_mul(plan->noise_loop, plan->fps).num
                            : 1;
    EACH_CYCLE (cycle, plan) {
        /* One key makes a steady speed too, but not an exact one. */
        if (cycle->keyed_speed.count)
            return frames + 1;
        if (!rfx_cycle_moves(cycle) || period > frames)
            continue;
        /* In lowest terms, the numerator is the first whole number of frames to span whole loops.
         */
        const rfx_int128 own = rfx_rational_mul(rfx_cycle_seconds_per_loop(*cycle), plan->fps).num;
        period *= rfx_rational_make(own, period).num;
    }
    return period;
}
