#include "graph/retiming.h"

#include "base/text.h"
#include "graph/layer.h"
#include "graph/parallax.h"

#include <math.h>

enum { LENGTHS_TRIED_A_SECOND = 10, MOST_CHANGES_NAMED = 8 };

/* A change of speed by this share goes unnoticed. */
#define SLIGHT_CHANGE 0.03
/* A note names each change over the first, and suggests another length for one over the second. */
#define SMALLEST_CHANGE_NAMED 0.001
#define LARGE_CHANGE 0.25

static rfx_rational loops_in(const rfx_timing_plan *plan, const rfx_cycle *cycle, rfx_int128 frames)
{
    return rfx_rational_div(rfx_rational_int(frames),
                            rfx_rational_mul(rfx_cycle_seconds_per_loop(*cycle), plan->fps));
}

/* Sets each cycle's `whole_loops` to the nearest count above 0. --seamless can move speeds far
 * enough to merge the layers of a parallax, so under it they are also kept in order. */
static void count_whole_loops(const rfx_timing_plan *plan, rfx_int128 frames)
{
    EACH_CYCLE (cycle, plan)
        if (rfx_loop_may_retime(plan, cycle))
            cycle->whole_loops = (int64_t)rfx_round_to_count(loops_in(plan, cycle, frames));
    if (plan->options->seamless)
        rfx_parallax_keep_order(plan->motion, rfx_length_in_seconds(plan, frames));
}

/* The share by which a cycle's speed must change, to make its `whole_loops`. */
static double change_of(const rfx_timing_plan *plan, const rfx_cycle *cycle, rfx_int128 frames)
{
    return rfx_loop_may_retime(plan, cycle)
               ? (double)cycle->whole_loops /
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

double rfx_loop_largest_change(const rfx_timing_plan *plan, rfx_int128 frames)
{
    return change_to_close(plan, frames).largest;
}

void rfx_loop_retime(rfx_timing_plan *plan, rfx_int128 frames)
{
    count_whole_loops(plan, frames);
    EACH_CYCLE (cycle, plan) {
        const rfx_int128 laps = (rfx_int128)cycle->whole_loops * cycle->laps;
        if (rfx_loop_may_retime(plan, cycle))
            cycle->speed = rfx_rational_mul(
                rfx_rational_make(cycle->speed.num < 0 ? -laps : laps, frames), plan->fps);
    }
}

rfx_int128 rfx_loop_best_length(const rfx_timing_plan *plan)
{
    const rfx_rational play = rfx_loop_longest_animation(plan);
    const rfx_rational plays =
        play.num ? rfx_rational_div(rfx_rational_make(1, LENGTHS_TRIED_A_SECOND), play) : play;
    const rfx_rational step =
        play.num ? rfx_rational_mul(play, rfx_rational_int(rfx_round_to_count(plays)))
                 : rfx_rational_make(1, LENGTHS_TRIED_A_SECOND);
    const rfx_int128 most = rfx_delivered_frames_in(plan, RFX_LONGEST_LOOP_SECONDS);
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

/* NULL if it does close. */
static const char *why_not_closed(const rfx_timing_plan *plan, rfx_int128 frames)
{
    if (rfx_motion_jumps(plan->motion))
        return "the picture jumps back at the end of each lap";
    if (frames % rfx_loop_period(plan, frames) == 0)
        return NULL;
    return rfx_loop_first_cycle(plan, RFX_VIDEO_CYCLE).laps || plan->motion->has_open_pipe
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
    const rfx_int128 best = all.largest > LARGE_CHANGE ? rfx_loop_best_length(plan) : frames;
    if (change_to_close(plan, best).total < all.total / 2)
        rfx_text_append(&text, "; a length of %.4g s needs less change",
                        rfx_length_in_seconds(plan, best));
    return text;
}

void rfx_loop_close(rfx_timing_plan *plan, rfx_int128 frames)
{
    plan->retimes_animations = true;
    const bool is_one_effect =
        plan->motion->cycle_count == 1 && rfx_loop_first_cycle(plan, RFX_EFFECT_CYCLE).laps;
    const rfx_text changes = is_one_effect ? (rfx_text){""} : describe_changes(plan, frames);
    rfx_loop_retime(plan, frames);
    const char *cause = why_not_closed(plan, frames);
    if (cause)
        RFX_TIMING_NOTE(plan, "--seamless cannot close this loop, because %s", cause);
    else if (is_one_effect)
        RFX_TIMING_NOTE(plan, "speed %.6g closes the loop",
                        rfx_rational_to_double(plan->motion->cycles->speed));
    else if (changes.chars[0])
        RFX_TIMING_NOTE(plan, "to close the loop with whole laps in %.4g s, %s",
                        rfx_length_in_seconds(plan, frames), changes.chars);
}
