#include "info/grid.h"

#include "base/error.h"

#include <stdlib.h>

enum { SMALLEST_CELL = 8, FEWEST_CELLS = 3 };

/* Sprites may touch across a gutter, in up to one pixel for so many that an average line joins. */
enum { GUTTER_CONTRAST = 8 };

/* A column or a row. */
typedef struct line {
    int inked;  /* pixels that are drawn */
    int joined; /* those whose neighbour in the line before is too */
} line;

typedef struct profile {
    line *lines;
    int length;
} profile;

/* Only the last cells may be empty, and under half of them. */
static bool divides_into(profile all, int cells)
{
    const int side = all.length / cells;
    int used = 0;
    int64_t joined = 0, most_cut = 0;
    for (int cell = 0; cell < cells; cell++) {
        const line *own = all.lines + (ptrdiff_t)cell * side;
        bool is_inked = false;
        RFX_EACH (each, own, side) {
            is_inked |= each->inked > 0;
            joined += each->joined;
        }
        most_cut = RFX_MAX(most_cut, own->joined);
        if (is_inked && used++ < cell)
            return false;
    }
    return 2 * used > cells && most_cut * GUTTER_CONTRAST * all.length <= joined;
}

static int count_cells(profile lines)
{
    for (int cells = lines.length / SMALLEST_CELL; cells > 1; cells--)
        if (lines.length % cells == 0 && divides_into(lines, cells))
            return cells;
    return 1;
}

bool rfx_picture_find_grid(const rfx_picture *picture, int *columns, int *rows, rfx_error *error)
{
    enum { MOST_ELONGATION = 3 };
    const int width = picture->width, height = picture->height;
    line *lines = rfx_alloc((size_t)width + (size_t)height, sizeof *lines, error);
    if (!lines)
        return false;
    const profile across = {lines, width}, down = {lines + width, height};
    for (int y = 0; y < height; y++) {
        const rfx_pixel *row = rfx_picture_row(picture, y);
        for (int x = 0; x < width; x++) {
            if (!row[x])
                continue;
            across.lines[x].inked++;
            across.lines[x].joined += x > 0 && row[x - 1];
            down.lines[y].inked++;
            down.lines[y].joined += y > 0 && row[x - width];
        }
    }
    const int wide = count_cells(across), tall = count_cells(down);
    free(lines);
    /* Scattered scenery also leaves gaps, but gives few cells, or long thin ones. */
    const int longer = RFX_MAX(width / wide, height / tall),
              shorter = RFX_MIN(width / wide, height / tall);
    if (wide * tall >= (longer == shorter ? 2 : FEWEST_CELLS) &&
        longer <= MOST_ELONGATION * shorter) {
        *columns = wide;
        *rows = tall;
    }
    return true;
}
