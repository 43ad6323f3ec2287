#include "graph/colors.h"

#include <string.h>

static bool add_unless_clear(rfx_palette *palette, rfx_pixel color)
{
    return rfx_alpha(color) == 0 ||
           (rfx_alpha(color) == 255 && rfx_palette_add(palette, &color, 1));
}

bool rfx_node_list_colors(const rfx_node *node, rfx_palette *colors)
{
    if (!node->traits.copies_texels)
        return false;
    const rfx_palette *texels = node->colors ? node->colors : &node->source->palette;
    RFX_EACH (color, texels->colors, texels->count)
        if (!add_unless_clear(colors, *color))
            return false;
    return !node->shows_background || add_unless_clear(colors, node->background);
}

bool rfx_node_set_colors(rfx_node *node, const rfx_palette *colors, rfx_graph *graph,
                         rfx_error *error)
{
    node->traits.copies_texels = true;
    node->shows_background = false;
    return (node->colors = rfx_arena_copy(&graph->arena, colors, sizeof *colors, error));
}

/* `shown` has the index of each of the source's colours. */
static bool index_source(rfx_indexed *indexed, const rfx_source_picture *source,
                         const uint32_t *shown, rfx_error *error)
{
    const size_t area = rfx_picture_area(&source->picture);
    if (!rfx_picture_alloc(&indexed->picture, source->picture.width, source->picture.height, error))
        return false;
    uint32_t *indices =
        memcpy(indexed->picture.pixels, source->picture.pixels, area * sizeof *indices);
    rfx_palette_index(&source->palette, indices, area);
    for (size_t i = 0; i < area; i++)
        indices[i] = shown[indices[i]];
    return true;
}

bool rfx_clip_index_colors(rfx_clip *clip, rfx_error *error)
{
    const rfx_node *root = clip->root;
    const bool is_keyed = clip->motion.last_key_time > 0 || clip->motion.has_formula;
    if (!root->traits.copies_texels || (is_keyed && !root->colors))
        return true;
    rfx_indexed *indexed = clip->indexed = rfx_alloc(1, sizeof *indexed, error);
    if (!indexed)
        return false;

    /* The texels' colours as they show, and then the background if it can show. */
    const rfx_palette *texels = root->colors ? root->colors : &root->source->palette;
    const size_t count = (size_t)texels->count + root->shows_background;
    rfx_pixel shown[RFX_PALETTE_SIZE + 1], background = clip->matte;
    rfx_kernels_c.over(&background, &root->background, 1);
    rfx_pixels_fill(shown, RFX_PALETTE_SIZE + 1, background);
    rfx_kernels_c.over(shown, texels->colors, texels->count);
    if (!rfx_palette_add(&indexed->palette, shown, count))
        return true;
    rfx_palette_index(&indexed->palette, shown, count);
    indexed->background = shown[count - 1];
    clip->palette = &indexed->palette;
    return root->colors || index_source(indexed, root->source, shown, error);
}
