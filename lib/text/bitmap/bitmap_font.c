#include "text/bitmap/font_builder.h"

#include <libavutil/avstring.h>
#include <stdlib.h>

enum { NO_BREAK_SPACE = 0xa0 };

static int compare_glyphs(const void *a, const void *b)
{
    return RFX_COMPARE(((const rfx_bitmap_glyph *)a)->code_point,
                       ((const rfx_bitmap_glyph *)b)->code_point);
}

static int compare_pairs(const void *left, const void *right)
{
    const rfx_kerning_pair *a = left, *b = right;
    return a->first != b->first ? RFX_COMPARE(a->first, b->first)
                                : RFX_COMPARE(a->second, b->second);
}

const rfx_bitmap_glyph *rfx_bitmap_font_find_glyph(const rfx_bitmap_font *font, uint32_t code_point)
{
    const rfx_bitmap_glyph key = {.code_point = code_point};
    return font->glyphs.count
               ? bsearch(&key, font->glyphs.items, font->glyphs.count, sizeof key, compare_glyphs)
               : NULL;
}

int rfx_bitmap_font_get_kerning(const rfx_bitmap_font *font, uint32_t first, uint32_t second)
{
    const rfx_kerning_pair key = {first, second, 0};
    const rfx_kerning_pair *pair =
        font->kerning.count
            ? bsearch(&key, font->kerning.items, font->kerning.count, sizeof key, compare_pairs)
            : NULL;
    return pair ? pair->amount : 0;
}

void rfx_bitmap_font_free(rfx_bitmap_font *font)
{
    free(font->glyphs.items);
    free(font->kerning.items);
    rfx_arena_free(&font->arena);
    *font = (rfx_bitmap_font){0};
}

int32_t rfx_scan_code_point(const char **cursor)
{
    int32_t code_point;
    const uint8_t **bytes = (const uint8_t **)cursor;
    return av_utf8_decode(&code_point, bytes, *bytes + strnlen(*cursor, 4), 0) < 0 ? -1
                                                                                   : code_point;
}

static size_t area_of(const rfx_bitmap_glyph *glyph)
{
    return (size_t)glyph->width * (size_t)glyph->height;
}

bool rfx_bitmap_font_add_glyph(rfx_bitmap_font *font, rfx_bitmap_glyph glyph, int stride,
                               rfx_error *error)
{
    int left = glyph.width, right = 0, top = glyph.height, bottom = 0;
    for (int y = 0; y < glyph.height; y++)
        for (int x = 0; x < glyph.width; x++)
            if (rfx_alpha(glyph.pixels[(ptrdiff_t)y * stride + x])) {
                left = RFX_MIN(left, x);
                right = RFX_MAX(right, x + 1);
                top = RFX_MIN(top, y);
                bottom = y + 1;
            }
    rfx_bitmap_glyph trimmed = {.code_point = glyph.code_point, .advance = glyph.advance};
    if (right) {
        trimmed.left = glyph.left + left;
        trimmed.top = glyph.top + top;
        trimmed.width = right - left;
        trimmed.height = bottom - top;
        rfx_pixel *out;
        if (!RFX_NEW(&font->arena, out, area_of(&trimmed), error))
            return false;
        trimmed.pixels = out;
        for (int y = top; y < bottom; y++)
            for (int x = left; x < right; x++) {
                const rfx_pixel pixel = glyph.pixels[(ptrdiff_t)y * stride + x];
                *out++ = rfx_alpha(pixel) ? pixel : RFX_TRANSPARENT;
            }
    }
    font->bytes += sizeof trimmed + sizeof(rfx_pixel) * area_of(&trimmed);
    return RFX_APPEND(font->glyphs, trimmed) || rfx_out_of_memory(error);
}

static bool has_one_color(const rfx_bitmap_font *font)
{
    /* Tools that draw premultiplied leave a faint pixel's colour this far out, times its alpha. */
    enum { ROUNDING = 2 * 255 };
    rfx_pixel strongest = RFX_TRANSPARENT;
    RFX_EACH (glyph, font->glyphs.items, font->glyphs.count)
        RFX_EACH (pixel, glyph->pixels, area_of(glyph))
            strongest = RFX_MAX(strongest, *pixel);
    bool is_straight = true, is_premultiplied = true;
    RFX_EACH (glyph, font->glyphs.items, font->glyphs.count)
        RFX_EACH (pixel, glyph->pixels, area_of(glyph))
            for (int i = 0; i < 3; i++) {
                const int value = rfx_channel(*pixel, i), alpha = rfx_alpha(*pixel);
                is_straight &= abs(value - rfx_channel(strongest, i)) * alpha <= ROUNDING;
                is_premultiplied &= value == alpha;
            }
    return is_straight || is_premultiplied;
}

static void whiten_if_one_color(rfx_bitmap_font *font)
{
    font->is_colored = !has_one_color(font);
    if (font->is_colored)
        return;
    RFX_EACH (glyph, font->glyphs.items, font->glyphs.count)
        RFX_EACH (pixel, glyph->pixels, area_of(glyph))
            if (*pixel)
                *(rfx_pixel *)pixel |= rfx_rgba(255, 255, 255, 0);
}

/* qsort alone would leave it to chance which of two equal items is found. */
static bool sort_keeping_first(void *items, size_t *count, size_t size,
                               int (*compare)(const void *, const void *), rfx_error *error)
{
    if (!*count)
        return true;
    char *given = rfx_alloc(*count, size, error), *sorted = items;
    if (!given)
        return false;
    memcpy(given, items, *count * size);
    qsort(sorted, *count, size, compare);
    size_t kept = 1;
    for (size_t i = 1; i < *count; i++)
        if (compare(sorted + (kept - 1) * size, sorted + i * size) != 0)
            memmove(sorted + kept++ * size, sorted + i * size, size);
    for (size_t i = *count; i-- > 0;)
        memcpy(bsearch(given + i * size, sorted, kept, size, compare), given + i * size, size);
    *count = kept;
    free(given);
    return true;
}

static bool add_space(rfx_bitmap_font *font, uint32_t code_point, int advance, rfx_error *error)
{
    const rfx_bitmap_glyph space = {.code_point = code_point, .advance = advance};
    return rfx_bitmap_font_add_glyph(font, space, 0, error) &&
           sort_keeping_first(font->glyphs.items, &font->glyphs.count, sizeof space, compare_glyphs,
                              error);
}

bool rfx_bitmap_font_finish(rfx_bitmap_font *font, int space_advance, rfx_error *error)
{
    if (!add_space(font, ' ', space_advance, error) ||
        !add_space(font, NO_BREAK_SPACE, rfx_bitmap_font_find_glyph(font, ' ')->advance, error))
        return false;
    whiten_if_one_color(font);
    font->bytes += font->kerning.count * sizeof(rfx_kerning_pair);
    return sort_keeping_first(font->kerning.items, &font->kerning.count, sizeof(rfx_kerning_pair),
                              compare_pairs, error);
}
