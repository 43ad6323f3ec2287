/* The regions of a frame that a comparison ignores. */
#ifndef RFX_DIFF_REGIONS_H
#define RFX_DIFF_REGIONS_H

#include "graph/node.h"

/* All zero is empty. */
typedef struct rfx_regions {
    rfx_size frame;
    RFX_LIST(rfx_rect) rects; /* inside the frame, and they may overlap */
} rfx_regions;

/* Rounds each box outward to whole pixels. Fails if one lies outside the frame, or if together
 * they leave nothing of it. It does nothing while the frame keeps its size. */
bool rfx_regions_resolve(rfx_regions *regions, const rfx_box_list *boxes, rfx_size frame,
                         rfx_error *error);
void rfx_regions_free(rfx_regions *regions);

/* Of a plane. A sample is ignored if any of its pixels is. */
typedef struct rfx_subsampling {
    bool half_width, half_height;
} rfx_subsampling;

/* Sets a byte for each sample of a plane's row: 1 if a region covers it in any of `rows` rows from
 * `top`, and else 0. Gives how many are 1. */
int rfx_regions_mark(const rfx_regions *regions, rfx_subsampling plane, int top, int rows,
                     uint8_t *marks);

#endif
