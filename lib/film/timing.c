#include "film/timing.h"

enum { USUAL_RATE = 60, MOTIONLESS_SECONDS = 1, LONGEST_LOOP_SECONDS = 20, EXCERPT_SECONDS = 10 };

enum { FEWEST_FRAMES_TO_SEE = 3 };

typedef struct planner {
    const rfx_time_options *options;
    const rfx_format *format;
    const char *name;
    const rfx_watch *watch;
    rfx_loop loop;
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

static rfx_rational loop_seconds(const planner *plan)
{
    const rfx_rational speed = plan->loop.speed;
    return rfx_ratio(plan->loop.laps * speed.den, speed.num < 0 ? -speed.num : speed.num);
}

/* Changes the speed so that exactly `loops` loops pass in `frames`. */
static void retime(planner *plan, rfx_int128 loops, rfx_int128 frames)
{
    const int direction = plan->loop.speed.num < 0 ? -1 : 1;
    plan->loop.speed = rfx_times(rfx_ratio(direction * loops * plan->loop.laps, frames), plan->fps);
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
    if (!plan->loop.laps)
        return frames_in(plan, rfx_whole(MOTIONLESS_SECONDS));
    const rfx_int128 frames = frames_in(plan, loop_seconds(plan));
    if (frames < FEWEST_FRAMES_TO_SEE)
        rfx_note(plan->watch,
                 "%s: a loop this fast takes %d frame%s; --speed counts whole laps a second",
                 plan->name, (int)frames, frames > 1 ? "s" : "");
    retime(plan, 1, frames);
    return frames;
}

static rfx_int128 frames_of_a_long_loop(planner *plan)
{
    const double seconds = rfx_to_double(loop_seconds(plan));
    if (plan->format->loops && !plan->loop.speed_given) {
        const rfx_int128 frames = frames_in(plan, rfx_whole(LONGEST_LOOP_SECONDS));
        retime(plan, 1, frames);
        rfx_note(plan->watch, "%s: sped up to close the loop in %d s, not %g s; --speed sets it",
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
    if (plan->loop.laps && rfx_exceeds(loop_seconds(plan), LONGEST_LOOP_SECONDS))
        return frames_of_a_long_loop(plan);
    return frames_of_one_loop(plan);
}

static rfx_rational frames_per_loop(const planner *plan)
{
    return plan->loop.laps ? rfx_times(loop_seconds(plan), plan->fps) : rfx_whole(1);
}

static void close_loop(planner *plan, rfx_int128 frames)
{
    retime(plan, at_least_one(rfx_over(rfx_whole(frames), frames_per_loop(plan))), frames);
    rfx_note(plan->watch, "%s: speed %.6g closes the loop", plan->name,
             rfx_to_double(plan->loop.speed));
}

bool rfx_plan_timing(const rfx_time_options *options, rfx_loop loop, const rfx_format *format,
                     const char *name, const rfx_watch *watch, rfx_timing *timing, rfx_error *error)
{
    if ((options->frames != 0) + (options->loops != 0) + rfx_is_given(options->duration) > 1)
        return rfx_fail(error, "--duration, --frames and --loops each set the length; give one");
    if (loop.speed.num == 0)
        loop.laps = 0;
    planner plan = {options, format, name, watch, loop, {0}};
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
    if (options->seamless && loop.laps && !format->one_frame)
        close_loop(&plan, frames);

    /* In lowest terms, the numerator is the first whole number of frames to span whole loops. */
    const rfx_int128 period = frames_per_loop(&plan).num;
    *timing = (rfx_timing){
        .fps = plan.fps,
        .start = options->start,
        .speed = plan.loop.speed,
        .frames = (int64_t)frames,
        .period = (int64_t)RFX_MIN(period, frames),
        .seamless = frames % period == 0,
    };
    return true;
}
