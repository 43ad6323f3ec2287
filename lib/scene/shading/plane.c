#include "scene/shading/plane.h"

#include "base/common.h"

#include <string.h>

/* Rows start on a cache line, and a tile of the rasterizer's fits past their end. */
enum { LINE = 16, LEFT = LINE, RIGHT = 4 * LINE };

bool rfx_planes_alloc(rfx_plane *planes, int count, int width, int height, rfx_arena *arena,
                      rfx_error *error)
{
    /* Use an odd number of cache lines, so that a column does not map to one cache set. */
    const int stride = (RFX_CEIL_DIV(LEFT + width + RIGHT, LINE) | 1) * LINE;
    for (int i = 0; i < count; i++) {
        float *memory;
        if (!RFX_NEW(arena, memory, (size_t)stride * (size_t)(height + 2 * RFX_PLANE_MARGIN) + LINE,
                     error))
            return false;
        memory += LINE - (uintptr_t)memory / sizeof *memory % LINE;
        planes[i] = (rfx_plane){memory + RFX_PLANE_MARGIN * stride + LEFT, width, height, stride};
    }
    return true;
}

bool rfx_planes_alloc_padded(rfx_plane *planes, int count, int width, int height, int margin,
                             rfx_arena *arena, rfx_error *error)
{
    if (!rfx_planes_alloc(planes, count, width + 2 * margin, height + 2 * margin, arena, error))
        return false;
    RFX_EACH (plane, planes, count)
        *plane = (rfx_plane){rfx_plane_row(plane, margin) + margin, width, height, plane->stride};
    return true;
}

void rfx_plane_extend(const rfx_plane *plane, int margin)
{
    for (int y = 0; y < plane->height; y++) {
        float *row = rfx_plane_row(plane, y);
        for (int i = 1; i <= margin; i++) {
            row[-i] = row[0];
            row[plane->width - 1 + i] = row[plane->width - 1];
        }
    }
    const size_t row_size = (size_t)(plane->width + 2 * margin) * sizeof(float);
    for (int i = 1; i <= margin; i++) {
        memcpy(rfx_plane_row(plane, -i) - margin, rfx_plane_row(plane, 0) - margin, row_size);
        memcpy(rfx_plane_row(plane, plane->height - 1 + i) - margin,
               rfx_plane_row(plane, plane->height - 1) - margin, row_size);
    }
}
