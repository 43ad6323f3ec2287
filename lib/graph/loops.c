#include "graph/loops.h"

#include "base/text.h"

#include <math.h>
#include <string.h>

enum { MOTIONLESS_SECONDS = 1, LONGEST_LOOP_SECONDS = 20, EXCERPT_SECONDS = 10 };
enum { FEWEST_FRAMES_TO_SEE = 3 };

/* A change of speed by this share goes unnoticed. */
#define SLIGHT_CHANGE 0.03

static rfx_int128 at_least_one(rfx_rational value)
{
    const rfx_int128 rounded = rfx_rational_round(value);
    return RFX_MAX(rounded, 1);
}

rfx_int128 rfx_frames_in(const rfx_timing_plan *plan, rfx_rational seconds)
{
    return at_least_one(rfx_rational_mul(seconds, plan->fps));
}

#define EACH_CYCLE(cycle, plan) \
    RFX_EACH (cycle, (plan)->motion->cycles, (plan)->motion->cycle_count)

static rfx_rational seconds_per_loop(rfx_cycle cycle)
{
    return rfx_rational_make(cycle.laps * cycle.speed.den,
                             cycle.speed.num < 0 ? -cycle.speed.num : cycle.speed.num);
}

/* The first that moves, or one that does not. */
static rfx_cycle first_of(const rfx_timing_plan *plan, rfx_cycle_kind kind)
{
    EACH_CYCLE (cycle, plan)
        if (cycle->kind == kind && rfx_cycle_moves(cycle))
            return *cycle;
    return (rfx_cycle){0};
}

static bool is_retimed(const rfx_timing_plan *plan, const rfx_cycle *cycle)
{
    return rfx_cycle_moves(cycle) && cycle->kind != RFX_VIDEO_CYCLE &&
           (cycle->kind != RFX_ANIMATION_CYCLE || plan->retimes_animations);
}

bool rfx_loop_includes_animations(const rfx_timing_plan *plan)
{
    const rfx_cycle first = first_of(plan, RFX_ANIMATION_CYCLE);
    if (!first.laps || first_of(plan, RFX_VIDEO_CYCLE).laps ||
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
        if (!is_retimed(plan, cycle))
            continue;
        const rfx_rational own = seconds_per_loop(*cycle);
        if (cycle->kind <= RFX_ANIMATION_CYCLE)
            together = common_loop(together, own);
        if (rfx_rational_to_double(own) > rfx_rational_to_double(longest))
            longest = own;
    }
    return rfx_rational_to_double(together) > rfx_rational_to_double(longest) ? together : longest;
}

static rfx_rational loops_in(const rfx_timing_plan *plan, const rfx_cycle *cycle, rfx_int128 frames)
{
    return rfx_rational_div(rfx_rational_int(frames),
                            rfx_rational_mul(seconds_per_loop(*cycle), plan->fps));
}

/* Stopping is nearer to its speed than one loop is, and a faster layer goes on moving. */
static bool may_stop(const rfx_timing_plan *plan, const rfx_cycle *slow, rfx_int128 frames)
{
    if (slow->kind != RFX_EFFECT_CYCLE || rfx_rational_round(loops_in(plan, slow, frames)) > 0)
        return false;
    EACH_CYCLE (cycle, plan)
        if (cycle->layer != slow->layer && rfx_cycle_moves(cycle) &&
            rfx_rational_to_double(seconds_per_loop(*cycle)) <
                rfx_rational_to_double(seconds_per_loop(*slow)))
            return true;
    return false;
}

/* Gives each cycle the nearest speed, never 0, at which whole loops fit in `frames`. */
static void retime(rfx_timing_plan *plan, rfx_int128 frames)
{
    EACH_CYCLE (cycle, plan) {
        if (!is_retimed(plan, cycle))
            continue;
        const rfx_int128 loops = at_least_one(loops_in(plan, cycle, frames));
        cycle->speed = rfx_rational_mul(
            rfx_rational_make((cycle->speed.num < 0 ? -loops : loops) * cycle->laps, frames),
            plan->fps);
    }
}

