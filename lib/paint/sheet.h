/* A contact sheet: one picture of frames from a film's start to its end, each with its number and
 * time. */
#ifndef RFX_PAINT_SHEET_H
#define RFX_PAINT_SHEET_H

#include "film/film.h"
#include "output/common/feed.h"

typedef struct rfx_sheet {
    rfx_feed frames; /* an opaque film's */
    const rfx_timing *timing;
    rfx_size grid, thumbnail;
    int count;
} rfx_sheet;

/* A grid of 0x0 is the usual one. The film and the sheet must outlive the feed, and not move. */
rfx_feed rfx_feed_of_sheet(rfx_sheet *sheet, const rfx_film *film, rfx_size grid);

#endif
