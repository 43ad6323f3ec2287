#include "graph/loops.h"

#include "base/text.h"
#include "graph/layer.h"
#include "graph/parallax.h"

#include <math.h>

enum { MOTIONLESS_SECONDS = 1, LONGEST_LOOP_SECONDS = 20, EXCERPT_SECONDS = 10 };
enum { FEWEST_FRAMES_TO_SEE = 3, MOST_LIKELY_LAPS_PER_SECOND = 4 };
enum { LENGTHS_TRIED_A_SECOND = 10, HOUR = 3600, MOST_CHANGES_NAMED = 8 };

/* A change of speed by this share goes unnoticed. */
#define SLIGHT_CHANGE 0.03
/* A note names each change over the first, and suggests another length for one over the second. */
#define SMALLEST_CHANGE_NAMED 0.001
#define LARGE_CHANGE 0.25

static rfx_int128 at_least_one(rfx_rational value)
{
    const rfx_int128 rounded = rfx_rational_round(value);
    return RFX_MAX(rounded, 1);
}

rfx_int128 rfx_frames_in(const rfx_timing_plan *plan, rfx_rational seconds)
{
    return at_least_one(rfx_rational_mul(seconds, plan->fps));
}

rfx_rational rfx_seconds_in(const rfx_timing_plan *plan, rfx_int128 frames)
{
    return rfx_rational_div(rfx_rational_int(frames), plan->fps);
}

