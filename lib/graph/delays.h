/* A GIF, APNG or WebP of nothing but animations keeps their own delays. The film is planned in
 * ticks that are fine enough for all of those, and the ticks between two changes then become one
 * frame. */
#ifndef RFX_GRAPH_DELAYS_H
#define RFX_GRAPH_DELAYS_H

#include "graph/timing.h"

/* Sets the motion's `tick_rate`, if delays can be kept. */
void rfx_delays_choose_tick_rate(rfx_motion *motion, const rfx_timing_params *params);

/* Turns a timing in ticks into one in frames. The caller frees its `times`. */
bool rfx_delays_merge_ticks(rfx_timing *timing, const rfx_motion *motion, int fastest_rate,
                            rfx_error *error);

#endif
