#include "graph/texel_grid.h"

/* Fewer rows would be large shapes, and more would be a drawing that happens to have few colours.
 */
enum { FEWEST_ROWS_OF_ENLARGED_ART = 128, MOST_ROWS_OF_ART = 540 };

/* Whether the picture is made of square blocks of this side. */
static bool has_blocks(const rfx_picture *picture, int side)
{
    for (int y = 0; y < picture->height; y++) {
        const rfx_pixel *row = rfx_picture_row(picture, y),
                        *first = rfx_picture_row(picture, y - y % side);
        for (int x = 0; x < picture->width; x++)
            if (row[x] != first[x - x % side])
                return false;
    }
    return true;
}

static int enlargement_of(const rfx_picture *picture)
{
    if (!picture->pixels || has_blocks(picture, RFX_MAX(picture->width, picture->height)))
        return 1;
    int side = RFX_MAX(picture->height / FEWEST_ROWS_OF_ENLARGED_ART, 1);
    while (side > 1 && !has_blocks(picture, side))
        side--;
    return side;
}

double rfx_node_art_rows(const rfx_node *node)
{
    if (!node->traits.is_pixel_art || node->traits.fits_frame)
        return 0;
    const double rows =
        (double)node->size.height / (node->source ? enlargement_of(&node->source->picture) : 1);
    return rows <= MOST_ROWS_OF_ART ? rows : 0;
}

void rfx_layer_report_texel(const rfx_inherited *in, const rfx_node *node)
{
    if (!in->texel || in->texel->height > 0 || node->traits.is_cut_out)
        return;
    const rfx_size canvas = in->graph->frame.canvas;
    const rfx_box box = rfx_layer_largest_box(in, node);
    const bool is_scenery = in->layer->options->tile || 2 * box.width >= canvas.width ||
                            2 * box.height >= canvas.height;
    const double rows = is_scenery ? rfx_node_art_rows(node) : 0;
    if (rows > 0)
        *in->texel =
            (rfx_box){box.left / canvas.width, box.top / canvas.height,
                      box.width * node->size.height / node->size.width / rows / canvas.width,
                      box.height / rows / canvas.height};
}
