/* How long a film lasts, and the speeds that close its loop. */
#ifndef RFX_FILM_TIMING_H
#define RFX_FILM_TIMING_H

#include "film/options.h"

/* A motion that repeats. */
typedef struct rfx_cycle {
    rfx_rational speed; /* laps per second */
    int laps;           /* in one loop; 0 if it does not move */
} rfx_cycle;

typedef enum rfx_cycle_kind {
    RFX_EFFECT_CYCLE,
    RFX_MIRAGE_CYCLE,
    RFX_ORBIT_CYCLE,
    RFX_CLIP_CYCLE,
    RFX_CYCLE_KINDS
} rfx_cycle_kind;

/* All that moves in a layer. */
typedef struct rfx_motion {
    rfx_cycle cycles[RFX_CYCLE_KINDS];
    bool speed_given;
    rfx_rational length;      /* if it plays once, as an approach or a walk does */
    rfx_rational best_moment; /* for a still, if that is not the start */
} rfx_motion;

typedef struct rfx_timing {
    rfx_rational fps, start;
    int64_t frames;
    int64_t period; /* frames until one repeats exactly; at most `frames` */
    bool seamless;
} rfx_timing;

/* May change the motion's speeds. `name` is the output's, for notes and errors. */
bool rfx_plan_timing(const rfx_time_options *options, rfx_motion *motion, const rfx_format *format,
                     const char *name, const rfx_watch *watch, rfx_timing *timing,
                     rfx_error *error);

/* Where a cycle is at a time: from 0 up to its laps. */
double rfx_lap_at(rfx_cycle cycle, rfx_rational time);

#endif
