#include "film/timing.h"

#include <string.h>

enum { MOTIONLESS_SECONDS = 1, LONGEST_LOOP_SECONDS = 20, EXCERPT_SECONDS = 10 };

enum { FEWEST_FRAMES_TO_SEE = 3, FASTEST_RATE = 1000 };

typedef struct planner {
    const rfx_time_options *options;
    const rfx_format *format;
    const char *name;
    const rfx_watch *watch;
    rfx_motion *motion;
    rfx_rational fps;
} planner;

static rfx_int128 at_least_one(rfx_rational value)
{
    const rfx_int128 rounded = rfx_round(value);
    return RFX_MAX(rounded, 1);
}

static rfx_int128 frames_in(const planner *plan, rfx_rational seconds)
{
    return at_least_one(rfx_times(seconds, plan->fps));
}

#define EACH_CYCLE(cycle, plan) \
    RFX_EACH (cycle, (plan)->motion->cycles.items, (plan)->motion->cycles.count)

/* At a steady speed. */
static bool moves(rfx_cycle cycle)
{
    return cycle.laps > 0 && cycle.speed.num != 0 && cycle.keys.count == 0;
}

static rfx_rational seconds_per_loop(rfx_cycle cycle)
{
    return rfx_ratio(cycle.laps * cycle.speed.den,
                     cycle.speed.num < 0 ? -cycle.speed.num : cycle.speed.num);
}

static bool plays_once(const rfx_motion *motion)
{
    return rfx_is_given(motion->length) || motion->settles > 0 || motion->is_edited;
}

/* The first that moves, or one that does not. */
static rfx_cycle first_of(const planner *plan, rfx_cycle_kind kind)
{
    EACH_CYCLE (cycle, plan)
        if (cycle->kind == kind && moves(*cycle))
            return *cycle;
    return (rfx_cycle){0};
}

/* Until all effects are back together; or a scene's longest cycle, since those share no measure
 * and are retimed to fit. It is 0 if nothing moves. */
static rfx_rational loop_seconds(const planner *plan)
{
    rfx_rational together = rfx_whole(0), longest = rfx_whole(0);
    EACH_CYCLE (cycle, plan) {
        if (!moves(*cycle) || cycle->kind == RFX_REEL_CYCLE)
            continue;
        const rfx_rational own = seconds_per_loop(*cycle);
        if (cycle->kind == RFX_EFFECT_CYCLE && !rfx_exceeds(together, RFX_LONGEST_SECONDS))
            together = together.num ? rfx_times(own, rfx_whole(rfx_over(together, own).num)) : own;
        if (rfx_to_double(own) > rfx_to_double(longest))
            longest = own;
    }
    return rfx_to_double(together) > rfx_to_double(longest) ? together : longest;
}

/* Gives each cycle the nearest speed, never 0, at which whole loops pass in `frames`. */
static void retime(planner *plan, rfx_int128 frames)
{
    EACH_CYCLE (cycle, plan) {
        if (!moves(*cycle) || cycle->kind == RFX_REEL_CYCLE)
            continue;
        const rfx_rational frames_per_loop = rfx_times(seconds_per_loop(*cycle), plan->fps);
        const rfx_int128 loops = at_least_one(rfx_over(rfx_whole(frames), frames_per_loop));
        cycle->speed = rfx_times(
            rfx_ratio((cycle->speed.num < 0 ? -loops : loops) * cycle->laps, frames), plan->fps);
    }
}

static rfx_rational choose_rate(const planner *plan)
{
    const int fastest = plan->format->fastest_rate;
    const rfx_rational asked = plan->options->fps;
    const rfx_rational usual =
        rfx_is_given(plan->motion->rate) ? plan->motion->rate : rfx_whole(RFX_USUAL_RATE);
    const int most = fastest ? fastest : FASTEST_RATE;
    if (!rfx_is_given(asked))
        return rfx_exceeds(usual, most) ? rfx_whole(most) : usual;
    if (!fastest || !rfx_exceeds(asked, fastest))
        return asked;
    rfx_note(plan->watch, "%s: using %d frames/s, because browsers slow a faster one down",
             plan->name, fastest);
    return rfx_whole(fastest);
}

static double seconds_per_turn(const planner *plan)
{
    const rfx_cycle orbit = first_of(plan, RFX_ORBIT_CYCLE);
    return moves(orbit) ? rfx_to_double(seconds_per_loop(orbit)) : 0;
}

