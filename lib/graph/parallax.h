/* Keeps the layers of a parallax in their order of speed, when each must make whole loops. */
#ifndef RFX_GRAPH_PARALLAX_H
#define RFX_GRAPH_PARALLAX_H

#include "graph/motion.h"

/* Adjusts `whole_loops`, which starts as the nearest count above 0, for the cycles that slide along
 * one axis. A faster layer stays faster, and only the slowest may stop. */
void rfx_parallax_keep_order(rfx_motion *motion, double seconds);

#endif
