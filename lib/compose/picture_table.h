/* Pictures in rows and columns, as one still. Each lies at the top left of its cell. */
#ifndef RFX_COMPOSE_PICTURE_TABLE_H
#define RFX_COMPOSE_PICTURE_TABLE_H

#include "graph/node.h"

typedef struct rfx_table_cell {
    rfx_picture picture;
    int column, row;
    int left, top; /* in pixels */
} rfx_table_cell;

typedef struct rfx_picture_table {
    rfx_node node;
    rfx_pixel background;
    RFX_LIST(rfx_table_cell) cells;
} rfx_picture_table;

void rfx_picture_table_init(rfx_picture_table *table, rfx_pixel background);
void rfx_picture_table_free(rfx_picture_table *table);

/* Adds a picture, for the caller to fill before it adds the next. */
rfx_picture *rfx_picture_table_add(rfx_picture_table *table, int column, int row, rfx_size size,
                                   rfx_error *error);

#endif
