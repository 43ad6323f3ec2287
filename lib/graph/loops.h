/* When a clip's cycles all repeat together, and the changes of speed that make them do so. */
#ifndef RFX_GRAPH_LOOPS_H
#define RFX_GRAPH_LOOPS_H

#include "graph/timing.h"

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

/* The nearest number, but at least 1. */
rfx_int128 rfx_frames_in(const rfx_timing_plan *plan, rfx_rational seconds);
rfx_rational rfx_seconds_in(const rfx_timing_plan *plan, rfx_int128 frames);

/* Alone, an animation plays once, as a video does. Among other loops it is one of them. */
bool rfx_loop_includes_animations(const rfx_timing_plan *plan);

/* The time until all effects and animations are back together; or a scene's longest cycle, since
 * those share no measure and are retimed to fit. It is 0 if nothing moves. */
rfx_rational rfx_loop_seconds(const rfx_timing_plan *plan);

/* The frames of one whole loop, to which the cycles are then retimed. */
rfx_int128 rfx_loop_choose_whole(rfx_timing_plan *plan);
/* The same, but a loop that is too long is sped up or cut short. */
rfx_int128 rfx_loop_choose_default(rfx_timing_plan *plan);

/* Retimes the cycles to loop in so many frames, for --seamless. */
void rfx_loop_close(rfx_timing_plan *plan, rfx_int128 frames);

/* Whether it would jump after so many frames, only because a cycle is part of the way round. */
bool rfx_loop_is_cut_mid_lap(const rfx_timing_plan *plan, rfx_int128 frames);

/* Noise repeats when all else does. Alone, it has a loop of its own. */
rfx_rational rfx_loop_choose_for_noise(const rfx_timing_plan *plan, rfx_int128 frames);

/* Frames until every cycle is back where it began; or anything over `frames`. */
rfx_int128 rfx_loop_period(const rfx_timing_plan *plan, rfx_int128 frames);

#endif
