/* A font from a picture cut into equal cells. */
#include "text/bitmap/font_builder.h"

#include <stdlib.h>

enum { EMOJI_SELECTOR = 0xfe0f };

typedef struct grid_sheet {
    const rfx_font_grid *grid;
    rfx_picture picture;
    int cell_width, cell_height;
    RFX_LIST(uint32_t) chars; /* one for each cell, from the first */
} grid_sheet;

static bool list_chars(grid_sheet *sheet, rfx_error *error)
{
    const rfx_font_grid *grid = sheet->grid;
    const size_t cells = (size_t)grid->columns * (size_t)grid->rows;
    for (const char *at = grid->chars; at ? *at != '\0' : sheet->chars.count < cells;) {
        const int32_t next = at ? rfx_scan_code_point(&at) : ' ' + (int32_t)sheet->chars.count;
        if (next < 0)
            return rfx_fail(error, "chars is not UTF-8");
        if (next != '\n' && next != '\r' && next != EMOJI_SELECTOR &&
            !RFX_APPEND(sheet->chars, (uint32_t)next))
            return rfx_out_of_memory(error);
    }
    return sheet->chars.count <= cells ||
           rfx_fail(error, "chars has %zu characters, but %dx%d cells hold only %zu",
                    sheet->chars.count, grid->columns, grid->rows, cells);
}

static const rfx_pixel *cell_pixels(const grid_sheet *sheet, size_t cell)
{
    const size_t columns = (size_t)sheet->grid->columns;
    return rfx_picture_row(&sheet->picture, (int)(cell / columns) * sheet->cell_height) +
           cell % columns * (size_t)sheet->cell_width;
}

/* The colour that most of the edge pixels of these cells have, by Boyer and Moore's vote. */
static rfx_pixel find_edge_color(const grid_sheet *sheet, size_t first, size_t end)
{
    const int width = sheet->cell_width, height = sheet->cell_height;
    rfx_pixel candidate = RFX_BLACK;
    size_t votes = 0;
    for (size_t cell = first; cell < end; cell++)
        for (int y = 0; y < height; y++) {
            const rfx_pixel *row = cell_pixels(sheet, cell) + (ptrdiff_t)y * sheet->picture.width;
            const int step = y == 0 || y == height - 1 ? 1 : RFX_MAX(width - 1, 1);
            for (int x = 0; x < width; x += step) {
                candidate = votes ? candidate : row[x];
                votes = row[x] == candidate ? votes + 1 : votes - 1;
            }
        }
    return candidate;
}

static rfx_pixel find_background(const grid_sheet *sheet)
{
    for (size_t cell = 0; cell < sheet->chars.count; cell++)
        if (sheet->chars.items[cell] == ' ')
            return find_edge_color(sheet, cell, cell + 1);
    return find_edge_color(sheet, 0, sheet->chars.count);
}

/* Real sheets often have a spare column or row. That is safe if it is blank, and if no edge between
 * cells runs through ink, as a wrong count would make it. */
static bool cells_fit(const grid_sheet *sheet)
{
    const rfx_picture *picture = &sheet->picture;
    const int width = sheet->cell_width * sheet->grid->columns;
    const int height = sheet->cell_height * sheet->grid->rows;
    for (int y = 0; y < picture->height; y++) {
        const rfx_pixel *row = rfx_picture_row(picture, y);
        const bool is_cut = height < picture->height && y && y % sheet->cell_height == 0;
        for (int x = 0; x < picture->width; x++)
            if (rfx_alpha(row[x]) &&
                (x >= width || y >= height || (is_cut && rfx_alpha(row[x - picture->width])) ||
                 (width < picture->width && x && x % sheet->cell_width == 0 &&
                  rfx_alpha(row[x - 1]))))
                return false;
    }
    return true;
}

static bool fail_to_divide(const grid_sheet *sheet, rfx_error *error)
{
    return rfx_fail(error, "its %dx%d pixels do not divide into %d columns and %d rows",
                    sheet->picture.width, sheet->picture.height, sheet->grid->columns,
                    sheet->grid->rows);
}

static bool measure_cells(grid_sheet *sheet, rfx_error *error)
{
    const rfx_font_grid *grid = sheet->grid;
    if (grid->columns < 1 || grid->rows < 1 ||
        (int64_t)grid->columns * grid->rows > RFX_MAX_FONT_GLYPHS)
        return rfx_fail(error, "a font has from 1 to %d cells, not %dx%d", RFX_MAX_FONT_GLYPHS,
                        grid->columns, grid->rows);
    sheet->cell_width = sheet->picture.width / grid->columns;
    sheet->cell_height = sheet->picture.height / grid->rows;
    if (!sheet->cell_width || !sheet->cell_height)
        return fail_to_divide(sheet, error);
    return RFX_MAX(sheet->cell_width, sheet->cell_height) <= RFX_MAX_FONT_LENGTH ||
           rfx_fail(error, "its cells are %dx%d pixels, and the limit is %d a side",
                    sheet->cell_width, sheet->cell_height, RFX_MAX_FONT_LENGTH);
}

static bool add_glyphs(rfx_bitmap_font *font, const grid_sheet *sheet, rfx_error *error)
{
    for (size_t cell = 0; cell < sheet->chars.count; cell++) {
        const rfx_bitmap_glyph glyph = {.code_point = sheet->chars.items[cell],
                                        .advance = sheet->cell_width,
                                        .width = sheet->cell_width,
                                        .height = sheet->cell_height,
                                        .pixels = cell_pixels(sheet, cell)};
        if (glyph.code_point == ' ')
            continue;
        if (!rfx_bitmap_font_add_glyph(font, glyph, sheet->picture.width, error))
            return false;
        /* An empty cell leaves its character to the next font, so that it does not vanish. */
        if (!font->glyphs.items[font->glyphs.count - 1].width)
            font->glyphs.count--;
    }
    return font->glyphs.count || rfx_fail(error, "the cells that chars names are all empty");
}

/* The baseline is under a letter that stands flat on it. */
static void set_baseline(rfx_bitmap_font *font)
{
    const rfx_bitmap_glyph *flat = NULL;
    for (const char *letter = "HEAxn10"; *letter && !flat; letter++)
        flat = rfx_bitmap_font_find_glyph(font, (uint32_t)*letter);
    font->ascent = flat ? flat->top + flat->height : font->em;
    RFX_EACH (glyph, font->glyphs.items, font->glyphs.count)
        glyph->top -= font->ascent;
}

static bool cut_sheet(rfx_bitmap_font *font, grid_sheet *sheet, rfx_error *error)
{
    if (!measure_cells(sheet, error) || !list_chars(sheet, error))
        return false;
    if (sheet->picture.opaque)
        rfx_font_sheet_clear_background(&sheet->picture, find_background(sheet));
    if (!cells_fit(sheet))
        return fail_to_divide(sheet, error);
    font->em = font->line_height = sheet->cell_height;
    if (!add_glyphs(font, sheet, error) || !rfx_bitmap_font_finish(font, sheet->cell_width, error))
        return false;
    set_baseline(font);
    return true;
}

bool rfx_bitmap_font_init_grid(rfx_bitmap_font *font, const rfx_font_grid *grid,
                               const rfx_monitor *monitor, rfx_error *error)
{
    grid_sheet sheet = {.grid = grid};
    const bool made =
        rfx_font_sheet_read(&sheet.picture, grid->path, RFX_AS_SHOWN, monitor, error) &&
        (cut_sheet(font, &sheet, error) || rfx_error_prefix(error, grid->path));
    rfx_picture_free(&sheet.picture);
    free(sheet.chars.items);
    return made;
}
