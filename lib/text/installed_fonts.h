/* The machine's fonts. fontconfig only says which file to read, and has no part in drawing. */
#ifndef RFX_TEXT_INSTALLED_FONTS_H
#define RFX_TEXT_INSTALLED_FONTS_H

#include "base/error.h"

/* Any thread may search it. */
typedef struct rfx_installed_fonts rfx_installed_fonts;

typedef struct rfx_font_location {
    const char *path; /* NULL if there is none. It lasts as long as the installed fonts. */
    int face;
} rfx_font_location;

/* Reads fontconfig's settings and caches, which takes some milliseconds. */
rfx_installed_fonts *rfx_installed_fonts_create(rfx_error *error);
void rfx_installed_fonts_free(rfx_installed_fonts *fonts);

/* `name` is a family, which gives its regular face, or a family and a style: "DejaVu Sans Bold".
 * No other font ever stands in for it. */
bool rfx_installed_fonts_find(const rfx_installed_fonts *fonts, const char *name,
                              rfx_font_location *found, rfx_error *error);

/* The best font with outlines that has this character, after `skipped` better ones. `language` is
 * such as "ja". */
rfx_font_location rfx_installed_fonts_match(const rfx_installed_fonts *fonts, uint32_t character,
                                            const char *language, size_t skipped);

#endif
