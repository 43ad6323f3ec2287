#include "text/installed_fonts.h"

#include "base/text.h"

#include <ctype.h>
#include <fontconfig/fontconfig.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

struct rfx_installed_fonts {
    FcConfig *config;
    FcFontSet *all; /* the configuration's */
};

rfx_installed_fonts *rfx_installed_fonts_create(rfx_error *error)
{
    rfx_installed_fonts *fonts = rfx_alloc(1, sizeof *fonts, error);
    if (fonts && (fonts->config = FcInitLoadConfigAndFonts()))
        fonts->all = FcConfigGetFonts(fonts->config, FcSetSystem);
    return fonts;
}

void rfx_installed_fonts_free(rfx_installed_fonts *fonts)
{
    if (fonts && fonts->config)
        FcConfigDestroy(fonts->config);
    free(fonts);
}

/* NULL past the last. */
static const char *text_of(const FcPattern *font, const char *property, int index)
{
    FcChar8 *text;
    return FcPatternGetString(font, property, index, &text) == FcResultMatch ? (char *)text : NULL;
}

static int number_of(const FcPattern *font, const char *property)
{
    int number;
    return FcPatternGetInteger(font, property, 0, &number) == FcResultMatch ? number : 0;
}

static rfx_font_location location_of(const FcPattern *font)
{
    return (rfx_font_location){text_of(font, FC_FILE, 0), number_of(font, FC_INDEX)};
}

/* fontconfig also lists Type 1, X11 and web fonts. */
static bool is_readable(const FcPattern *font)
{
    const char *format = text_of(font, FC_FONTFORMAT, 0), *path = text_of(font, FC_FILE, 0);
    FcBool has_outlines = FcFalse;
    FcPatternGetBool(font, FC_OUTLINE, 0, &has_outlines);
    return has_outlines && format && path && !strstr(path, ".woff") &&
           (strcmp(format, "TrueType") == 0 || strcmp(format, "CFF") == 0);
}

/* In any letter case, and with or without spaces and hyphens. */
static bool is_same_name(const char *a, const char *b)
{
    for (;; a++, b++) {
        a += strspn(a, " -");
        b += strspn(b, " -");
        if (!*a || tolower((unsigned char)*a) != tolower((unsigned char)*b))
            return !*a && !*b;
    }
}

/* How far the font is from what the name asks for: 0 is exact, and INT_MAX another font. */
static int distance_from(const FcPattern *font, const char *name)
{
    const char *family, *style = text_of(font, FC_STYLE, 0);
    for (int i = 0; (family = text_of(font, FC_FAMILY, i)); i++) {
        if (is_same_name(name, family))
            return 1 + abs(number_of(font, FC_WEIGHT) - FC_WEIGHT_REGULAR) +
                   4 * number_of(font, FC_SLANT) +
                   8 * abs(number_of(font, FC_WIDTH) - FC_WIDTH_NORMAL);
        if (style && is_same_name(name, rfx_text_format("%s %s", family, style).chars))
            return 0;
    }
    const char *full_name = text_of(font, FC_FULLNAME, 0);
    return full_name && is_same_name(name, full_name) ? INT_MAX - 1 : INT_MAX;
}

static bool refuse_name(const rfx_installed_fonts *fonts, const char *name, rfx_error *error)
{
    const int count = fonts->all ? fonts->all->nfont : 0;
    const char **families = rfx_alloc((size_t)count + 1, sizeof *families, error);
    if (!families)
        return false;
    for (int i = 0, used = 0; i < count; i++)
        used += (families[used] = text_of(fonts->all->fonts[i], FC_FAMILY, 0)) != NULL;
    const char *closest = rfx_suggest(name, families);
    free(families);
    rfx_error_set(error, "'%.200s' is neither a font file nor an installed family", name);
    if (closest)
        rfx_error_append(error, "; did you mean '%s'?", closest);
    else
        rfx_error_append(error, "; `fc-list : family` lists those");
    return false;
}

bool rfx_installed_fonts_find(const rfx_installed_fonts *fonts, const char *name,
                              rfx_font_location *found, rfx_error *error)
{
    int least = INT_MAX;
    *found = (rfx_font_location){0};
    for (int i = 0; fonts->all && i < fonts->all->nfont; i++) {
        const FcPattern *font = fonts->all->fonts[i];
        const int distance = is_readable(font) ? distance_from(font, name) : INT_MAX;
        const rfx_font_location location = location_of(font);
        /* The list is in the order of folders on a disk, so a tie goes by the path. */
        if (distance < least || (distance == least && found->path && location.path &&
                                 strcmp(location.path, found->path) < 0)) {
            least = distance;
            *found = location;
        }
    }
    return found->path || refuse_name(fonts, name, error);
}

static bool has_character(const FcPattern *font, uint32_t character)
{
    FcCharSet *characters;
    return FcPatternGetCharSet(font, FC_CHARSET, 0, &characters) == FcResultMatch &&
           FcCharSetHasChar(characters, character);
}

rfx_font_location rfx_installed_fonts_match(const rfx_installed_fonts *fonts, uint32_t character,
                                            const char *language, size_t skipped)
{
    rfx_font_location found = {0};
    FcPattern *wanted = fonts->all ? FcPatternBuild(NULL, FC_FAMILY, FcTypeString, "sans-serif",
                                                    FC_LANG, FcTypeString, language, NULL)
                                   : NULL;
    if (!wanted)
        return found;
    FcConfigSubstitute(fonts->config, wanted, FcMatchPattern);
    FcDefaultSubstitute(wanted);
    FcFontSet *sorted = FcFontSort(fonts->config, wanted, FcFalse, NULL, &(FcResult){0});
    for (int i = 0; sorted && !found.path && i < sorted->nfont; i++)
        if (is_readable(sorted->fonts[i]) && has_character(sorted->fonts[i], character) &&
            skipped-- == 0)
            found = location_of(sorted->fonts[i]);
    if (sorted)
        FcFontSetDestroy(sorted);
    FcPatternDestroy(wanted);
    return found;
}
