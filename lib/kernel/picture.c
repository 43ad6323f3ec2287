#include "kernel/picture.h"

#include "base/error.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { CACHE_LINE = 64, HUGE_PAGE = 2 << 20 };

uint32_t *rfx_alloc_words(size_t count, rfx_error *error)
{
    const size_t size = (count + RFX_ROW_SLACK) * sizeof(uint32_t);
    const bool huge = size >= HUGE_PAGE;
    void *words = NULL;
    if (posix_memalign(&words, huge ? HUGE_PAGE : CACHE_LINE, size) != 0) {
        rfx_set_error(error, "out of memory");
        return NULL;
    }
#ifdef MADV_HUGEPAGE
    /* Faulting a frame in by small pages takes longer than drawing it several times. */
    if (huge)
        madvise(words, size, MADV_HUGEPAGE);
#endif
    memset((uint32_t *)words + count, 0, RFX_ROW_SLACK * sizeof(uint32_t));
    return words;
}

bool rfx_picture_alloc(rfx_picture *picture, int width, int height, rfx_error *error)
{
    *picture = (rfx_picture){.width = width, .height = height};
    picture->pixels = rfx_alloc_words(rfx_picture_area(picture), error);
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

void rfx_find_blank_rows(rfx_picture *picture)
{
    int top = 0, bottom = picture->height;
    while (top < bottom && is_blank(picture, top))
        top++;
    while (top < bottom && is_blank(picture, bottom - 1))
        bottom--;
    picture->blank_above = top;
    picture->blank_below = picture->height - bottom;
}
