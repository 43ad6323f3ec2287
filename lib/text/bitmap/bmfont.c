/* A font from a BMFont file and its pages. */
#include "text/bitmap/bmfont_file.h"
#include "text/bitmap/font_builder.h"

#include <iconv.h>
#include <stdlib.h>

static bool check_length(const char *name, int value, int least, rfx_error *error)
{
    return (value >= least && value <= RFX_MAX_FONT_LENGTH) ||
           rfx_fail(error, "%s is %d, but must be from %d to %d", name, value, least,
                    RFX_MAX_FONT_LENGTH);
}

static bool check_offset(const char *name, int value, rfx_error *error)
{
    return check_length(name, value, -RFX_MAX_FONT_LENGTH, error);
}

static bool has_area(const rfx_bmfont_char *glyph)
{
    return glyph->width && glyph->height;
}

static bool check_char(const rfx_bmfont_file *file, const rfx_bmfont_char *glyph, rfx_error *error)
{
    if (glyph->id < -1 || glyph->id > RFX_LAST_CODE_POINT)
        return rfx_fail(error, "no character has the id %d", glyph->id);
    if (has_area(glyph) &&
        (glyph->page < 0 || glyph->page >= RFX_MAX_BMFONT_PAGES || !file->pages[glyph->page].path))
        return rfx_fail(error, "char %d is on page %d, which the file does not name", glyph->id,
                        glyph->page);
    return check_length("width", glyph->width, 0, error) &&
           check_length("height", glyph->height, 0, error) &&
           check_offset("xoffset", glyph->x_offset, error) &&
           check_offset("yoffset", glyph->y_offset, error) &&
           check_offset("xadvance", glyph->advance, error);
}

static bool check_whole(const rfx_bmfont_file *file, rfx_error *error)
{
    if (!file->has_common || !file->chars.count)
        return rfx_fail(error, "this BMFont has no %s",
                        file->has_common ? "chars" : "'common' with its lineHeight");
    RFX_EACH (pair, file->kerning.items, file->kerning.count)
        if (!check_offset("a kerning's amount", pair->amount, error))
            return false;
    return check_offset("size", file->size, error) &&
           check_length("lineHeight", file->line_height, 1, error) &&
           check_offset("base", file->base, error);
}

static bool check_file(const rfx_bmfont_file *file, rfx_error *error)
{
    if (!check_whole(file, error))
        return rfx_error_prefix(error, file->path);
    int64_t area = 0;
    RFX_EACH (glyph, file->chars.items, file->chars.count) {
        if (!check_char(file, glyph, error))
            return rfx_bmfont_file_prefix_error(file, glyph->line, error);
        area += (int64_t)glyph->width * glyph->height;
    }
    return (area <= RFX_MAX_FONT_PIXELS && file->chars.count <= RFX_MAX_FONT_GLYPHS) ||
           rfx_fail(error, "%s: a font may have at most %d glyphs, of %d pixels in all", file->path,
                    RFX_MAX_FONT_GLYPHS, RFX_MAX_FONT_PIXELS);
}

static uint32_t to_unicode(iconv_t converter, uint32_t id)
{
    uint8_t byte = (uint8_t)id;
    uint32_t code_point = id;
    char *in = (char *)&byte, *out = (char *)&code_point;
    size_t left = 1, room = sizeof code_point;
    /* The second call flushes a letter that is held back in case an accent follows. */
    if (id == byte && iconv(converter, &in, &left, &out, &room) != (size_t)-1)
        iconv(converter, NULL, NULL, &out, &room);
    return code_point;
}

static bool convert_ids(rfx_bmfont_file *file, rfx_error *error)
{
    if (!file->code_page)
        return true;
    iconv_t converter = iconv_open("UTF-32LE", file->code_page);
    if ((intptr_t)converter == -1)
        return rfx_fail(error, "%s: this system cannot read %s; export the font as Unicode",
                        file->path, file->code_page);
    RFX_EACH (glyph, file->chars.items, file->chars.count)
        glyph->id = (int)to_unicode(converter, (uint32_t)glyph->id);
    RFX_EACH (pair, file->kerning.items, file->kerning.count) {
        pair->first = to_unicode(converter, pair->first);
        pair->second = to_unicode(converter, pair->second);
    }
    iconv_close(converter);
    return true;
}

/* The colour of a corner that no glyph covers; or else black. */
static rfx_pixel find_background(const rfx_bmfont_file *file, int page, const rfx_picture *sheet)
{
    for (int corner = 0; corner < 4; corner++) {
        const int x = corner & 1 ? 0 : sheet->width - 1, y = corner & 2 ? 0 : sheet->height - 1;
        bool is_covered = false;
        RFX_EACH (glyph, file->chars.items, file->chars.count)
            is_covered |= glyph->page == page && x >= glyph->x && x < glyph->x + glyph->width &&
                          y >= glyph->y && y < glyph->y + glyph->height;
        if (!is_covered)
            return rfx_picture_row(sheet, y)[x];
    }
    return RFX_BLACK;
}

/* Alpha may be all ones or all zeros. */
static bool has_shapes_in_alpha(const rfx_picture *sheet)
{
    rfx_pixel any = 0, all = RFX_BLACK;
    RFX_EACH (pixel, sheet->pixels, rfx_picture_area(sheet)) {
        any |= *pixel;
        all &= *pixel;
    }
    return rfx_alpha(any) != 0 && rfx_alpha(all) != 255;
}

