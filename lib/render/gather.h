/* One output that is gathered from several jobs: a contact sheet or an atlas, with a row for each.
 * Only one of those jobs is loaded at a time. */
#ifndef RFX_RENDER_GATHER_H
#define RFX_RENDER_GATHER_H

#include "compose/picture_table.h"
#include "render/render.h"

enum { RFX_MOST_GATHERED = 64 };

typedef struct rfx_gathered_sheet {
    rfx_picture_table page;
    int column, row; /* the cell after the last label. A choice's frames lie under its label. */
    int columns;     /* that the last choice allows in its row */
} rfx_gathered_sheet;

/* Whether all the render's outputs could be shared with other jobs. It need not be loaded. */
bool rfx_render_can_be_gathered(const rfx_render *render);

/* Adds the row of a render that was loaded with `is_row`. A dry run only makes room for it. */
bool rfx_gather_row(rfx_gathered_sheet *sheet, const rfx_render *render, const char *label,
                    rfx_context *context, bool dry_run, rfx_error *error);

#endif
