/* Putting one triangle into the bins of the tiles that it may touch. */
#ifndef RFX_SCENE_RASTER_BIN_H
#define RFX_SCENE_RASTER_BIN_H

#include "scene/raster/frame.h"

/* Tiles, both ends included. */
typedef struct rfx_tile_range {
    int left, right, top, bottom;
} rfx_tile_range;

static inline bool rfx_bin_triangle(const rfx_frame *frame, rfx_part *part, rfx_binned triangle,
                                    rfx_tile_range range)
{
    for (int row = range.top; row <= range.bottom; row++)
        for (int column = range.left; column <= range.right; column++)
            if (!RFX_APPEND(part->bins[row * frame->tile_columns + column], triangle))
                return false;
    return true;
}

/* The planes that a vertex can lie outside. The frame's sides cull triangles, but do not cut them.
 */
enum {
    RFX_PAST_NEAR = 1 << 0,
    RFX_PAST_FAR = 1 << 1,
    RFX_PAST_GUARD = 1 << 2,
    RFX_NEEDS_CLIPPING = RFX_PAST_NEAR | RFX_PAST_FAR | RFX_PAST_GUARD,
    RFX_PAST_LEFT = 1 << 3,
    RFX_PAST_RIGHT = 1 << 4,
    RFX_PAST_TOP = 1 << 5,
    RFX_PAST_BOTTOM = 1 << 6,
};

/* Cuts a triangle down to what lies between the near and far planes and inside the guard band, and
 * bins the pieces. Each of `clip` is a corner's x, y and w, and w over its altered depth. */
bool rfx_clip_and_bin(const rfx_frame *frame, rfx_part *part, rfx_binned triangle,
                      const rfx_quad clip[3]);

#endif
