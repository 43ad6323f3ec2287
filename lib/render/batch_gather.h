/* Draws an item's combinations as the rows of one contact sheet or one atlas. */
#ifndef RFX_RENDER_BATCH_GATHER_H
#define RFX_RENDER_BATCH_GATHER_H

#include "render/batch.h"
#include "render/gather.h"

/* One of these is filled, as the job asks for a sheet or an atlas. */
typedef struct rfx_gathered_rows {
    rfx_gathered_sheet sheet;
    rfx_atlas atlas;
} rfx_gathered_rows;

/* It must not move. */
void rfx_gathered_rows_init(rfx_gathered_rows *rows);
void rfx_gathered_rows_free(rfx_gathered_rows *rows);

/* `first` is the render of the first combination, not yet loaded. It is set to write all the rows.
 * `notes` takes their notes. */
bool rfx_batch_gather(const rfx_batch *batch, const rfx_batch_item *item, rfx_render *first,
                      rfx_gathered_rows *into, rfx_strings *notes, rfx_error *error);

#endif
