/* Large arrays in large pages, where the system has them. They take fewer faults to fill, and far
 * fewer TLB misses when they are read out of order. */
#ifndef RFX_BASE_HUGE_PAGES_H
#define RFX_BASE_HUGE_PAGES_H

#include <stdint.h>
#include <sys/mman.h>

enum { RFX_HUGE_PAGE = 2 << 20 };

/* Applies to the huge pages that lie wholly inside the range. */
static inline void rfx_advise_huge_pages(void *memory, size_t size)
{
#ifdef MADV_HUGEPAGE
    const size_t skipped = -(uintptr_t)memory % RFX_HUGE_PAGE;
    if (size >= skipped + RFX_HUGE_PAGE)
        madvise((char *)memory + skipped, (size - skipped) / RFX_HUGE_PAGE * RFX_HUGE_PAGE,
                MADV_HUGEPAGE);
#endif
}

#endif
