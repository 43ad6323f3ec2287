/* How long a film lasts, and the speeds that close its loop. */
#ifndef RFX_FILM_TIMING_H
#define RFX_FILM_TIMING_H

#include "film/motion.h"
#include "job/options.h"

enum { RFX_USUAL_RATE = 60 };

typedef struct rfx_timing {
    rfx_rational fps, start;
    int64_t frames;
    int64_t period; /* frames until one repeats exactly; at most `frames` */
    int64_t pass;   /* frames until the clock goes back to 0, under --loops; or 0 */
    bool seamless;
    rfx_rational *times; /* as a feed's */
} rfx_timing;

/* May change the motion's speeds. `name` is the output's, for notes and errors. */
bool rfx_plan_timing(const rfx_time_options *options, rfx_motion *motion, const rfx_format *format,
                     const char *name, const rfx_watch *watch, rfx_timing *timing,
                     rfx_error *error);

rfx_rational rfx_time_of_frame(const rfx_timing *timing, int64_t frame);

#endif
