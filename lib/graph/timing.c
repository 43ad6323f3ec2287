#include "graph/timing.h"

#include "base/text.h"

#include <math.h>
#include <string.h>

enum { MOTIONLESS_SECONDS = 1, LONGEST_LOOP_SECONDS = 20, EXCERPT_SECONDS = 10 };

enum { FEWEST_FRAMES_TO_SEE = 3, FASTEST_RATE = 1000 };

/* A change of speed by this share goes unnoticed. */
#define SLIGHT_CHANGE 0.03

typedef struct planner {
    const rfx_time_options *options;
    const rfx_timing_params *output;
    rfx_motion *motion;
    rfx_rational fps;
    bool retimes_animations;
    rfx_rational noise_loop; /* set last, if there is noise */
} planner;

static rfx_int128 at_least_one(rfx_rational value)
{
    const rfx_int128 rounded = rfx_rational_round(value);
    return RFX_MAX(rounded, 1);
}

static rfx_int128 frames_in(const planner *plan, rfx_rational seconds)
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
static rfx_cycle first_of(const planner *plan, rfx_cycle_kind kind)
{
    EACH_CYCLE (cycle, plan)
        if (cycle->kind == kind && rfx_cycle_moves(cycle))
            return *cycle;
    return (rfx_cycle){0};
}

static bool is_retimed(const planner *plan, const rfx_cycle *cycle)
{
    return rfx_cycle_moves(cycle) && cycle->kind != RFX_VIDEO_CYCLE &&
           (cycle->kind != RFX_ANIMATION_CYCLE || plan->retimes_animations);
}

/* Alone, an animation plays once, as a video does. Among other loops it is one of them. */
static bool animations_join_the_loop(const planner *plan)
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

/* Until all effects and animations are back together; or a scene's longest cycle, since those share
 * no measure and are retimed to fit. It is 0 if nothing moves. */
static rfx_rational loop_seconds(const planner *plan)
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

static rfx_rational loops_in(const planner *plan, const rfx_cycle *cycle, rfx_int128 frames)
{
    return rfx_rational_div(rfx_rational_int(frames),
                            rfx_rational_mul(seconds_per_loop(*cycle), plan->fps));
}

/* Stopping is nearer to its speed than one loop is, and a faster layer goes on moving. */
static bool may_stop(const planner *plan, const rfx_cycle *slow, rfx_int128 frames)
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

/* Gives each cycle the nearest speed, never 0, at which whole loops loop_frames in `frames`. */
static void retime(planner *plan, rfx_int128 frames)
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

static rfx_rational choose_rate(const planner *plan)
{
    const int fastest = plan->output->fastest_rate;
    const rfx_rational asked = plan->options->fps;
    const rfx_rational usual = rfx_rational_is_set(plan->motion->rate)
                                   ? plan->motion->rate
                                   : rfx_rational_int(RFX_USUAL_RATE);
    const int most = fastest ? fastest : FASTEST_RATE;
    if (rfx_rational_is_set(plan->motion->tick_rate))
        return plan->motion->tick_rate;
    if (!rfx_rational_is_set(asked))
        return rfx_rational_exceeds(usual, most) ? rfx_rational_int(most) : usual;
    if (!fastest || !rfx_rational_exceeds(asked, fastest))
        return asked;
    rfx_monitor_note(plan->output->monitor,
                     "%s: using %d frames/s, because browsers slow a faster one down",
                     plan->output->name, fastest);
    return rfx_rational_int(fastest);
}

static double seconds_per_turn(const planner *plan)
{
    const rfx_cycle orbit = first_of(plan, RFX_ORBIT_CYCLE);
    return rfx_cycle_moves(&orbit) ? rfx_rational_to_double(seconds_per_loop(orbit)) : 0;
}

static rfx_int128 frames_of_one_loop(planner *plan)
{
    if (loop_seconds(plan).num == 0)
        return frames_in(plan, rfx_rational_int(MOTIONLESS_SECONDS));
    const rfx_int128 frames = frames_in(plan, loop_seconds(plan));
    if (frames < FEWEST_FRAMES_TO_SEE)
        rfx_monitor_note(
            plan->output->monitor,
            "%s: a loop this fast takes %d frame%s; --speed counts whole laps a second",
            plan->output->name, (int)frames, frames > 1 ? "s" : "");
    const double asked = seconds_per_turn(plan);
    retime(plan, frames);
    const double turn = seconds_per_turn(plan);
    if (turn > 1.05 * asked || turn < 0.95 * asked)
        rfx_monitor_note(
            plan->output->monitor,
            "%s: a turn takes %.3g s, so that all loops close together; with a --duration it "
            "takes %g s",
            plan->output->name, turn, asked);
    return frames;
}

