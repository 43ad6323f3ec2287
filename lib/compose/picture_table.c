#include "compose/picture_table.h"

#include <stdlib.h>
#include <string.h>

#define EACH_CELL(cell, table) RFX_EACH (cell, (table)->cells.items, (table)->cells.count)

static rfx_sampler_result copy_row(rfx_renderer *renderer, int y, rfx_pixel *out)
{
    const rfx_picture_table *table = (const rfx_picture_table *)renderer->node;
    rfx_pixels_fill(out, table->node.size.width, table->background);
    EACH_CELL (cell, table)
        if (y >= cell->top && y < cell->top + cell->picture.height)
            memcpy(out + cell->left, rfx_picture_row(&cell->picture, y - cell->top),
                   (size_t)cell->picture.width * sizeof *out);
    return RFX_SPAN_DRAWN;
}

static const rfx_node_ops OPS = {sizeof(rfx_renderer), .row = copy_row};

void rfx_picture_table_init(rfx_picture_table *table, rfx_pixel background)
{
    *table =
        (rfx_picture_table){.node = {.ops = &OPS, .traits.opaque = true}, .background = background};
}

void rfx_picture_table_free(rfx_picture_table *table)
{
    EACH_CELL (cell, table)
        rfx_picture_free(&cell->picture);
    free(table->cells.items);
}

/* A column is as wide as its widest picture, and a row as tall as its tallest. */
static void lay_out(rfx_picture_table *table)
{
    int columns = 0, rows = 0;
    EACH_CELL (cell, table) {
        columns = RFX_MAX(columns, cell->column + 1);
        rows = RFX_MAX(rows, cell->row + 1);
    }
    rfx_size size = {0};
    for (int i = 0; i < RFX_MAX(columns, rows); i++) {
        const rfx_size before = size;
        EACH_CELL (cell, table) {
            if (cell->column == i) {
                cell->left = before.width;
                size.width = RFX_MAX(size.width, cell->left + cell->picture.width);
            }
            if (cell->row == i) {
                cell->top = before.height;
                size.height = RFX_MAX(size.height, cell->top + cell->picture.height);
            }
        }
    }
    table->node.size = size;
}

rfx_picture *rfx_picture_table_add(rfx_picture_table *table, int column, int row, rfx_size size,
                                   rfx_error *error)
{
    const rfx_table_cell added = {.column = column, .row = row};
    if (!(RFX_APPEND(table->cells, added) || rfx_out_of_memory(error)))
        return NULL;
    rfx_picture *picture = &table->cells.items[table->cells.count - 1].picture;
    if (!rfx_picture_alloc(picture, size.width, size.height, error))
        return NULL;
    lay_out(table);
    return picture;
}
