/* The changes of speed that make a clip's cycles repeat together. */
#ifndef RFX_GRAPH_RETIMING_H
#define RFX_GRAPH_RETIMING_H

#include "graph/loops.h"

/* Gives each cycle a speed at which whole loops fit in `frames`. */
void rfx_loop_retime(rfx_timing_plan *plan, rfx_int128 frames);

/* The largest share by which that would change a speed. */
double rfx_loop_largest_change(const rfx_timing_plan *plan, rfx_int128 frames);

/* The length at which speeds change least, or the first at which they hardly do. It holds whole
 * plays of the longest animation, which so keeps its pace. */
rfx_int128 rfx_loop_best_length(const rfx_timing_plan *plan);

/* Retimes animations too, for --seamless, and gives a note on what changed. */
void rfx_loop_close(rfx_timing_plan *plan, rfx_int128 frames);

#endif
