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