static rfx_int128 frames_of_one_loop(planner *plan)
{
    if (loop_seconds(plan).num == 0)
        return frames_in(plan, rfx_whole(MOTIONLESS_SECONDS));
    const rfx_int128 frames = frames_in(plan, loop_seconds(plan));
    if (frames < FEWEST_FRAMES_TO_SEE)
        rfx_note(plan->watch,
                 "%s: a loop this fast takes %d frame%s; --speed counts whole laps a second",
                 plan->name, (int)frames, frames > 1 ? "s" : "");
    const double asked = seconds_per_turn(plan);
    retime(plan, frames);
    const double turn = seconds_per_turn(plan);
    if (turn > 1.05 * asked || turn < 0.95 * asked)
        rfx_note(plan->watch,
                 "%s: a turn takes %.3g s, so that all loops close together; with a --duration it "
                 "takes %g s",
                 plan->name, turn, asked);
    return frames;
}

static rfx_int128 frames_of_a_long_loop(planner *plan)
{
    const double seconds = rfx_to_double(loop_seconds(plan));
    if (plan->format->loops && !plan->motion->speed_given) {
        const rfx_int128 frames = frames_in(plan, rfx_whole(LONGEST_LOOP_SECONDS));
        retime(plan, frames);
        rfx_note(plan->watch,
                 "%s: sped up to close the loop in %d s, not %g s; --loops 1 keeps its pace",
                 plan->name, LONGEST_LOOP_SECONDS, seconds);
        return frames;
    }
    if (!plan->options->seamless)
        rfx_note(plan->watch,
                 "%s: one loop takes %g s, so this is its first %d s; --loops 1 gives all of it, "
                 "and --seamless speeds it up to fit",
                 plan->name, seconds, EXCERPT_SECONDS);
    return frames_in(plan, rfx_whole(EXCERPT_SECONDS));
}

/* From the start to the end of a film whose shots have durations. */
static rfx_int128 frames_left(const planner *plan)
{
    return frames_in(plan,
                     rfx_minus(plan->motion->running_time, rfx_or_zero(plan->options->start)));
}

static rfx_int128 frames_of_its_own(planner *plan)
{
    const rfx_motion *motion = plan->motion;
    if (rfx_is_given(motion->running_time))
        return frames_left(plan);
    rfx_int128 played = rfx_is_given(motion->length) ? frames_in(plan, motion->length) : 0;
    if (rfx_is_given(motion->reel_end)) {
        const rfx_rational rest = rfx_minus(motion->reel_end, rfx_or_zero(plan->options->start));
        const rfx_int128 reel = frames_in(plan, rest.num > 0 ? rest : motion->reel_end);
        played = RFX_MAX(played, reel);
    }
    if (!played)
        played = rfx_exceeds(loop_seconds(plan), LONGEST_LOOP_SECONDS) ? frames_of_a_long_loop(plan)
                                                                       : frames_of_one_loop(plan);
    const rfx_int128 settled = frames_in(plan, rfx_nearest(motion->settles, RFX_FINEST));
    return RFX_MAX(played, settled);
}

static rfx_int128 choose_frames(planner *plan)
{
    const rfx_time_options *options = plan->options;
    if (options->frames)
        return options->frames;
    if (rfx_is_given(options->duration))
        return frames_in(plan, options->duration);
    if (options->loops && rfx_is_given(plan->motion->reel_end) &&
        !rfx_is_given(plan->motion->running_time))
        return frames_in(plan, rfx_times(plan->motion->reel_end, rfx_whole(options->loops)));
    if (options->loops)
        return options->loops * (rfx_is_given(plan->motion->running_time)
                                     ? frames_in(plan, plan->motion->running_time)
                                     : frames_of_one_loop(plan));
    return plan->format->one_frame ? 1 : frames_of_its_own(plan);
}

/* Frames until every cycle is back where it began; or anything over `frames`. */
static rfx_int128 period_of(const planner *plan, rfx_int128 frames)
{
    rfx_int128 period = plays_once(plan->motion) || plan->motion->has_open_reel ? frames + 1 : 1;
    EACH_CYCLE (cycle, plan) {
        /* One key makes a steady speed too, but not an exact one. */
        if (cycle->keys.count)
            return frames + 1;
        if (!moves(*cycle) || period > frames)
            continue;
        /* In lowest terms, the numerator is the first whole number of frames to span whole loops.
         */
        const rfx_int128 own = rfx_times(seconds_per_loop(*cycle), plan->fps).num;
        period *= rfx_ratio(own, period).num;
    }
    return period;
}

