/* How long a film lasts, and the speed that closes its loop. */
#ifndef RFX_FILM_TIMING_H
#define RFX_FILM_TIMING_H

#include "film/options.h"

/* The motion that is to be timed. */
typedef struct rfx_loop {
    rfx_rational speed; /* laps per second */
    int laps;           /* in one loop; 0 if nothing moves */
    bool speed_given;
} rfx_loop;

typedef struct rfx_timing {
    rfx_rational fps, start, speed;
    int64_t frames;
    int64_t period; /* frames until one repeats exactly; at most `frames` */
    bool seamless;
} rfx_timing;

/* `name` is the output's, for notes and errors. */
bool rfx_plan_timing(const rfx_time_options *options, rfx_loop loop, const rfx_format *format,
                     const char *name, const rfx_watch *watch, rfx_timing *timing,
                     rfx_error *error);

#endif
