/* A block has one pixel for each SIMD lane. A tile's planes are stored block by block. */
#ifndef RFX_SCENE_RASTER_BLOCK_SIMD_H
#define RFX_SCENE_RASTER_BLOCK_SIMD_H

#include "scene/raster/frame.h"
#include "scene/shading/prelude.h"

enum { BLOCK_WIDTH = 4, BLOCK_HEIGHT = LANES / BLOCK_WIDTH };

/* The offset in a plane of the block whose top left pixel is (x, y). */
INLINE int block_at(int x, int y)
{
    return y * RFX_TILE_WIDTH + x * BLOCK_HEIGHT;
}

INLINE vint lane_x(void)
{
    return v_lane_numbers() & (BLOCK_WIDTH - 1);
}

INLINE vint lane_y(void)
{
    return (vint)((vword)v_lane_numbers() / BLOCK_WIDTH);
}

INLINE real load_plane(const float *plane_start, int offset)
{
    return (real)v_load(plane_start + offset);
}

INLINE Vec load_planes(float planes[3][RFX_TILE_AREA], int offset)
{
    return vec(load_plane(planes[0], offset), load_plane(planes[1], offset),
               load_plane(planes[2], offset));
}

INLINE void update_plane(void *plane_start, int offset, mask where, real value)
{
    float *block = (float *)plane_start + offset;
    v_store(block, (vword)choose(where, value, (real)v_load(block)));
}

INLINE void update_planes(float planes[3][RFX_TILE_AREA], int offset, mask where, Vec value)
{
    update_plane(planes[0], offset, where, value.x);
    update_plane(planes[1], offset, where, value.y);
    update_plane(planes[2], offset, where, value.z);
}

INLINE mask is_nearer(const rfx_tile *tile, int offset, real inverse_depth, vint id)
{
    const real nearest = load_plane(tile->inverse_depth, offset);
    return (inverse_depth > nearest) |
           ((inverse_depth == nearest) & (id < (vint)v_load(tile->id + offset)));
}

#endif
