/* Adds a triangle to the bin of each tile that it may touch. */
#ifndef RFX_SCENE_RASTER_BIN_H
#define RFX_SCENE_RASTER_BIN_H

#include "scene/raster/frame.h"

/* In tiles, inclusive. */
typedef struct rfx_tile_range {
    int left, right, top, bottom;
} rfx_tile_range;

static inline bool rfx_triangle_bin(const rfx_raster_frame *frame, rfx_geometry_batch *batch,
                                    rfx_bin_entry triangle, rfx_tile_range range)
{
    for (int row = range.top; row <= range.bottom; row++)
        for (int column = range.left; column <= range.right; column++)
            if (!RFX_APPEND(batch->bins[row * frame->tile_columns + column], triangle))
                return false;
    return true;
}

/* Outcodes. The frame's four sides only cull triangles; the other planes also clip them. */
enum {
    RFX_OUTSIDE_NEAR = 1 << 0,
    RFX_OUTSIDE_FAR = 1 << 1,
    RFX_OUTSIDE_GUARD = 1 << 2,
    RFX_OUTSIDE_LOWEST = 1 << 7,
    RFX_NEEDS_CLIPPING =
        RFX_OUTSIDE_NEAR | RFX_OUTSIDE_FAR | RFX_OUTSIDE_GUARD | RFX_OUTSIDE_LOWEST,
    RFX_OUTSIDE_LEFT = 1 << 3,
    RFX_OUTSIDE_RIGHT = 1 << 4,
    RFX_OUTSIDE_TOP = 1 << 5,
    RFX_OUTSIDE_BOTTOM = 1 << 6,
};

typedef struct rfx_clip_position {
    float x, y, w, depth;
    float z; /* the nearness times w */
} rfx_clip_position;

/* Clips a triangle to the near and far planes, the guard band and the lowest height, and bins the
 * pieces. */
bool rfx_triangle_clip_and_bin(const rfx_raster_frame *frame, rfx_geometry_batch *batch,
                               rfx_bin_entry triangle, const rfx_clip_position clip[3]);

#endif