static double seconds_in(const rfx_timing_plan *plan, rfx_int128 frames)
{
    return rfx_rational_to_double(rfx_seconds_in(plan, frames));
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

/* Sets each cycle's `whole_loops` to the nearest count above 0. --seamless can move speeds far
 * enough to merge the layers of a parallax, so under it they are also kept in order. */
static void count_whole_loops(const rfx_timing_plan *plan, rfx_int128 frames)
{
    EACH_CYCLE (cycle, plan)
        if (is_retimed(plan, cycle))
            cycle->whole_loops = (int64_t)at_least_one(loops_in(plan, cycle, frames));
    if (plan->options->seamless)
        rfx_parallax_keep_order(plan->motion, seconds_in(plan, frames));
}

/* The share by which a cycle's speed must change, to make its `whole_loops`. */
static double change_of(const rfx_timing_plan *plan, const rfx_cycle *cycle, rfx_int128 frames)
{
    return is_retimed(plan, cycle) ? (double)cycle->whole_loops /
                                             rfx_rational_to_double(loops_in(plan, cycle, frames)) -
                                         1
                                   : 0;
}

typedef struct change {
    double largest, total; /* the total is the root of the sum of the squares */
} change;

static change change_to_close(const rfx_timing_plan *plan, rfx_int128 frames)
{
    double largest = 0, squares = 0;
    count_whole_loops(plan, frames);
    EACH_CYCLE (cycle, plan) {
        const double own = change_of(plan, cycle, frames);
        largest = fmax(largest, fabs(own));
        squares += own * own;
    }
    return (change){largest, sqrt(squares)};
}

/* Gives each cycle a speed at which whole loops fit in `frames`. */
static void retime(rfx_timing_plan *plan, rfx_int128 frames)
{
    count_whole_loops(plan, frames);
    EACH_CYCLE (cycle, plan) {
        const rfx_int128 laps = (rfx_int128)cycle->whole_loops * cycle->laps;
        if (is_retimed(plan, cycle))
            cycle->speed = rfx_rational_mul(
                rfx_rational_make(cycle->speed.num < 0 ? -laps : laps, frames), plan->fps);
    }
}

static double seconds_per_turn(const rfx_timing_plan *plan)
{
    const rfx_cycle orbit = first_of(plan, RFX_ORBIT_CYCLE);
    return rfx_cycle_moves(&orbit) ? rfx_rational_to_double(seconds_per_loop(orbit)) : 0;
}

/* Such a speed was probably meant in pixels. A low frame rate also gives few frames, but on
 * purpose. */
static bool has_unlikely_speed(const rfx_timing_plan *plan)
{
    const rfx_cycle effect = first_of(plan, RFX_EFFECT_CYCLE);
    return rfx_cycle_moves(&effect) &&
           fabs(rfx_rational_to_double(effect.speed)) > MOST_LIKELY_LAPS_PER_SECOND;
}

rfx_int128 rfx_loop_choose_whole(rfx_timing_plan *plan)
{
    if (rfx_loop_seconds(plan).num == 0)
        return rfx_frames_in(plan, rfx_rational_int(MOTIONLESS_SECONDS));
    const rfx_int128 frames = rfx_frames_in(plan, rfx_loop_seconds(plan));
    if (frames < FEWEST_FRAMES_TO_SEE && has_unlikely_speed(plan))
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

/* The most frames that the destination takes, or else those of any clip. */
static rfx_int128 delivered_frames(const rfx_timing_plan *plan)
{
    const rfx_timing_params *output = plan->output;
    const int seconds = output->delivered_seconds ? output->delivered_seconds : RFX_MAX_SECONDS;
    const rfx_int128 frames = RFX_MAX(seconds * plan->fps.num / plan->fps.den, 1);
    /* Ticks are merged into fewer frames. */
    return output->delivered_frames && !rfx_rational_is_set(plan->motion->tick_rate)
               ? RFX_MIN(frames, output->delivered_frames)
               : frames;
}

static rfx_int128 delivered_frames_in(const rfx_timing_plan *plan, int seconds)
{
    const rfx_int128 frames = rfx_frames_in(plan, rfx_rational_int(seconds)),
                     most = delivered_frames(plan);
    return RFX_MIN(frames, most);
}

/* The length at which speeds change least, or the first at which they hardly do. It holds whole
 * plays of the longest animation, which so keeps its pace. */
static rfx_int128 best_length(const rfx_timing_plan *plan)
{
    const rfx_rational play = longest_animation(plan);
    const rfx_rational plays =
        play.num ? rfx_rational_div(rfx_rational_make(1, LENGTHS_TRIED_A_SECOND), play) : play;
    const rfx_rational step = play.num
                                  ? rfx_rational_mul(play, rfx_rational_int(at_least_one(plays)))
                                  : rfx_rational_make(1, LENGTHS_TRIED_A_SECOND);
    const rfx_int128 most = delivered_frames_in(plan, LONGEST_LOOP_SECONDS);
    rfx_int128 best = rfx_frames_in(plan, step);
    change least = change_to_close(plan, best);
    for (rfx_rational seconds = step; rfx_frames_in(plan, seconds) <= most;
         seconds = rfx_rational_add(seconds, step)) {
        const change own = change_to_close(plan, rfx_frames_in(plan, seconds));
        if (own.total > least.total && least.largest <= SLIGHT_CHANGE)
            break;
        if (own.total < least.total) {
            best = rfx_frames_in(plan, seconds);
            least = own;
        }
    }
    return best;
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
           rfx_frames_in(plan, seconds) <= delivered_frames(plan);
}

static rfx_int128 frames_of_whole_animations(rfx_timing_plan *plan)
{
    const rfx_int128 frames = best_length(plan);
    RFX_TIMING_NOTE(plan, "speeds change by up to %.*f%% to close the loop in %g s, not %.99s%s",
                    change_to_close(plan, frames).largest < 0.1,
                    100 * change_to_close(plan, frames).largest, seconds_in(plan, frames),
                    describe_loop(plan).chars,
                    is_whole_loop_usable(plan) ? "; --loops 1 keeps them" : "");
    retime(plan, frames);
    return frames;
}

static rfx_int128 frames_sped_up(rfx_timing_plan *plan)
{
    const rfx_int128 frames = delivered_frames_in(plan, LONGEST_LOOP_SECONDS);
    RFX_TIMING_NOTE(plan, "sped up to close the loop in %.4g s, not %.99s%s",
                    seconds_in(plan, frames), describe_loop(plan).chars,
                    is_whole_loop_usable(plan) ? "; --loops 1 keeps its pace" : "");
    retime(plan, frames);
    return frames;
}

static rfx_int128 frames_of_an_excerpt(const rfx_timing_plan *plan)
{
    const rfx_int128 usual = delivered_frames_in(plan, EXCERPT_SECONDS),
                     play = rfx_frames_in(plan, longest_animation(plan)),
                     frames = RFX_MAX(usual, play);
    const bool has_whole = is_whole_loop_usable(plan);
    if (!plan->options->seamless)
        RFX_TIMING_NOTE(plan, "one loop takes %.99s, so this is its first %.4g s; %s%s",
                        describe_loop(plan).chars, seconds_in(plan, frames),
                        has_whole ? "--loops 1 gives all of it, and " : "",
                        rfx_motion_can_close(plan->motion)
                            ? "--seamless changes the speeds to make a short loop"
                            : "--duration sets another length");
    return frames;
}

static rfx_int128 frames_of_a_long_loop(rfx_timing_plan *plan)
{
    const bool has_animation = longest_animation(plan).num != 0;
    const bool has_limit = plan->output->delivered_seconds || plan->output->delivered_frames;
    if (plan->options->seamless && (has_animation || has_limit))
        return best_length(plan);
    if (!plan->motion->speed_given && has_animation)
        return frames_of_whole_animations(plan);
    if (!plan->motion->speed_given && plan->output->loops)
        return frames_sped_up(plan);
    return frames_of_an_excerpt(plan);
}

rfx_int128 rfx_loop_choose_default(rfx_timing_plan *plan)
{
    const rfx_rational seconds = rfx_loop_seconds(plan);
    const bool is_long = rfx_rational_exceeds(seconds, LONGEST_LOOP_SECONDS) ||
                         rfx_frames_in(plan, seconds) > delivered_frames(plan);
    return is_long && rfx_rational_less(longest_animation(plan), seconds)
               ? frames_of_a_long_loop(plan)
               : rfx_loop_choose_whole(plan);
}

bool rfx_loop_is_cut_mid_lap(const rfx_timing_plan *plan, rfx_int128 frames)
{
    bool is_cut = false;
    EACH_CYCLE (cycle, plan) {
        const double loops =
            rfx_cycle_moves(cycle) ? rfx_cycle_loops_in(cycle, seconds_in(plan, frames)) : 0;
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
            together = common_loop(together, seconds_per_loop(*cycle));
    if (together.num && !rfx_rational_exceeds(together, RFX_MAX_SECONDS))
        return together;
    if (!plan->options->seamless || plan->output->one_frame)
        frames = rfx_frames_in(plan, rfx_rational_int(MOTIONLESS_SECONDS));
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

/* An effect's speed is in the unit that it was given in. */
static void append_change(rfx_text *text, const rfx_cycle *cycle, double share)
{
    const char *name = cycle->layer->name ? cycle->layer->name : "a layer";
    const char *unit = cycle->is_in_pixels ? "px/s" : "";
    const double asked =
        rfx_rational_to_double(cycle->speed) * (cycle->is_in_pixels ? cycle->lap_pixels : 1);
    if (cycle->whole_loops == 0)
        rfx_text_append(text, "%s stops", name);
    else if (cycle->kind == RFX_EFFECT_CYCLE)
        rfx_text_append(text, "%s goes from speed %.4g to %.4g%s", name, asked, asked * (1 + share),
                        unit);
    else
        rfx_text_append(text, "%s %s %.3g times as fast", name,
                        cycle->kind == RFX_ORBIT_CYCLE ? "turns" : "plays", 1 + share);
}

/* Empty if no speed changes. */
static rfx_text describe_changes(const rfx_timing_plan *plan, rfx_int128 frames)
{
    rfx_text text = {""};
    int count = 0;
    const change all = change_to_close(plan, frames);
    EACH_CYCLE (cycle, plan) {
        const double share = change_of(plan, cycle, frames);
        if (fabs(share) < SMALLEST_CHANGE_NAMED || ++count > MOST_CHANGES_NAMED)
            continue;
        rfx_text_append(&text, "%s", count > 1 ? ", " : "");
        append_change(&text, cycle, share);
    }
    if (count > MOST_CHANGES_NAMED)
        rfx_text_append(&text, ", and %d more", count - MOST_CHANGES_NAMED);
    const rfx_int128 best = all.largest > LARGE_CHANGE ? best_length(plan) : frames;
    if (change_to_close(plan, best).total < all.total / 2)
        rfx_text_append(&text, "; a length of %.4g s needs less change", seconds_in(plan, best));
    return text;
}

void rfx_loop_close(rfx_timing_plan *plan, rfx_int128 frames)
{
    plan->retimes_animations = true;
    const rfx_text changes = describe_changes(plan, frames);
    retime(plan, frames);
    const char *cause = why_not_closed(plan, frames);
    if (cause)
        RFX_TIMING_NOTE(plan, "--seamless cannot close this loop, because %s", cause);
    else if (plan->motion->cycle_count == 1 && first_of(plan, RFX_EFFECT_CYCLE).laps)
        RFX_TIMING_NOTE(plan, "speed %.6g closes the loop",
                        rfx_rational_to_double(plan->motion->cycles->speed));
    else if (changes.chars[0])
        RFX_TIMING_NOTE(plan, "to close the loop with whole laps in %.4g s, %s",
                        seconds_in(plan, frames), changes.chars);
}
