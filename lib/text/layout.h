/* A shaped text, broken into lines and shrunk to fit. Lengths are in the film's pixels, and places
 * count from the top left of the title's rectangle. */
#ifndef RFX_TEXT_LAYOUT_H
#define RFX_TEXT_LAYOUT_H

#include "text/shaper.h"

typedef enum rfx_text_align { RFX_ALIGN_LEFT, RFX_ALIGN_CENTER, RFX_ALIGN_RIGHT } rfx_text_align;

typedef struct rfx_layout_params {
    const rfx_font *first_font; /* which gives the lines their height */
    double size, width, height, line_height, spacing;
    double outline, padding;
    rfx_vertex shadow;
    rfx_text_align align;
    double magnification; /* the frame's pixels to each of these */
    double density;       /* the same for drawn pixels, of which --pixel makes fewer */
} rfx_layout_params;

typedef struct rfx_placed_glyph {
    const rfx_glyph_shape *shape;
    rfx_vertex pen;
    double scale;   /* pixels to a font unit */
    size_t cluster; /* in the order of reading, from 0 */
} rfx_placed_glyph;

/* It refers to no font, and any thread may read it. */
typedef struct rfx_text_layout {
    int width, height; /* with room for all that is drawn */
    rfx_text_bounds box;
    double outline;
    rfx_vertex shadow;
    rfx_placed_glyph *glyphs;
    rfx_text_bounds *lines; /* what a gradient runs over, for each line that has ink */
    size_t glyph_count, line_count, cluster_count;
    bool has_outlines; /* else it is all pixel art */
} rfx_text_layout;

/* The arena is the one that holds the glyphs' shapes. */
bool rfx_text_layout_init(rfx_text_layout *layout, const rfx_shaped_text *text,
                          const rfx_layout_params *params, rfx_arena *arena, rfx_error *error);

/* Makes the rectangle at least this large. `share` of the new room goes before the text. */
void rfx_text_layout_expand(rfx_text_layout *layout, int width, int height, rfx_vertex share);

static inline rfx_text_bounds rfx_placed_glyph_bounds(const rfx_placed_glyph *glyph)
{
    const rfx_text_bounds *own = &glyph->shape->bounds;
    return (rfx_text_bounds){
        glyph->pen.x + own->left * glyph->scale, glyph->pen.y + own->top * glyph->scale,
        glyph->pen.x + own->right * glyph->scale, glyph->pen.y + own->bottom * glyph->scale};
}

#endif
