/* Pictures one under another, from the left edge, as one still. */
#ifndef RFX_COMPOSE_PICTURE_COLUMN_H
#define RFX_COMPOSE_PICTURE_COLUMN_H

#include "graph/node.h"

typedef struct rfx_picture_column {
    rfx_node node;
    rfx_pixel background; /* to the right of a narrower picture */
    RFX_LIST(rfx_picture) pictures;
} rfx_picture_column;

void rfx_picture_column_init(rfx_picture_column *column, rfx_pixel background);
void rfx_picture_column_free(rfx_picture_column *column);

/* Adds a picture at the foot, for the caller to fill before it adds the next. */
rfx_picture *rfx_picture_column_add(rfx_picture_column *column, rfx_size size, rfx_error *error);

#endif