static rfx_rational longest_animation(const planner *plan)
{
    rfx_rational longest = rfx_rational_int(0);
    EACH_CYCLE (cycle, plan)
        if (cycle->kind == RFX_ANIMATION_CYCLE &&
            rfx_rational_less(longest, seconds_per_loop(*cycle)))
            longest = seconds_per_loop(*cycle);
    return longest;
}

/* The largest share by which a speed would have to change, to close its loop in `frames`. */
static double change_to_close(const planner *plan, rfx_int128 frames)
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
static rfx_int128 frames_of_whole_animations(planner *plan)
{
    const rfx_rational play = longest_animation(plan);
    rfx_int128 best = frames_in(plan, play);
    for (rfx_rational seconds = play; !rfx_rational_exceeds(seconds, LONGEST_LOOP_SECONDS) &&
                                      change_to_close(plan, best) > SLIGHT_CHANGE;
         seconds = rfx_rational_add(seconds, play))
        if (change_to_close(plan, frames_in(plan, seconds)) < change_to_close(plan, best))
            best = frames_in(plan, seconds);
    rfx_monitor_note(
        plan->output->monitor,
        "%s: speeds change by up to %.2g%% to close the loop in %g s, not %g s; --loops 1 "
        "keeps them",
        plan->output->name, 100 * change_to_close(plan, best),
        rfx_rational_to_double(rfx_rational_div(rfx_rational_int(best), plan->fps)),
        rfx_rational_to_double(loop_seconds(plan)));
    retime(plan, best);
    return best;
}

static rfx_int128 frames_of_a_long_loop(planner *plan)
{
    const double seconds = rfx_rational_to_double(loop_seconds(plan));
    const rfx_rational animation = longest_animation(plan);
    if (animation.num && !plan->motion->speed_given)
        return frames_of_whole_animations(plan);
    if (plan->output->loops && !plan->motion->speed_given) {
        const rfx_int128 frames = frames_in(plan, rfx_rational_int(LONGEST_LOOP_SECONDS));
        retime(plan, frames);
        rfx_monitor_note(
            plan->output->monitor,
            "%s: sped up to close the loop in %d s, not %g s; --loops 1 keeps its pace",
            plan->output->name, LONGEST_LOOP_SECONDS, seconds);
        return frames;
    }
    const rfx_rational excerpt = rfx_rational_exceeds(animation, EXCERPT_SECONDS)
                                     ? animation
                                     : rfx_rational_int(EXCERPT_SECONDS);
    if (!plan->options->seamless)
        rfx_monitor_note(
            plan->output->monitor,
            "%s: one loop takes %g s, so this is its first %g s; --loops 1 gives all of it, "
            "and --seamless speeds it up to fit",
            plan->output->name, seconds, rfx_rational_to_double(excerpt));
    return frames_in(plan, excerpt);
}

static bool is_long_loop(const planner *plan)
{
    return rfx_rational_exceeds(loop_seconds(plan), LONGEST_LOOP_SECONDS) &&
           rfx_rational_less(longest_animation(plan), loop_seconds(plan));
}

static bool video_sets_length(const planner *plan)
{
    return rfx_rational_is_set(plan->motion->video_end) && !plan->retimes_animations;
}

/* From the start to the end of a film whose shots have durations. */
static rfx_int128 frames_left(const planner *plan)
{
    return frames_in(plan, rfx_rational_sub(plan->motion->running_time,
                                            rfx_rational_or_zero(plan->options->start)));
}

/* From the start to a source's end; or one whole play, if the start is past that. */
static rfx_int128 frames_until(const planner *plan, rfx_rational end)
{
    const rfx_rational rest = rfx_rational_sub(end, rfx_rational_or_zero(plan->options->start));
    return frames_in(plan, rest.num > 0 ? rest : end);
}

static rfx_int128 frames_of_its_own(planner *plan)
{
    const rfx_motion *motion = plan->motion;
    if (rfx_rational_is_set(motion->running_time))
        return frames_left(plan);
    rfx_int128 played =
        rfx_rational_is_set(motion->scene_length) ? frames_in(plan, motion->scene_length) : 0;
    if (video_sets_length(plan)) {
        const rfx_int128 video = frames_until(plan, motion->video_end);
        played = RFX_MAX(played, video);
    }
    const bool has_play_end = rfx_rational_is_set(motion->play_end);
    if (!played && (!has_play_end || loop_seconds(plan).num))
        played = is_long_loop(plan) ? frames_of_a_long_loop(plan) : frames_of_one_loop(plan);
    const rfx_int128 ended = has_play_end ? frames_until(plan, motion->play_end) : 0;
    played = RFX_MAX(played, ended);
    const rfx_int128 settled =
        frames_in(plan, rfx_rational_from_double(motion->last_key_time, RFX_MAX_DENOMINATOR));
    return RFX_MAX(played, settled);
}

