/* A block is as many pixels as a vector has lanes. A tile's planes are stored block by block. */
#ifndef RFX_SCENE_RASTER_BLOCK_SIMD_H
#define RFX_SCENE_RASTER_BLOCK_SIMD_H

#include "scene/raster/frame.h"
#include "scene/shading/prelude.h"

enum { BLOCK_WIDTH = 4, BLOCK_HEIGHT = LANES / BLOCK_WIDTH };

/* Where the block whose corner is (x, y) starts in a plane. */
INLINE int block_at(int x, int y)
{
    return y * RFX_TILE_WIDTH + x * BLOCK_HEIGHT;
}

INLINE vint lanes_across(void)
{
    return v_lane_numbers() & (BLOCK_WIDTH - 1);
}

INLINE vint lanes_down(void)
{
    return (vint)((vword)v_lane_numbers() / BLOCK_WIDTH);
}

INLINE real load_plane(const float *plane_start, int at)
{
    return (real)v_load(plane_start + at);
}

INLINE Vec load_planes(float planes[3][RFX_TILE_AREA], int at)
{
    return vec(load_plane(planes[0], at), load_plane(planes[1], at), load_plane(planes[2], at));
}

INLINE void update_plane(void *plane_start, int at, mask where, real value)
{
    float *block = (float *)plane_start + at;
    v_store(block, (vword)choose(where, value, (real)v_load(block)));
}

INLINE void update_planes(float planes[3][RFX_TILE_AREA], int at, mask where, Vec value)
{
    update_plane(planes[0], at, where, value.x);
    update_plane(planes[1], at, where, value.y);
    update_plane(planes[2], at, where, value.z);
}

INLINE mask is_nearer(const rfx_tile *tile, int at, real inverse_depth, vint number)
{
    const real nearest = load_plane(tile->inverse_depth, at);
    return (inverse_depth > nearest) |
           ((inverse_depth == nearest) & (number < (vint)v_load(tile->number + at)));
}

#endif
