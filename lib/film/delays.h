/* A GIF, APNG or WebP of nothing but animations keeps their own delays. The film is planned in
 * ticks that are fine enough for all of those, and the ticks between two changes then become one
 * frame. */
#ifndef RFX_FILM_DELAYS_H
#define RFX_FILM_DELAYS_H

#include "film/timing.h"

/* Sets the motion's `tick_rate`, if delays can be kept. */
void rfx_delays_choose_tick_rate(rfx_motion *motion, const rfx_time_options *options,
                                 const rfx_format *format);

/* Turns a timing in ticks into one in frames. The caller frees its `times`. */
bool rfx_delays_merge_ticks(rfx_timing *timing, const rfx_motion *motion, const rfx_format *format,
                            rfx_error *error);

#endif