static rfx_int128 choose_frames(planner *plan)
{
    const rfx_time_options *options = plan->options;
    if (options->frames)
        return options->frames;
    if (rfx_rational_is_set(options->duration))
        return frames_in(plan, options->duration);
    if (options->loops && video_sets_length(plan) &&
        !rfx_rational_is_set(plan->motion->running_time))
        return frames_in(
            plan, rfx_rational_mul(plan->motion->video_end, rfx_rational_int(options->loops)));
    if (options->loops)
        return options->loops * (rfx_rational_is_set(plan->motion->running_time)
                                     ? frames_in(plan, plan->motion->running_time)
                                     : frames_of_one_loop(plan));
    return plan->output->one_frame ? 1 : frames_of_its_own(plan);
}

/* Noise repeats when all else does. Alone, it has a loop of its own. */
static rfx_rational choose_noise_loop(const planner *plan, rfx_int128 frames)
{
    rfx_rational together = rfx_rational_int(0);
    EACH_CYCLE (cycle, plan)
        if (rfx_cycle_moves(cycle))
            together = common_loop(together, seconds_per_loop(*cycle));
    if (together.num && !rfx_rational_exceeds(together, RFX_MAX_SECONDS))
        return together;
    if (!plan->options->seamless || plan->output->one_frame)
        frames = frames_in(plan, rfx_rational_int(MOTIONLESS_SECONDS));
    return rfx_rational_div(rfx_rational_int(frames), plan->fps);
}

/* Frames until every cycle is back where it began; or anything over `frames`. */
static rfx_int128 period_of(const planner *plan, rfx_int128 frames)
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
static const char *why_not_closed(const planner *plan, rfx_int128 frames)
{
    if (rfx_motion_jumps(plan->motion))
        return "the picture jumps back at the end of each lap";
    if (frames % period_of(plan, frames) == 0)
        return NULL;
    return first_of(plan, RFX_VIDEO_CYCLE).laps || plan->motion->has_open_pipe
               ? "a video keeps its own speed; --loops N gives whole plays of it"
               : "a speed has keyframes";
}

static void note_speeds(const planner *plan)
{
    rfx_text speeds = {""};
    EACH_CYCLE (cycle, plan)
        if (cycle->kind == RFX_EFFECT_CYCLE && cycle->laps)
            rfx_text_append(&speeds, "%s%.6g", speeds.chars[0] ? ", " : "",
                            rfx_rational_to_double(cycle->speed));
    if (loop_seconds(plan).num == 0)
        return;
    if (strchr(speeds.chars, ','))
        rfx_monitor_note(
            plan->output->monitor,
            "%s: speeds %.999s close the loop; a longer one keeps them nearer to those given",
            plan->output->name, speeds.chars);
    else if (speeds.chars[0])
        rfx_monitor_note(plan->output->monitor, "%s: speed %.99s closes the loop",
                         plan->output->name, speeds.chars);
    else
        rfx_monitor_note(plan->output->monitor, "%s: retimed to a loop of %.6g s",
                         plan->output->name, rfx_rational_to_double(loop_seconds(plan)));
}

static void close_loop(planner *plan, rfx_int128 frames)
{
    /* The fastest cycle never stops, so stopping one does not change the answer for the next. */
    EACH_CYCLE (cycle, plan)
        if (rfx_cycle_moves(cycle) && may_stop(plan, cycle, frames))
            cycle->speed = rfx_rational_int(0);
    plan->retimes_animations = true;
    retime(plan, frames);
    const char *cause = why_not_closed(plan, frames);
    if (cause)
        rfx_monitor_note(plan->output->monitor, "%s: --seamless cannot close this loop, because %s",
                         plan->output->name, cause);
    else
        note_speeds(plan);
}

static rfx_rational choose_start(const planner *plan)
{
    if (rfx_rational_is_set(plan->options->start))
        return plan->options->start;
    if (!plan->output->one_frame || !rfx_rational_is_set(plan->motion->best_moment) ||
        rfx_rational_is_set(plan->motion->running_time))
        return rfx_rational_int(0);
    rfx_monitor_note(plan->output->monitor,
                     "%s: this is the half-formed moment, at %g s; --start picks another",
                     plan->output->name, rfx_rational_to_double(plan->motion->best_moment));
    return plan->motion->best_moment;
}