static void close_loop(planner *plan, rfx_int128 frames)
{
    retime(plan, frames);
    rfx_error speeds = {""};
    EACH_CYCLE (cycle, plan)
        if (cycle->kind == RFX_EFFECT_CYCLE && moves(*cycle))
            rfx_extend_error(&speeds, "%s%.6g", speeds.message[0] ? ", " : "",
                             rfx_to_double(cycle->speed));
    if (strchr(speeds.message, ','))
        rfx_note(plan->watch,
                 "%s: speeds %.999s close the loop; a longer one keeps them further apart",
                 plan->name, speeds.message);
    else if (speeds.message[0])
        rfx_note(plan->watch, "%s: speed %.99s closes the loop", plan->name, speeds.message);
    else if (loop_seconds(plan).num != 0)
        rfx_note(plan->watch, "%s: retimed to a loop of %.6g s", plan->name,
                 rfx_to_double(loop_seconds(plan)));
}

static rfx_rational choose_start(const planner *plan)
{
    if (rfx_is_given(plan->options->start))
        return plan->options->start;
    if (!plan->format->one_frame || !rfx_is_given(plan->motion->best_moment) ||
        rfx_is_given(plan->motion->running_time))
        return rfx_whole(0);
    rfx_note(plan->watch, "%s: this is the half-formed moment, at %g s; --start picks another",
             plan->name, rfx_to_double(plan->motion->best_moment));
    return plan->motion->best_moment;
}

rfx_rational rfx_time_of_frame(const rfx_timing *timing, int64_t frame)
{
    const rfx_rational time = rfx_plus(timing->start, rfx_over(rfx_whole(frame), timing->fps));
    return timing->pass ? rfx_wrapped(time, rfx_over(rfx_whole(timing->pass), timing->fps)) : time;
}

static bool check_options(const rfx_time_options *options, const rfx_motion *motion,
                          rfx_error *error)
{
    const bool is_timed = rfx_is_given(motion->running_time);
    if ((options->frames != 0) + (options->loops != 0) + rfx_is_given(options->duration) > 1)
        return rfx_fail(error, "--duration, --frames and --loops each set the length; give one");
    if (plays_once(motion) && (options->seamless || (options->loops && !is_timed)))
        return rfx_fail(error, "%s does not loop, so --%s cannot apply",
                        motion->is_edited ? "a film of several shots"
                                          : "an approach, a path or a keyframe",
                        options->seamless ? "seamless" : "loops");
    return !is_timed || rfx_is_less(rfx_or_zero(options->start), motion->running_time) ||
           (!motion->is_edited && (options->frames || rfx_is_given(options->duration))) ||
           rfx_fail(error, "--start: the film ends at %g s", rfx_to_double(motion->running_time));
}

bool rfx_plan_timing(const rfx_time_options *options, rfx_motion *motion, const rfx_format *format,
                     const char *name, const rfx_watch *watch, rfx_timing *timing, rfx_error *error)
{
    if (!check_options(options, motion, error))
        return false;
    planner plan = {options, format, name, watch, motion, {0}};
    plan.fps = choose_rate(&plan);

    const rfx_int128 frames = choose_frames(&plan);
    if (rfx_exceeds(rfx_over(rfx_whole(frames), plan.fps), RFX_LONGEST_SECONDS))
        return rfx_fail(error, "%s: the length is over the limit of %d s", name,
                        RFX_LONGEST_SECONDS);
    if (motion->is_edited && !options->loops && frames > frames_left(&plan))
        return rfx_fail(error, "%s: the film ends at %g s, after %lld frames; --loops repeats it",
                        name, rfx_to_double(motion->running_time), (long long)frames_left(&plan));
    if (format->most_frames && frames > format->most_frames)
        return rfx_fail(error, "%s: the length is over this format's limit of %d frames", name,
                        format->most_frames);
    if (format->one_frame && frames > 1)
        return rfx_fail(error,
                        "%s: a PNG holds one frame, not %lld; write f%%04d.png or folder/ for a "
                        "PNG per frame",
                        name, (long long)frames);
    const rfx_int128 pass = options->loops && rfx_is_given(motion->running_time)
                                ? frames_in(&plan, motion->running_time)
                                : 0;
    if (options->seamless && !format->one_frame)
        close_loop(&plan, pass ? pass : frames);

    const rfx_int128 period = period_of(&plan, frames);
    *timing = (rfx_timing){
        .fps = plan.fps,
        .start = choose_start(&plan),
        .frames = (int64_t)frames,
        .period = (int64_t)(pass ? pass : RFX_MIN(period, frames)),
        .pass = (int64_t)pass,
        .seamless = (pass ? pass : frames) % period == 0,
    };
    return true;
}
