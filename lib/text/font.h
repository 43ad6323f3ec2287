/* One face of an outline font, or a bitmap font. Any thread may read an open one. */
#ifndef RFX_TEXT_FONT_H
#define RFX_TEXT_FONT_H

#include "text/bitmap/bitmap_font.h"

#include <hb.h>

/* Lengths are in the font's own units, which for a bitmap font are its pixels. */
typedef struct rfx_font {
    hb_font_t *outlines; /* NULL in a bitmap font */
    rfx_bitmap_font bitmap;
    int em, ascent, descent;
    size_t bytes;
} rfx_font;

typedef struct rfx_vertex {
    double x, y;
} rfx_vertex;

/* A cubic Bezier curve. A line has each of its control points on an end. */
typedef struct rfx_curve {
    rfx_vertex points[4];
} rfx_curve;

typedef RFX_LIST(rfx_curve) rfx_curves;

/* Whether a file that starts with these RFX_BMFONT_PROBE_SIZE bytes is a font, usable or not. */
bool rfx_font_probe(rfx_bytes start);

/* Each fills a font that is all zero. Free it after a failure too.
 * `face` counts the faces of a collection from 0. As in fontconfig, its upper 16 bits are a
 * variable font's named instance, from 1. */
bool rfx_font_init_file(rfx_font *font, const char *path, int face, const rfx_monitor *monitor,
                        rfx_error *error);
/* Takes the bytes, which are an outline font. */
bool rfx_font_init_bytes(rfx_font *font, rfx_bytes file, int face, rfx_error *error);
bool rfx_font_init_grid(rfx_font *font, const rfx_font_grid *grid, const rfx_monitor *monitor,
                        rfx_error *error);
bool rfx_font_init_builtin(rfx_font *font, rfx_error *error);
void rfx_font_free(rfx_font *font);

/* Replaces the curves with those of an outline font's glyph, in which y runs down. */
bool rfx_font_get_outline(const rfx_font *font, uint32_t glyph, rfx_curves *curves,
                          rfx_error *error);

#endif
