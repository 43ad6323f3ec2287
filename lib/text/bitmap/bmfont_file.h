/* What a BMFont file says, in any of its three forms. */
#ifndef RFX_TEXT_BITMAP_BMFONT_FILE_H
#define RFX_TEXT_BITMAP_BMFONT_FILE_H

#include "text/bitmap/bitmap_font.h"

enum { RFX_MAX_BMFONT_PAGES = 256, RFX_LAST_CODE_POINT = 0x10ffff };

/* One of the things that `alphaChnl` can say a channel holds. */
enum { RFX_BMFONT_GLYPH_AND_OUTLINE = 2 };

/* A `line` counts from 1, and is 0 in the binary form. */
typedef struct rfx_bmfont_char {
    int id, x, y, width, height, x_offset, y_offset, advance, page, channel;
    int line;
} rfx_bmfont_char;

typedef struct rfx_bmfont_page {
    char *path; /* NULL if the file has no such page */
    int line;
} rfx_bmfont_page;

typedef struct rfx_bmfont_file {
    const char *path;
    int size, line_height, base;
    bool has_common;
    bool is_packed;        /* each channel holds other glyphs */
    bool packs_outlines;   /* the lower half of a packed channel's range is the outline */
    const char *code_page; /* iconv's name for what the ids are in; NULL for Unicode */
    rfx_bmfont_page pages[RFX_MAX_BMFONT_PAGES];
    RFX_LIST(rfx_bmfont_char) chars;
    RFX_LIST(rfx_kerning_pair) kerning;
} rfx_bmfont_file;

/* Checks the syntax, and not what the numbers mean. Free it after a failure too. */
bool rfx_bmfont_file_init(rfx_bmfont_file *file, const char *path, rfx_bytes bytes,
                          rfx_error *error);
void rfx_bmfont_file_free(rfx_bmfont_file *file);

/* Puts PATH:LINE in front of the error, and returns false. */
bool rfx_bmfont_file_prefix_error(const rfx_bmfont_file *file, int line, rfx_error *error);

/* For the readers of each form. */
bool rfx_bmfont_file_add_page(rfx_bmfont_file *file, int id, const char *name, int line,
                              rfx_error *error);

/* For one of Windows' character sets, by its name or, if that is NULL, its number; else NULL. */
const char *rfx_bmfont_find_code_page(const char *name, int number);

bool rfx_bmfont_probe_text(rfx_bytes start);
bool rfx_bmfont_file_read_text(rfx_bmfont_file *file, rfx_bytes bytes, rfx_error *error);

bool rfx_bmfont_probe_binary(rfx_bytes start);
bool rfx_bmfont_file_read_binary(rfx_bmfont_file *file, rfx_bytes bytes, rfx_error *error);

#endif
