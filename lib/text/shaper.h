/* From characters to glyphs: each grapheme takes the first font that has it, and each run of one
 * font, script and direction is then shaped. The result holds at every size. */
#ifndef RFX_TEXT_SHAPER_H
#define RFX_TEXT_SHAPER_H

#include "text/font.h"
#include "text/unicode.h"

#include <math.h>

typedef struct rfx_text_bounds {
    double left, top, right, bottom;
} rfx_text_bounds;

#define RFX_EMPTY_TEXT_BOUNDS ((rfx_text_bounds){INFINITY, INFINITY, -INFINITY, -INFINITY})

static inline rfx_text_bounds rfx_text_bounds_union(rfx_text_bounds a, rfx_text_bounds b)
{
    return (rfx_text_bounds){fmin(a.left, b.left), fmin(a.top, b.top), fmax(a.right, b.right),
                             fmax(a.bottom, b.bottom)};
}

/* A glyph's outline or its picture, in its font's units from the pen. It outlasts the font. */
typedef struct rfx_glyph_shape {
    rfx_text_bounds bounds;
    const rfx_curve *curves;
    size_t curve_count;
    bool is_reversed;        /* its outer contours run anticlockwise, as in a CFF font */
    const rfx_pixel *pixels; /* or NULL. They fill the bounds. */
    bool is_colored;
} rfx_glyph_shape;

typedef struct rfx_shaped_glyph {
    const rfx_glyph_shape *shape;
    int x, y; /* from its cluster's left end on the baseline, in font units */
} rfx_shaped_glyph;

/* Characters that stay together, such as a letter with its accents, or a ligature. */
typedef struct rfx_text_cluster {
    const rfx_font *font;            /* NULL for a line break */
    const rfx_character *character;  /* its first */
    size_t first_glyph, glyph_count; /* those with ink */
    int advance;
    bool is_space, may_end_line;
    const struct rfx_text_cluster *hyphen; /* to follow it if its word breaks here; or NULL */
    bool is_cursive;                       /* so spacing would break its joins */
} rfx_text_cluster;

typedef struct rfx_shaped_text {
    RFX_LIST(rfx_text_cluster) clusters; /* in the order of reading */
    RFX_LIST(rfx_shaped_glyph) glyphs;
} rfx_shaped_text;

/* The fonts to try, in turn. */
typedef struct rfx_font_chain {
    RFX_LIST(const rfx_font *) fonts;
    /* Asked when none of them has a grapheme. It gives another font, which is added to the chain if
     * it has the grapheme, or NULL if there are no more. It advances `attempt`, which starts at 0.
     */
    bool (*find_fallback)(struct rfx_font_chain *chain, uint32_t character, size_t *attempt,
                          const rfx_font **font, rfx_error *error);
    /* Told when that font is added. */
    bool (*use_fallback)(struct rfx_font_chain *chain, const char *character, rfx_error *error);
} rfx_font_chain;

/* `shaped` is all zero; free it after a failure too. The glyphs' shapes go in the arena. */
bool rfx_shaped_text_init(rfx_shaped_text *shaped, const rfx_unicode_text *text,
                          rfx_font_chain *chain, bool has_ligatures, rfx_arena *arena,
                          rfx_error *error);
void rfx_shaped_text_free(rfx_shaped_text *shaped);

#endif
