/* What the makers of bitmap fonts share. */
#ifndef RFX_TEXT_BITMAP_FONT_BUILDER_H
#define RFX_TEXT_BITMAP_FONT_BUILDER_H

#include "media/still/still.h"
#include "text/bitmap/bitmap_font.h"

enum {
    RFX_MAX_FONT_LENGTH = 4096, /* of a glyph's side, an offset, an advance or a line */
    RFX_MAX_FONT_GLYPHS = 1 << 18,
    RFX_MAX_FONT_PIXELS = 1 << 27, /* in all of a font's glyphs */
};

/* Adds a copy of the glyph without its blank edges. Its rows are `stride` pixels apart. */
bool rfx_bitmap_font_add_glyph(rfx_bitmap_font *font, rfx_bitmap_glyph glyph, int stride,
                               rfx_error *error);

/* Sorts the glyphs and the kerning, of which the first for each character or pair counts. Adds the
 * spaces that are missing, and makes a font of one colour white. */
bool rfx_bitmap_font_finish(rfx_bitmap_font *font, int space_advance, rfx_error *error);

/* Refuses a pipe, since a font may be read more than once. The caller frees the data. */
bool rfx_font_file_read(const char *path, rfx_bytes *file, rfx_error *error);

bool rfx_font_sheet_read(rfx_picture *sheet, const char *path, rfx_still_use use,
                         const rfx_monitor *monitor, rfx_error *error);

/* If every pixel is a blend of the two colours, makes each the ink with that share as its alpha. */
bool rfx_font_sheet_unblend(rfx_picture *sheet, rfx_pixel ink, rfx_pixel background);

/* For a sheet with no alpha. One ink is unblended; among more, the background alone is cleared. */
void rfx_font_sheet_clear_background(rfx_picture *sheet, rfx_pixel background);

/* Reads one character of UTF-8 and moves past it. Negative if the bytes are no character. */
int32_t rfx_scan_code_point(const char **cursor);

#endif
