#include "compose/picture_column.h"

#include <stdlib.h>
#include <string.h>

static rfx_sampler_result copy_row(rfx_renderer *renderer, int y, rfx_pixel *out)
{
    const rfx_picture_column *column = (const rfx_picture_column *)renderer->node;
    const rfx_picture *picture = column->pictures.items;
    while (y >= picture->height)
        y -= picture++->height;
    memcpy(out, rfx_picture_row(picture, y), (size_t)picture->width * sizeof *out);
    rfx_pixels_fill(out + picture->width, column->node.size.width - picture->width,
                    column->background);
    return RFX_SPAN_DRAWN;
}

static const rfx_node_ops OPS = {sizeof(rfx_renderer), .row = copy_row};

void rfx_picture_column_init(rfx_picture_column *column, rfx_pixel background)
{
    *column = (rfx_picture_column){.node = {.ops = &OPS, .traits.opaque = true},
                                   .background = background};
}

void rfx_picture_column_free(rfx_picture_column *column)
{
    RFX_EACH (picture, column->pictures.items, column->pictures.count)
        rfx_picture_free(picture);
    free(column->pictures.items);
}

rfx_picture *rfx_picture_column_add(rfx_picture_column *column, rfx_size size, rfx_error *error)
{
    if (!(RFX_APPEND(column->pictures, (rfx_picture){0}) || rfx_out_of_memory(error)))
        return NULL;
    rfx_picture *picture = &column->pictures.items[column->pictures.count - 1];
    column->node.size = (rfx_size){RFX_MAX(column->node.size.width, size.width),
                                   column->node.size.height + size.height};
    return rfx_picture_alloc(picture, size.width, size.height, error) ? picture : NULL;
}
