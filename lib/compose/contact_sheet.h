/* One picture of frames from a clip's start to its end, each with its number and time. */
#ifndef RFX_COMPOSE_CONTACT_SHEET_H
#define RFX_COMPOSE_CONTACT_SHEET_H

#include "graph/clip.h"
#include "graph/spec.h"

enum { RFX_SHEET_GAP = 8, RFX_MOST_CHOSEN_FRAMES = 32 };
#define RFX_SHEET_BACKGROUND 0xff282020u
#define RFX_SHEET_BACKGROUND_NAME "#202028"

typedef struct rfx_sheet_frames {
    int64_t numbers[RFX_MOST_CHOSEN_FRAMES];
    int count;
} rfx_sheet_frames;

typedef struct rfx_contact_sheet {
    rfx_node node;
    const rfx_clip *frames;
    rfx_size grid, thumbnail;
    int count;
    rfx_sheet_frames chosen; /* if there are none, it shows evenly spaced ones */
} rfx_contact_sheet;

/* The clip is opaque, and is borrowed. A grid of 0x0 is the usual one. */
void rfx_contact_sheet_init(rfx_contact_sheet *sheet, const rfx_clip *frames, rfx_size grid);

/* One row of a sheet that has a row for each of several clips. Its frames stay large enough to
 * read, however many there are. 0 columns are the usual number. */
void rfx_contact_sheet_init_row(rfx_contact_sheet *sheet, const rfx_clip *frames, int columns);

/* The same, with these frames. */
void rfx_contact_sheet_init_chosen(rfx_contact_sheet *sheet, const rfx_clip *frames,
                                   const rfx_sheet_frames *chosen);

#endif
