#include "image/picture.h"

#include "base/error.h"
#include "base/huge_pages.h"

#include <stdlib.h>
#include <string.h>

enum { CACHE_LINE = 64 };

uint32_t *rfx_pixels_alloc(size_t count, rfx_error *error)
{
    const size_t size = (count + RFX_ROW_PADDING) * sizeof(uint32_t);
    void *words = NULL;
    if (posix_memalign(&words, size >= RFX_HUGE_PAGE ? RFX_HUGE_PAGE : CACHE_LINE, size) != 0) {
        rfx_error_set(error, "out of memory");
        return NULL;
    }
    rfx_advise_huge_pages(words, size);
    memset((uint32_t *)words + count, 0, RFX_ROW_PADDING * sizeof(uint32_t));
    return words;
}

void *rfx_words_alloc_zeroed(size_t count, rfx_error *error)
{
    uint32_t *words = rfx_pixels_alloc(count, error);
    return words ? memset(words, 0, count * sizeof *words) : NULL;
}

bool rfx_picture_alloc(rfx_picture *picture, int width, int height, rfx_error *error)
{
    *picture = (rfx_picture){.width = width, .height = height};
    picture->pixels = rfx_pixels_alloc(rfx_picture_area(picture), error);
    return picture->pixels != NULL;
}

void rfx_picture_free(rfx_picture *picture)
{
    free(picture->pixels);
    picture->pixels = NULL;
}

static bool is_blank(const rfx_picture *picture, int y)
{
    const rfx_pixel *row = rfx_picture_row(picture, y);
    rfx_pixel any = 0;
    for (int x = 0; x < picture->width; x++)
        any |= row[x];
    return any == RFX_TRANSPARENT;
}

void rfx_picture_find_blank_rows(rfx_picture *picture)
{
    int top = 0, bottom = picture->height;
    while (top < bottom && is_blank(picture, top))
        top++;
    while (top < bottom && is_blank(picture, bottom - 1))
        bottom--;
    picture->blank_above = top;
    picture->blank_below = picture->height - bottom;
}

/* The mean difference, in levels, between two columns or two rows. */
static double contrast(const rfx_picture *picture, rfx_axis axis, int first, int second)
{
    const int length = axis == RFX_ACROSS ? picture->height : picture->width;
    const ptrdiff_t along = axis == RFX_ACROSS ? picture->width : 1;
    const ptrdiff_t between = axis == RFX_ACROSS ? 1 : picture->width;
    int sum = 0;
    for (int i = 0; i < length; i++)
        for (int c = 0; c < 4; c++)
            sum += abs(rfx_channel(picture->pixels[i * along + first * between], c) -
                       rfx_channel(picture->pixels[i * along + second * between], c));
    return sum / (3.0 * length);
}

bool rfx_picture_has_seam(const rfx_picture *picture, rfx_axis axis)
{
    enum { LINES_COMPARED = 32, VISIBLE_LEVELS = 4 };
    const int last = (axis == RFX_ACROSS ? picture->width : picture->height) - 1;
    /* A seam is a larger step than any between neighbouring lines near the edges. */
    double usual = 0;
    for (int i = 0; i < RFX_MIN(LINES_COMPARED, last); i++) {
        const double near_start = contrast(picture, axis, i, i + 1);
        const double near_end = contrast(picture, axis, last - i, last - i - 1);
        usual = RFX_MAX(usual, RFX_MAX(near_start, near_end));
    }
    return contrast(picture, axis, last, 0) > 1.5 * usual + VISIBLE_LEVELS;
}
