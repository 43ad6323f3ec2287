/* Fonts whose glyphs are small pictures: the built-in one, BMFont files and grids of cells. Lengths
 * are in the font's own pixels, and y runs down. Any thread may read an open font. */
#ifndef RFX_TEXT_BITMAP_BITMAP_FONT_H
#define RFX_TEXT_BITMAP_BITMAP_FONT_H

#include "base/arena.h"
#include "base/color.h"
#include "base/list.h"
#include "base/monitor.h"
#include "media/bytes.h"

typedef struct rfx_bitmap_glyph {
    uint32_t code_point;
    int left, top; /* the picture's corner, from the pen on the baseline */
    int advance;
    int width, height;       /* both 0 for a glyph with no ink */
    const rfx_pixel *pixels; /* straight alpha, in packed rows */
} rfx_bitmap_glyph;

typedef struct rfx_kerning_pair {
    uint32_t first, second;
    int amount;
} rfx_kerning_pair;

/* All zero is an empty font. */
typedef struct rfx_bitmap_font {
    int em;          /* a text's size is a whole multiple of this */
    int ascent;      /* from the top of a line to its baseline */
    int line_height; /* from one baseline to the next, as the font itself would set them */
    bool is_colored; /* else every glyph is white, and takes the text's colour */
    size_t bytes;    /* about how much memory it holds */

    RFX_LIST(rfx_bitmap_glyph) glyphs;  /* in order of code point */
    RFX_LIST(rfx_kerning_pair) kerning; /* in order of `first`, then `second` */
    rfx_arena arena;
} rfx_bitmap_font;

/* A picture cut into equal cells, which hold `chars` row by row. */
typedef struct rfx_font_grid {
    const char *path;
    int columns, rows;
    const char *chars; /* UTF-8, in which line breaks are skipped; NULL counts up from the space */
} rfx_font_grid;

/* Each fills a font that is all zero. Free it after a failure too. `monitor` may be NULL. */
bool rfx_bitmap_font_init_builtin(rfx_bitmap_font *font, rfx_error *error);
bool rfx_bitmap_font_init_bmfont(rfx_bitmap_font *font, const char *path,
                                 const rfx_monitor *monitor, rfx_error *error);
bool rfx_bitmap_font_init_grid(rfx_bitmap_font *font, const rfx_font_grid *grid,
                               const rfx_monitor *monitor, rfx_error *error);
void rfx_bitmap_font_free(rfx_bitmap_font *font);

/* NULL if the font lacks it. Every font has a space and a no-break space. Letters and their accents
 * are looked up composed (NFC). */
const rfx_bitmap_glyph *rfx_bitmap_font_find_glyph(const rfx_bitmap_font *font,
                                                   uint32_t code_point);

/* What to add to the advance of `first` when `second` follows it. */
int rfx_bitmap_font_get_kerning(const rfx_bitmap_font *font, uint32_t first, uint32_t second);

/* Whether a file that starts with these bytes is a BMFont, in its text, XML or binary form. */
enum { RFX_BMFONT_PROBE_SIZE = 512 };
bool rfx_bmfont_probe(rfx_bytes start);

/* Adds the paths of a BMFont's pages, without decoding them: with `path` itself, they are all the
 * files that the font reads. A file that is missing, damaged or no BMFont adds what can be found,
 * and is no failure. */
bool rfx_bmfont_list_pages(const char *path, rfx_strings *paths, rfx_error *error);

#endif