static double seconds_per_turn(const rfx_timing_plan *plan)
{
    const rfx_cycle orbit = first_of(plan, RFX_ORBIT_CYCLE);
    return rfx_cycle_moves(&orbit) ? rfx_rational_to_double(seconds_per_loop(orbit)) : 0;
}

rfx_int128 rfx_loop_choose_whole(rfx_timing_plan *plan)
{
    if (rfx_loop_seconds(plan).num == 0)
        return rfx_frames_in(plan, rfx_rational_int(MOTIONLESS_SECONDS));
    const rfx_int128 frames = rfx_frames_in(plan, rfx_loop_seconds(plan));
    if (frames < FEWEST_FRAMES_TO_SEE)
        RFX_TIMING_NOTE(plan,
                        "a loop this fast takes %d frame%s; --speed counts whole laps a second",
                        (int)frames, frames > 1 ? "s" : "");
    const double asked = seconds_per_turn(plan);
    retime(plan, frames);
    const double turn = seconds_per_turn(plan);
    if (turn > 1.05 * asked || turn < 0.95 * asked)
        RFX_TIMING_NOTE(
            plan,
            "a turn takes %.3g s, so that all loops close together; with a --duration it "
            "takes %g s",
            turn, asked);
    return frames;
}

static rfx_rational longest_animation(const rfx_timing_plan *plan)
{
    rfx_rational longest = rfx_rational_int(0);
    EACH_CYCLE (cycle, plan)
        if (cycle->kind == RFX_ANIMATION_CYCLE &&
            rfx_rational_less(longest, seconds_per_loop(*cycle)))
            longest = seconds_per_loop(*cycle);
    return longest;
}

/* The largest share by which a speed would have to change, to close its loop in `frames`. */
static double change_to_close(const rfx_timing_plan *plan, rfx_int128 frames)
{
    double largest = 0;
    EACH_CYCLE (cycle, plan) {
        const double loops =
            is_retimed(plan, cycle) ? rfx_rational_to_double(loops_in(plan, cycle, frames)) : 1;
        largest = fmax(largest, fabs(fmax(round(loops), 1) / loops - 1));
    }
    return largest;
}

/* The fewest plays of the longest animation in which all else nearly closes too. */
static rfx_int128 frames_of_whole_animations(rfx_timing_plan *plan)
{
    const rfx_rational play = longest_animation(plan);
    rfx_int128 best = rfx_frames_in(plan, play);
    for (rfx_rational seconds = play; !rfx_rational_exceeds(seconds, LONGEST_LOOP_SECONDS) &&
                                      change_to_close(plan, best) > SLIGHT_CHANGE;
         seconds = rfx_rational_add(seconds, play))
        if (change_to_close(plan, rfx_frames_in(plan, seconds)) < change_to_close(plan, best))
            best = rfx_frames_in(plan, seconds);
    RFX_TIMING_NOTE(plan,
                    "speeds change by up to %.2g%% to close the loop in %g s, not %g s; --loops 1 "
                    "keeps them",
                    100 * change_to_close(plan, best),
                    rfx_rational_to_double(rfx_rational_div(rfx_rational_int(best), plan->fps)),
                    rfx_rational_to_double(rfx_loop_seconds(plan)));
    retime(plan, best);
    return best;
}

static rfx_int128 frames_of_a_long_loop(rfx_timing_plan *plan)
{
    const double seconds = rfx_rational_to_double(rfx_loop_seconds(plan));
    const rfx_rational animation = longest_animation(plan);
    if (animation.num && !plan->motion->speed_given)
        return frames_of_whole_animations(plan);
    if (plan->output->loops && !plan->motion->speed_given) {
        const rfx_int128 frames = rfx_frames_in(plan, rfx_rational_int(LONGEST_LOOP_SECONDS));
        retime(plan, frames);
        RFX_TIMING_NOTE(plan,
                        "sped up to close the loop in %d s, not %g s; --loops 1 keeps its pace",
                        LONGEST_LOOP_SECONDS, seconds);
        return frames;
    }
    const rfx_rational excerpt = rfx_rational_exceeds(animation, EXCERPT_SECONDS)
                                     ? animation
                                     : rfx_rational_int(EXCERPT_SECONDS);
    if (!plan->options->seamless)
        RFX_TIMING_NOTE(
            plan,
            "one loop takes %g s, so this is its first %g s; --loops 1 gives all of it, "
            "and --seamless speeds it up to fit",
            seconds, rfx_rational_to_double(excerpt));
    return rfx_frames_in(plan, excerpt);
}