rfx_rational rfx_timing_time_at(const rfx_timing *timing, rfx_rational elapsed)
{
    const rfx_rational time = rfx_rational_add(timing->start, elapsed);
    return timing->loop_frames
               ? rfx_rational_mod(
                     time, rfx_rational_div(rfx_rational_int(timing->loop_frames), timing->fps))
               : time;
}

rfx_rational rfx_timing_time_of(const rfx_timing *timing, int64_t frame)
{
    return rfx_timing_time_at(timing,
                              rfx_frame_start(timing->times, timing->period, timing->fps, frame));
}

static bool check_options(const rfx_time_options *options, const rfx_motion *motion,
                          rfx_error *error)
{
    const bool is_timed = rfx_rational_is_set(motion->running_time);
    if ((options->frames != 0) + (options->loops != 0) + rfx_rational_is_set(options->duration) > 1)
        return rfx_fail(error, "--duration, --frames and --loops each set the length; give one");
    if (rfx_motion_plays_once(motion) && (options->seamless || (options->loops && !is_timed)))
        return rfx_fail(error, "%s does not loop, so --%s cannot apply",
                        motion->has_several_shots ? "a film of several shots"
                        : motion->has_formula     ? "a formula"
                                                  : "an approach, a path or a keyframe",
                        options->seamless ? "seamless" : "loops");
    if (rfx_rational_is_set(motion->play_end) &&
        (options->seamless || (options->loops && !is_timed)))
        return rfx_fail(error,
                        "a layer that plays once or holds does not loop, so --%s cannot apply",
                        options->seamless ? "seamless" : "loops");
    return !is_timed ||
           rfx_rational_less(rfx_rational_or_zero(options->start), motion->running_time) ||
           (!motion->has_several_shots &&
            (options->frames || rfx_rational_is_set(options->duration))) ||
           rfx_fail(error, "--start: the film ends at %g s",
                    rfx_rational_to_double(motion->running_time));
}

bool rfx_timing_init(rfx_timing *timing, rfx_motion *motion, const rfx_timing_params *params,
                     rfx_error *error)
{
    const rfx_time_options *options = params->options;
    const char *name = params->name;
    if (!check_options(options, motion, error))
        return false;
    planner plan = {.options = options, .output = params, .motion = motion};
    plan.retimes_animations = animations_join_the_loop(&plan);
    plan.fps = choose_rate(&plan);

    const rfx_int128 frames = choose_frames(&plan);
    if (rfx_rational_exceeds(rfx_rational_div(rfx_rational_int(frames), plan.fps), RFX_MAX_SECONDS))
        return rfx_fail(error, "%s: the length is over the limit of %d s", name, RFX_MAX_SECONDS);
    if (motion->has_several_shots && !options->loops && frames > frames_left(&plan))
        return rfx_fail(error, "%s: the film ends at %g s, after %lld frames; --loops repeats it",
                        name, rfx_rational_to_double(motion->running_time),
                        (long long)frames_left(&plan));
    if (params->most_frames && frames > params->most_frames)
        return rfx_fail(error, "%s: the length is over this format's limit of %d frames", name,
                        params->most_frames);
    if (params->one_frame && frames > 1)
        return rfx_fail(error,
                        "%s: a PNG holds one frame, not %lld; write f%%04d.png or folder/ for a "
                        "PNG per frame",
                        name, (long long)frames);
    const rfx_int128 loop_frames = options->loops && rfx_rational_is_set(motion->running_time)
                                       ? frames_in(&plan, motion->running_time)
                                       : 0;
    if (options->seamless && !params->one_frame)
        close_loop(&plan, loop_frames ? loop_frames : frames);
    if (motion->has_noise)
        plan.noise_loop = choose_noise_loop(&plan, loop_frames ? loop_frames : frames);

    const rfx_int128 period = period_of(&plan, frames);
    *timing = (rfx_timing){
        .fps = plan.fps,
        .start = choose_start(&plan),
        .frames = (int64_t)frames,
        .period = (int64_t)(loop_frames ? loop_frames : RFX_MIN(period, frames)),
        .loop_frames = (int64_t)loop_frames,
        .seamless = (loop_frames ? loop_frames : frames) % period == 0 && !rfx_motion_jumps(motion),
        .noise_loop = plan.noise_loop,
    };
    return true;
}
