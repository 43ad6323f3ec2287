/* The length of a looping clip for which none is given. */
#ifndef RFX_GRAPH_DEFAULT_LENGTH_H
#define RFX_GRAPH_DEFAULT_LENGTH_H

#include "graph/loops.h"

/* The frames of one whole loop, to which the cycles are then retimed. */
rfx_int128 rfx_loop_choose_whole(rfx_timing_plan *plan);
/* The same, but a loop that is too long is sped up or cut short. */
rfx_int128 rfx_loop_choose_default(rfx_timing_plan *plan);

#endif
