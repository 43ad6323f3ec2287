#include "graph/texel_grid.h"

#include <libavutil/mathematics.h>
#include <string.h>

/* Fewer rows would be large shapes, and more would be a drawing that happens to have few colours.
 */
enum { FEWEST_ROWS_OF_ENLARGED_ART = 128, MOST_ROWS_OF_ART = 540 };

/* The side of the largest square blocks that the picture is made of, or 0 if it is one colour. */
static int block_side(const rfx_picture *picture)
{
    int side = 0;
    for (int y = 0; y < picture->height && side != 1; y++) {
        const rfx_pixel *row = rfx_picture_row(picture, y);
        if (y > 0 && memcmp(row, row - picture->width, (size_t)picture->width * sizeof *row) == 0)
            continue;
        side = (int)av_gcd(side, y);
        for (int x = 1; x < picture->width; x++)
            side = row[x] == row[x - 1] ? side : (int)av_gcd(side, x);
    }
    return side;
}

static int enlargement_of(const rfx_picture *picture)
{
    const int block = picture->pixels ? block_side(picture) : 0;
    int side = RFX_MAX(RFX_MIN(picture->height / FEWEST_ROWS_OF_ENLARGED_ART, block), 1);
    while (block % side)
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
