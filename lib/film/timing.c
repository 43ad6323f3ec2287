#include "film/timing.h"

enum { USUAL_RATE = 60, MOTIONLESS_SECONDS = 1, LONGEST_LOOP_SECONDS = 20, EXCERPT_SECONDS = 10 };

enum { FEWEST_FRAMES_TO_SEE = 3 };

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

static bool moves(rfx_cycle cycle)
{
    return cycle.laps > 0 && cycle.speed.num != 0;
}

static rfx_rational seconds_per_loop(rfx_cycle cycle)
{
    return rfx_ratio(cycle.laps * cycle.speed.den,
                     cycle.speed.num < 0 ? -cycle.speed.num : cycle.speed.num);
}

/* The slowest cycle's, or 0 if nothing moves. */
static rfx_rational loop_seconds(const planner *plan)
{
    rfx_rational longest = rfx_whole(0);
    for (int i = 0; i < RFX_CYCLE_KINDS; i++) {
        const rfx_cycle cycle = plan->motion->cycles[i];
        if (moves(cycle) && rfx_to_double(seconds_per_loop(cycle)) > rfx_to_double(longest))
            longest = seconds_per_loop(cycle);
    }
    return longest;
}

/* Gives each cycle the nearest speed, never 0, at which whole loops pass in `frames`. */
static void retime(planner *plan, rfx_int128 frames)
{
    for (int i = 0; i < RFX_CYCLE_KINDS; i++) {
        rfx_cycle *cycle = &plan->motion->cycles[i];
        if (!moves(*cycle))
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
    if (!rfx_is_given(asked))
        return rfx_whole(fastest ? RFX_MIN(fastest, USUAL_RATE) : USUAL_RATE);
    if (!fastest || !rfx_exceeds(asked, fastest))
        return asked;
    rfx_note(plan->watch, "%s: using %d frames/s, because browsers slow a faster GIF down",
             plan->name, fastest);
    return rfx_whole(fastest);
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
    const rfx_cycle *orbit = &plan->motion->cycles[RFX_ORBIT_CYCLE];
    const double asked = moves(*orbit) ? rfx_to_double(seconds_per_loop(*orbit)) : 0;
    retime(plan, frames);
    const double turn = moves(*orbit) ? rfx_to_double(seconds_per_loop(*orbit)) : 0;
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

static rfx_int128 choose_frames(planner *plan)
{
    const rfx_time_options *options = plan->options;
    if (options->frames)
        return options->frames;
    if (rfx_is_given(options->duration))
        return frames_in(plan, options->duration);
    if (options->loops)
        return options->loops * frames_of_one_loop(plan);
    if (plan->format->one_frame)
        return 1;
    if (rfx_is_given(plan->motion->length))
        return frames_in(plan, plan->motion->length);
    if (rfx_exceeds(loop_seconds(plan), LONGEST_LOOP_SECONDS))
        return frames_of_a_long_loop(plan);
    return frames_of_one_loop(plan);
}

/* Frames until every cycle is back where it began; or anything over `frames`. */
static rfx_int128 period_of(const planner *plan, rfx_int128 frames)
{
    rfx_int128 period = rfx_is_given(plan->motion->length) ? frames + 1 : 1;
    for (int i = 0; i < RFX_CYCLE_KINDS && period <= frames; i++) {
        if (!moves(plan->motion->cycles[i]))
            continue;
        /* In lowest terms, the numerator is the first whole number of frames to span whole loops.
         */
        const rfx_int128 own = rfx_times(seconds_per_loop(plan->motion->cycles[i]), plan->fps).num;
        period *= rfx_ratio(own, period).num;
    }
    return period;
}

static void close_loop(planner *plan, rfx_int128 frames)
{
    retime(plan, frames);
    const rfx_cycle effect = plan->motion->cycles[RFX_EFFECT_CYCLE];
    if (moves(effect))
        rfx_note(plan->watch, "%s: speed %.6g closes the loop", plan->name,
                 rfx_to_double(effect.speed));
    else if (loop_seconds(plan).num != 0)
        rfx_note(plan->watch, "%s: retimed to a loop of %.6g s", plan->name,
                 rfx_to_double(loop_seconds(plan)));
}

static rfx_rational choose_start(const planner *plan)
{
    if (rfx_is_given(plan->options->start))
        return plan->options->start;
    if (!plan->format->one_frame || !rfx_is_given(plan->motion->best_moment))
        return rfx_whole(0);
    rfx_note(plan->watch, "%s: this is the half-formed moment, at %g s; --start picks another",
             plan->name, rfx_to_double(plan->motion->best_moment));
    return plan->motion->best_moment;
}

double rfx_lap_at(rfx_cycle cycle, rfx_rational time)
{
    return moves(cycle) ? rfx_to_double(rfx_modulo(rfx_times(time, cycle.speed), cycle.laps)) : 0;
}

bool rfx_plan_timing(const rfx_time_options *options, rfx_motion *motion, const rfx_format *format,
                     const char *name, const rfx_watch *watch, rfx_timing *timing, rfx_error *error)
{
    if ((options->frames != 0) + (options->loops != 0) + rfx_is_given(options->duration) > 1)
        return rfx_fail(error, "--duration, --frames and --loops each set the length; give one");
    if (rfx_is_given(motion->length) && (options->loops || options->seamless))
        return rfx_fail(error,
                        "an approach, a path or a keyframe does not loop, so --%s cannot apply",
                        options->loops ? "loops" : "seamless");
    planner plan = {options, format, name, watch, motion, {0}};
    plan.fps = choose_rate(&plan);

    const rfx_int128 frames = choose_frames(&plan);
    if (rfx_exceeds(rfx_over(rfx_whole(frames), plan.fps), RFX_LONGEST_SECONDS))
        return rfx_fail(error, "%s: the length is over the limit of %d s", name,
                        RFX_LONGEST_SECONDS);
    if (format->most_frames && frames > format->most_frames)
        return rfx_fail(error, "%s: the length is over this format's limit of %d frames", name,
                        format->most_frames);
    if (format->one_frame && frames > 1)
        return rfx_fail(error,
                        "%s: a PNG holds one frame, not %lld; write f%%04d.png or folder/ for a "
                        "PNG per frame",
                        name, (long long)frames);
    if (options->seamless && !format->one_frame)
        close_loop(&plan, frames);

    const rfx_int128 period = period_of(&plan, frames);
    *timing = (rfx_timing){
        .fps = plan.fps,
        .start = choose_start(&plan),
        .frames = (int64_t)frames,
        .period = (int64_t)RFX_MIN(period, frames),
        .seamless = frames % period == 0,
    };
    return true;
}
