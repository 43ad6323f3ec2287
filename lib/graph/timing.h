/* How long a clip lasts, and the speeds that close its loop. */
#ifndef RFX_GRAPH_TIMING_H
#define RFX_GRAPH_TIMING_H

#include "base/monitor.h"
#include "graph/motion.h"

typedef struct rfx_time_options {
    rfx_rational fps, duration, start;
    int frames, loops;
    bool seamless;
} rfx_time_options;

typedef struct rfx_timing_params {
    const rfx_time_options *options;
    const char *name; /* the output's, for notes and errors */
    const rfx_monitor *monitor;
    /* What the output's format can hold. */
    int fastest_rate, most_frames; /* each 0 for no limit */
    bool loops, one_frame;
    /* What its destination takes, which a length that is left open stays within. 0 is no limit. */
    int delivered_seconds;
    int64_t delivered_frames;
} rfx_timing_params;

typedef struct rfx_timing {
    rfx_rational fps, start;
    int64_t frames;
    int64_t period;      /* frames until one repeats exactly; at most `frames` */
    int64_t loop_frames; /* frames until the clock goes back to 0, under --loops; or 0 */
    bool seamless;
    bool is_cut_mid_lap;     /* by a length that was given, and --seamless would close it */
    rfx_rational noise_loop; /* the seconds after which noise must repeat, if there is any */
    rfx_rational *times;     /* as a clip's */
} rfx_timing;

/* May change the motion's speeds. */
bool rfx_timing_init(rfx_timing *timing, rfx_motion *motion, const rfx_timing_params *params,
                     rfx_error *error);

/* The tree's time, after so many seconds or frames. */
rfx_rational rfx_timing_time_at(const rfx_timing *timing, rfx_rational elapsed);
rfx_rational rfx_timing_time_of(const rfx_timing *timing, int64_t frame);

static inline rfx_rational rfx_frame_start(const rfx_rational *times, int64_t period,
                                           rfx_rational fps, int64_t frame)
{
    if (!times)
        return rfx_rational_div(rfx_rational_int(frame), fps);
    return rfx_rational_add(rfx_rational_mul(rfx_rational_int(frame / period), times[period]),
                            times[frame % period]);
}

#endif
