/* One thread's tile, and the stages that draw it.
 *
 * Triangles first settle which samples they cover, touching nothing but depths. What is still
 * visible at the end is shaded, once for each triangle in a pixel. A block is a few pixels, one for
 * each SIMD lane; see block_simd.h. */
#ifndef RFX_SCENE_RASTER_TILE_H
#define RFX_SCENE_RASTER_TILE_H

#include "scene/raster/frame.h"

enum { RFX_MAX_TILE_BLOCKS = RFX_TILE_AREA / 4 };

/* What a shaded sample holds: premultiplied light, and Shaded's `occludable`. */
enum {
    RFX_CHANNEL_R,
    RFX_CHANNEL_G,
    RFX_CHANNEL_B,
    RFX_CHANNEL_OCCLUDABLE,
    RFX_CHANNEL_A,
    RFX_CHANNELS
};

/* A bit for each lane, and 16 bits for each sample. */
typedef uint64_t rfx_sample_bits;

/* start + x * dx + y * dy, for pixels from the corner of a triangle's bounds in the tile. */
typedef struct rfx_screen_plane {
    float start, dx, dy;
} rfx_screen_plane;

/* A triangle, set up for one tile. Each line is stored as one vector. */
typedef struct rfx_surface {
    // clang-format off
    rfx_screen_plane second; uint32_t id;   /* the screen-space weight of its second corner */
    rfx_screen_plane third; uint32_t draw;
    rfx_screen_plane nearness; uint8_t left, top, back_facing, may_dissolve;
    uint32_t corners[3]; uint32_t batch;    /* clockwise on the screen */
    // clang-format on
} rfx_surface;

/* The samples that one surface has won in one block. */
typedef struct rfx_fragment_block {
    rfx_sample_bits samples;
    uint32_t surface;
    uint32_t block;
    uint32_t link; /* the one before it in its block, and later the next in its group */
    uint32_t glow; /* where its samples' glows start in the tile's list, or RFX_NO_INDEX */
} rfx_fragment_block;

/* Fragment blocks that are shaded alike. */
typedef struct rfx_shading_group {
    const rfx_draw_call *draw;
    uint32_t first;
} rfx_shading_group;

/* Drawn after the tile's opaque triangles, from far to near. */
typedef struct rfx_translucent_triangle {
    float depth;
    uint32_t batch;
    rfx_bin_entry triangle;
} rfx_translucent_triangle;

typedef struct rfx_tile {
    _Alignas(64) float nearness[RFX_TILE_AREA * RFX_MAX_SAMPLES];
    float channels[RFX_TILE_AREA * RFX_MAX_SAMPLES * RFX_CHANNELS];
    rfx_sample_bits covered[RFX_MAX_TILE_BLOCKS];
    uint32_t newest[RFX_MAX_TILE_BLOCKS]; /* each block's last fragment block */
    /* Until some pixel's samples differ, a block keeps its channels only in the first. */
    bool is_split[RFX_MAX_TILE_BLOCKS];
    int x, y, width, height; /* cropped to the frame */
    bool holds_pixels;       /* the first channel has finished pixels, since nothing follows */
    RFX_LIST(rfx_surface) surfaces;
    RFX_LIST(rfx_fragment_block) blocks;
    RFX_LIST(float) glows;
    RFX_LIST(rfx_shading_group) groups;
    RFX_LIST(rfx_translucent_triangle) translucent;
} rfx_tile;

/* It is built for each instruction set, and returns false if memory runs out. */
typedef bool rfx_tile_draw_stage(const rfx_raster_frame *frame, int index, rfx_tile *tile);

rfx_tile_draw_stage rfx_tile_draw_c, rfx_tile_draw_neon, rfx_tile_draw_avx2, rfx_tile_draw_avx512;

#endif