/* `chnl` has a bit each for blue, green, red and alpha. Gives -1 unless one alone is set. */
static int packed_channel(const rfx_bmfont_file *file, const rfx_bmfont_char *glyph)
{
    const int bits = file->is_packed ? glyph->channel : 0;
    return bits == 1 ? 2 : bits == 2 ? 1 : bits == 4 ? 0 : bits == 8 ? 3 : -1;
}

static rfx_pixel unpack(const rfx_bmfont_file *file, uint32_t value)
{
    if (!file->packs_outlines)
        return rfx_rgba(255, 255, 255, value);
    const uint32_t grey = value > 127 ? 2 * value - 255 : 0;
    return rfx_rgba(grey, grey, grey, RFX_MIN(2 * value, 255));
}

static bool add_char(rfx_bitmap_font *font, const rfx_bmfont_file *file,
                     const rfx_bmfont_char *from, const rfx_picture *sheet, rfx_error *error)
{
    rfx_bitmap_glyph glyph = {.code_point = (uint32_t)from->id,
                              .left = from->x_offset,
                              .top = from->y_offset - file->base,
                              .advance = from->advance};
    if (!has_area(from))
        return rfx_bitmap_font_add_glyph(font, glyph, 0, error);
    if (from->x < 0 || from->y < 0 || from->x + from->width > sheet->width ||
        from->y + from->height > sheet->height)
        return rfx_fail(error, "char %d, of %dx%d at %d,%d, lies outside %s, which is %dx%d",
                        from->id, from->width, from->height, from->x, from->y,
                        file->pages[from->page].path, sheet->width, sheet->height);
    rfx_picture cell;
    if (!rfx_picture_alloc(&cell, from->width, from->height, error))
        return false;
    const int channel = packed_channel(file, from);
    for (int y = 0; y < cell.height; y++) {
        const rfx_pixel *row = rfx_picture_row(sheet, from->y + y) + from->x;
        for (int x = 0; x < cell.width; x++)
            rfx_picture_row(&cell, y)[x] =
                channel < 0 ? row[x] : unpack(file, (uint32_t)rfx_channel(row[x], channel));
    }
    glyph.width = cell.width;
    glyph.height = cell.height;
    glyph.pixels = cell.pixels;
    const bool added = rfx_bitmap_font_add_glyph(font, glyph, cell.width, error);
    rfx_picture_free(&cell);
    return added;
}

static bool read_page(const rfx_bmfont_file *file, int page, rfx_picture *sheet,
                      const rfx_monitor *monitor, rfx_error *error)
{
    if (!rfx_font_sheet_read(sheet, file->pages[page].path, RFX_AS_STORED, monitor, error))
        return rfx_bmfont_file_prefix_error(file, file->pages[page].line, error);
    if (file->is_packed || has_shapes_in_alpha(sheet))
        return true;
    /* Grey on black is coverage, even on a page where it never reaches white. */
    const rfx_pixel background = find_background(file, page, sheet) | RFX_BLACK;
    if (background != RFX_BLACK ||
        !rfx_font_sheet_unblend(sheet, rfx_rgba(255, 255, 255, 255), background))
        rfx_font_sheet_clear_background(sheet, background);
    return true;
}

/* One page is in memory at a time. Glyphs with no area go with the first. */
static bool add_page(rfx_bitmap_font *font, const rfx_bmfont_file *file, int page,
                     const rfx_monitor *monitor, rfx_error *error)
{
    rfx_picture sheet = {0};
    bool going = true;
    RFX_EACH (glyph, file->chars.items, file->chars.count) {
        if (!going || glyph->id < 0 || page != (has_area(glyph) ? glyph->page : 0))
            continue;
        going =
            (sheet.pixels || !has_area(glyph) || read_page(file, page, &sheet, monitor, error)) &&
            (add_char(font, file, glyph, &sheet, error) ||
             rfx_bmfont_file_prefix_error(file, glyph->line, error));
    }
    rfx_picture_free(&sheet);
    return going;
}

static bool make_font(rfx_bitmap_font *font, const rfx_bmfont_file *file,
                      const rfx_monitor *monitor, rfx_error *error)
{
    /* A negative size is the em, and a positive one the height of a cell. Either is what the font's
     * maker typed, and so what a user will ask for. */
    font->em = file->size ? abs(file->size) : file->line_height;
    font->ascent = file->base;
    font->line_height = file->line_height;
    for (int page = 0; page < RFX_MAX_BMFONT_PAGES; page++)
        if (!add_page(font, file, page, monitor, error))
            return false;
    RFX_EACH (pair, file->kerning.items, file->kerning.count)
        if (!RFX_APPEND(font->kerning, *pair))
            return rfx_out_of_memory(error);
    return rfx_bitmap_font_finish(font, RFX_CEIL_DIV(font->em, 3), error);
}

bool rfx_bitmap_font_init_bmfont(rfx_bitmap_font *font, const char *path,
                                 const rfx_monitor *monitor, rfx_error *error)
{
    rfx_bytes bytes = {0};
    rfx_bmfont_file file = {0};
    const bool made = rfx_font_file_read(path, &bytes, error) &&
                      rfx_bmfont_file_init(&file, path, bytes, error) && check_file(&file, error) &&
                      convert_ids(&file, error) && make_font(font, &file, monitor, error);
    rfx_bmfont_file_free(&file);
    free(bytes.data);
    return made;
}
