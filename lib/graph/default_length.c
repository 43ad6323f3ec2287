#include "graph/default_length.h"

#include "base/text.h"
#include "graph/retiming.h"

#include <math.h>

enum { EXCERPT_SECONDS = 10, HOUR = 3600 };
enum { FEWEST_FRAMES_TO_SEE = 3, MOST_LIKELY_LAPS_PER_SECOND = 4 };

static double seconds_per_turn(const rfx_timing_plan *plan)
{
    const rfx_cycle orbit = rfx_loop_first_cycle(plan, RFX_ORBIT_CYCLE);
    return rfx_cycle_moves(&orbit) ? rfx_rational_to_double(rfx_cycle_seconds_per_loop(orbit)) : 0;
}

/* Such a speed was probably meant in pixels. A low frame rate also gives few frames, but on
 * purpose. */
static bool has_unlikely_speed(const rfx_timing_plan *plan)
{
    const rfx_cycle effect = rfx_loop_first_cycle(plan, RFX_EFFECT_CYCLE);
    return rfx_cycle_moves(&effect) &&
           fabs(rfx_rational_to_double(effect.speed)) > MOST_LIKELY_LAPS_PER_SECOND;
}

rfx_int128 rfx_loop_choose_whole(rfx_timing_plan *plan)
{
    if (rfx_loop_seconds(plan).num == 0)
        return rfx_frames_in(plan, rfx_rational_int(RFX_MOTIONLESS_SECONDS));
    const rfx_int128 frames = rfx_frames_in(plan, rfx_loop_seconds(plan));
    if (frames < FEWEST_FRAMES_TO_SEE && has_unlikely_speed(plan))
        RFX_TIMING_NOTE(plan,
                        "a loop this fast takes %d frame%s; --speed counts whole laps a second",
                        (int)frames, frames > 1 ? "s" : "");
    const double asked = seconds_per_turn(plan);
    rfx_loop_retime(plan, frames);
    const double turn = seconds_per_turn(plan);
    if (turn > 1.05 * asked || turn < 0.95 * asked)
        RFX_TIMING_NOTE(
            plan,
            "a turn takes %.3g s, so that all loops close together; with a --duration it "
            "takes %g s",
            turn, asked);
    return frames;
}

static rfx_text describe_loop(const rfx_timing_plan *plan)
{
    const rfx_rational seconds = rfx_loop_seconds(plan);
    return rfx_rational_exceeds(seconds, HOUR)
               ? rfx_text_format("over an hour")
               : rfx_text_format("%.4g s", rfx_rational_to_double(seconds));
}

/* Whether --loops 1 would be accepted, and is short enough to advise. */
static bool is_whole_loop_usable(const rfx_timing_plan *plan)
{
    const rfx_rational seconds = rfx_loop_seconds(plan);
    return !rfx_rational_exceeds(seconds, HOUR) && !rfx_motion_what_does_not_loop(plan->motion) &&
           rfx_frames_in(plan, seconds) <= rfx_most_delivered_frames(plan);
}

static rfx_int128 frames_of_whole_animations(rfx_timing_plan *plan)
{
    const rfx_int128 frames = rfx_loop_best_length(plan);
    const double change = rfx_loop_largest_change(plan, frames);
    RFX_TIMING_NOTE(plan, "speeds change by up to %.*f%% to close the loop in %g s, not %.99s%s",
                    change < 0.1, 100 * change, rfx_length_in_seconds(plan, frames),
                    describe_loop(plan).chars,
                    is_whole_loop_usable(plan) ? "; --loops 1 keeps them" : "");
    rfx_loop_retime(plan, frames);
    return frames;
}

static rfx_int128 frames_sped_up(rfx_timing_plan *plan)
{
    const rfx_int128 frames = rfx_delivered_frames_in(plan, RFX_LONGEST_LOOP_SECONDS);
    RFX_TIMING_NOTE(plan, "sped up to close the loop in %.4g s, not %.99s%s",
                    rfx_length_in_seconds(plan, frames), describe_loop(plan).chars,
                    is_whole_loop_usable(plan) ? "; --loops 1 keeps its pace" : "");
    rfx_loop_retime(plan, frames);
    return frames;
}

static rfx_int128 frames_of_an_excerpt(const rfx_timing_plan *plan)
{
    const rfx_int128 usual = rfx_delivered_frames_in(plan, EXCERPT_SECONDS),
                     play = rfx_frames_in(plan, rfx_loop_longest_animation(plan)),
                     frames = RFX_MAX(usual, play);
    const bool has_whole = is_whole_loop_usable(plan);
    if (!plan->options->seamless)
        RFX_TIMING_NOTE(plan, "one loop takes %.99s, so this is its first %.4g s; %s%s",
                        describe_loop(plan).chars, rfx_length_in_seconds(plan, frames),
                        has_whole ? "--loops 1 gives all of it, and " : "",
                        rfx_motion_can_close(plan->motion)
                            ? "--seamless changes the speeds to make a short loop"
                            : "--duration sets another length");
    return frames;
}

static rfx_int128 frames_of_a_long_loop(rfx_timing_plan *plan)
{
    const bool has_animation = rfx_loop_longest_animation(plan).num != 0;
    const bool has_limit = plan->output->delivered_seconds || plan->output->delivered_frames;
    if (plan->options->seamless && (has_animation || has_limit))
        return rfx_loop_best_length(plan);
    if (!plan->motion->speed_given && has_animation)
        return frames_of_whole_animations(plan);
    if (!plan->motion->speed_given && plan->output->loops)
        return frames_sped_up(plan);
    return frames_of_an_excerpt(plan);
}

rfx_int128 rfx_loop_choose_default(rfx_timing_plan *plan)
{
    const rfx_rational seconds = rfx_loop_seconds(plan);
    const bool is_long = rfx_rational_exceeds(seconds, RFX_LONGEST_LOOP_SECONDS) ||
                         rfx_frames_in(plan, seconds) > rfx_most_delivered_frames(plan);
    return is_long && rfx_rational_less(rfx_loop_longest_animation(plan), seconds)
               ? frames_of_a_long_loop(plan)
               : rfx_loop_choose_whole(plan);
}
