/* Loaded sources, shared among layers, threads and jobs. One that nobody holds is kept for a while,
 * in case it is wanted again, and so a long film holds little more than what is on screen. */
#ifndef RFX_FILM_STOCK_H
#define RFX_FILM_STOCK_H

#include "film/source.h"

typedef struct rfx_stock rfx_stock;

/* Before each load, the sources that nobody holds are cut down to about `idle_bytes`. */
rfx_stock *rfx_stock_create(size_t idle_bytes, rfx_error *error);
void rfx_stock_free(rfx_stock *stock);

/* From any thread. The watch only cancels a load: notes are kept with the source. */
const rfx_source *rfx_stock_take(rfx_stock *stock, const rfx_order *order, const rfx_watch *watch,
                                 rfx_error *error);

/* `source` may be NULL. */
void rfx_stock_return(rfx_stock *stock, const rfx_source *source);

#endif
