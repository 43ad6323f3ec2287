/* When a clip's cycles all repeat together. */
#ifndef RFX_GRAPH_LOOPS_H
#define RFX_GRAPH_LOOPS_H

#include "graph/timing.h"

enum { RFX_MOTIONLESS_SECONDS = 1, RFX_LONGEST_LOOP_SECONDS = 20 };

/* What is known while one output's timing is being chosen. */
typedef struct rfx_timing_plan {
    const rfx_time_options *options;
    const rfx_timing_params *output;
    rfx_motion *motion;
    rfx_rational fps;
    bool retimes_animations;
    rfx_rational noise_loop; /* set last, if there is noise */
} rfx_timing_plan;

/* Gives a note that starts with the output's name. */
#define RFX_TIMING_NOTE(plan, format, ...) \
    rfx_monitor_note((plan)->output->monitor, "%s: " format, (plan)->output->name, __VA_ARGS__)

#define EACH_CYCLE(cycle, plan) \
    RFX_EACH (cycle, (plan)->motion->cycles, (plan)->motion->cycle_count)

/* Each gives the nearest whole number, but at least 1. */
rfx_int128 rfx_round_to_count(rfx_rational value);
rfx_int128 rfx_frames_in(const rfx_timing_plan *plan, rfx_rational seconds);

rfx_rational rfx_seconds_in(const rfx_timing_plan *plan, rfx_int128 frames);
double rfx_length_in_seconds(const rfx_timing_plan *plan, rfx_int128 frames);

/* The most frames that the destination takes, or else those of any clip. */
rfx_int128 rfx_most_delivered_frames(const rfx_timing_plan *plan);
/* The frames in so many seconds, but no more than that. */
rfx_int128 rfx_delivered_frames_in(const rfx_timing_plan *plan, int seconds);

rfx_rational rfx_cycle_seconds_per_loop(rfx_cycle cycle);

/* The first of that kind that moves; or else one that does not. */
rfx_cycle rfx_loop_first_cycle(const rfx_timing_plan *plan, rfx_cycle_kind kind);

bool rfx_loop_may_retime(const rfx_timing_plan *plan, const rfx_cycle *cycle);

/* The seconds of one play; or 0 if there is no animation. */
rfx_rational rfx_loop_longest_animation(const rfx_timing_plan *plan);

/* Alone, an animation plays once, as a video does. Among other loops it is one of them. */
bool rfx_loop_includes_animations(const rfx_timing_plan *plan);

/* The time until all effects and animations are back together; or a scene's longest cycle, since
 * those share no measure and are retimed to fit. It is 0 if nothing moves. */
rfx_rational rfx_loop_seconds(const rfx_timing_plan *plan);

/* Whether it would jump after so many frames, only because a cycle is part of the way round. */
bool rfx_loop_is_cut_mid_lap(const rfx_timing_plan *plan, rfx_int128 frames);

/* Noise repeats when all else does. Alone, it has a loop of its own. */
rfx_rational rfx_loop_choose_for_noise(const rfx_timing_plan *plan, rfx_int128 frames);

/* Frames until every cycle is back where it began; or anything over `frames`. */
rfx_int128 rfx_loop_period(const rfx_timing_plan *plan, rfx_int128 frames);

#endif
