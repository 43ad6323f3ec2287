#include "diff/regions.h"

#include "base/error.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* In pixels. A percentage that should be whole may miss by this much. */
#define ROUNDING 1e-6

static rfx_rect rect_of(const rfx_lengths_option *box, rfx_size frame)
{
    const double left = rfx_length_resolve(box->x, frame.width),
                 top = rfx_length_resolve(box->y, frame.height),
                 right = left + rfx_length_resolve(box->width, frame.width),
                 bottom = top + rfx_length_resolve(box->height, frame.height);
    return (rfx_rect){(int)floor(left + ROUNDING), (int)floor(top + ROUNDING),
                      (int)ceil(right - ROUNDING), (int)ceil(bottom - ROUNDING)};
}

static bool refuse_whole_frame(const rfx_regions *regions, rfx_error *error)
{
    const rfx_size frame = regions->frame;
    uint8_t *marks = rfx_alloc((size_t)frame.width, 1, error);
    if (!marks)
        return false;
    int y = 0;
    while (y < frame.height &&
           rfx_regions_mark(regions, (rfx_subsampling){0}, y, 1, marks) == frame.width)
        y++;
    free(marks);
    return y < frame.height ||
           rfx_fail(error, "--ignore covers the whole %dx%d frame, so nothing would be compared",
                    frame.width, frame.height);
}

bool rfx_regions_resolve(rfx_regions *regions, const rfx_box_list *boxes, rfx_size frame,
                         rfx_error *error)
{
    if (!boxes->count ||
        (regions->frame.width == frame.width && regions->frame.height == frame.height))
        return true;
    regions->frame = frame;
    regions->rects.count = 0;
    RFX_EACH (box, boxes->items, boxes->count) {
        const rfx_rect given = rect_of(box, frame),
                       inside = rfx_rect_intersect(given, rfx_rect_of_canvas(frame));
        if (rfx_rect_is_empty(inside))
            return rfx_fail(error,
                            "--ignore: %dx%d at %d,%d holds no pixel of the %dx%d frame; give x, "
                            "y, width and height",
                            given.right - given.left, given.bottom - given.top, given.left,
                            given.top, frame.width, frame.height);
        if (!RFX_APPEND(regions->rects, inside))
            return rfx_out_of_memory(error);
    }
    return refuse_whole_frame(regions, error);
}

void rfx_regions_free(rfx_regions *regions)
{
    free(regions->rects.items);
    *regions = (rfx_regions){0};
}

int rfx_regions_mark(const rfx_regions *regions, rfx_subsampling plane, int top, int rows,
                     uint8_t *marks)
{
    const int across = plane.half_width, down = plane.half_height;
    const int width = (regions->frame.width + across) >> across;
    memset(marks, 0, (size_t)width);
    RFX_EACH (rect, regions->rects.items, regions->rects.count) {
        const int left = rect->left >> across, right = (rect->right + across) >> across;
        if (rect->top >> down < top + rows && (rect->bottom + down) >> down > top)
            memset(marks + left, 1, (size_t)(right - left));
    }
    int count = 0;
    for (int x = 0; x < width; x++)
        count += marks[x];
    return count;
}
