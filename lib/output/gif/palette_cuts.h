/* Finds the cuts in a film after which a GIF gains from a palette of its own. */
#ifndef RFX_OUTPUT_GIF_PALETTE_CUTS_H
#define RFX_OUTPUT_GIF_PALETTE_CUTS_H

#include "output/common/task.h"

typedef RFX_LIST(int64_t) rfx_palette_cuts;

/* Fills an empty list with the frames that start a palette, from 0 on. After a failure too, free
 * its items. */
bool rfx_palette_cuts_find(rfx_palette_cuts *cuts, const rfx_task *task, rfx_error *error);

#endif