rfx_int128 rfx_loop_choose_default(rfx_timing_plan *plan)
{
    const rfx_rational seconds = rfx_loop_seconds(plan);
    const bool is_long = rfx_rational_exceeds(seconds, LONGEST_LOOP_SECONDS) &&
                         rfx_rational_less(longest_animation(plan), seconds);
    return is_long ? frames_of_a_long_loop(plan) : rfx_loop_choose_whole(plan);
}

rfx_rational rfx_loop_choose_for_noise(const rfx_timing_plan *plan, rfx_int128 frames)
{
    rfx_rational together = rfx_rational_int(0);
    EACH_CYCLE (cycle, plan)
        if (rfx_cycle_moves(cycle))
            together = common_loop(together, seconds_per_loop(*cycle));
    if (together.num && !rfx_rational_exceeds(together, RFX_MAX_SECONDS))
        return together;
    if (!plan->options->seamless || plan->output->one_frame)
        frames = rfx_frames_in(plan, rfx_rational_int(MOTIONLESS_SECONDS));
    return rfx_rational_div(rfx_rational_int(frames), plan->fps);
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
        const rfx_int128 own = rfx_rational_mul(seconds_per_loop(*cycle), plan->fps).num;
        period *= rfx_rational_make(own, period).num;
    }
    return period;
}

/* NULL if it does close. */
static const char *why_not_closed(const rfx_timing_plan *plan, rfx_int128 frames)
{
    if (rfx_motion_jumps(plan->motion))
        return "the picture jumps back at the end of each lap";
    if (frames % rfx_loop_period(plan, frames) == 0)
        return NULL;
    return first_of(plan, RFX_VIDEO_CYCLE).laps || plan->motion->has_open_pipe
               ? "a video keeps its own speed; --loops N gives whole plays of it"
               : "a speed has keyframes";
}

static void note_speeds(const rfx_timing_plan *plan)
{
    rfx_text speeds = {""};
    EACH_CYCLE (cycle, plan)
        if (cycle->kind == RFX_EFFECT_CYCLE && cycle->laps)
            rfx_text_append(&speeds, "%s%.6g", speeds.chars[0] ? ", " : "",
                            rfx_rational_to_double(cycle->speed));
    if (rfx_loop_seconds(plan).num == 0)
        return;
    if (strchr(speeds.chars, ','))
        RFX_TIMING_NOTE(
            plan, "speeds %.999s close the loop; a longer one keeps them nearer to those given",
            speeds.chars);
    else if (speeds.chars[0])
        RFX_TIMING_NOTE(plan, "speed %.99s closes the loop", speeds.chars);
    else
        RFX_TIMING_NOTE(plan, "retimed to a loop of %.6g s",
                        rfx_rational_to_double(rfx_loop_seconds(plan)));
}

void rfx_loop_close(rfx_timing_plan *plan, rfx_int128 frames)
{
    /* The fastest cycle never stops, so stopping one does not change the answer for the next. */
    EACH_CYCLE (cycle, plan)
        if (rfx_cycle_moves(cycle) && may_stop(plan, cycle, frames))
            cycle->speed = rfx_rational_int(0);
    plan->retimes_animations = true;
    retime(plan, frames);
    const char *cause = why_not_closed(plan, frames);
    if (cause)
        RFX_TIMING_NOTE(plan, "--seamless cannot close this loop, because %s", cause);
    else
        note_speeds(plan);
}
