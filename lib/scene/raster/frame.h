/* The data that the rasterizer's stages share while they draw one frame. */
#ifndef RFX_SCENE_RASTER_FRAME_H
#define RFX_SCENE_RASTER_FRAME_H

#include "base/list.h"
#include "scene/raster/raster.h"

enum {
    RFX_TILE_WIDTH = 64,
    RFX_TILE_HEIGHT = 32,
    RFX_TILE_AREA = RFX_TILE_WIDTH * RFX_TILE_HEIGHT,
    RFX_SUBPIXEL_BITS = 8,
    RFX_SUBPIXELS = 1 << RFX_SUBPIXEL_BITS,
    /* Pixels from the frame's centre. Triangles are clipped here, which keeps edge functions
     * within 32 bits across a tile. */
    RFX_GUARD_BAND = 16000,
};

/* A shape, prepared for one pass. Lengths are in the pass's unit. */
typedef struct rfx_draw_call {
    const rfx_mesh *mesh;
    const rfx_clusters *clusters;
    const rfx_material *material;
    const rfx_vec4 *positions, *normals;
    rfx_vec4 gradient_origin;            /* in world coordinates */
    float to_world[3][4], to_clip[3][4]; /* the clip rows are x, y and w */
    float normal_matrix[3][4];
    uint32_t first_id;
    bool mirrored, two_sided, depth_only, has_color, lit;
    bool uses_normal;   /* it is lit or has gradients */
    bool needs_normals; /* also set for textures, since v is stored with the normals */
} rfx_draw_call;

typedef struct rfx_raster_vertex {
    int32_t x, y; /* in subpixels, from the top left */
    float inverse_w, inverse_depth;
    rfx_vec4 point;  /* the position in the world; w is the texture's u */
    rfx_vec4 color;  /* only if the draw has_color */
    rfx_vec4 normal; /* w is the texture's v; only if the draw needs_normals */
} rfx_raster_vertex;

/* A triangle in a tile's bin. Front faces are anticlockwise on the screen. */
typedef struct rfx_bin_entry {
    uint32_t corners[3];
    uint32_t id; /* at equal depths, the lower id wins */
    uint32_t draw;
} rfx_bin_entry;

typedef RFX_LIST(rfx_bin_entry) rfx_bin;

/* The vertices and bins that one thread makes from a range of clusters. */
typedef struct rfx_geometry_batch {
    RFX_LIST(rfx_raster_vertex) vertices;
    rfx_bin *bins; /* by tile */
} rfx_geometry_batch;

typedef struct rfx_raster_frame {
    const rfx_render_pass *pass;
    rfx_render_target target;
    int width, height;
    Lens lens;
    int tile_columns, tile_count;
    float guard_x, guard_y; /* the guard band, in clip space */
    const rfx_draw_call *draws;
    rfx_geometry_batch *batches; /* near to far */
    int batch_count;
} rfx_raster_frame;

/* Drawn after the tile's opaque triangles, from far to near. */
typedef struct rfx_translucent_triangle {
    float depth;
    const rfx_bin_entry *triangle;
    const rfx_geometry_batch *batch;
} rfx_translucent_triangle;

/* One thread's G-buffer. Each plane is stored in blocks; see block_simd.h. */
typedef struct rfx_tile {
    _Alignas(64) float inverse_depth[RFX_TILE_AREA];
    int32_t id[RFX_TILE_AREA];
    float color[3][RFX_TILE_AREA], alpha[RFX_TILE_AREA], glow[RFX_TILE_AREA];
    float normal[3][RFX_TILE_AREA], point[3][RFX_TILE_AREA], lit[RFX_TILE_AREA];
    RFX_LIST(rfx_translucent_triangle) translucent;
} rfx_tile;

/* The stages that are built for each instruction set. Each returns false if memory runs out. */
typedef bool rfx_cluster_bin_stage(const rfx_raster_frame *frame, uint32_t draw,
                                   const rfx_cluster *cluster, rfx_geometry_batch *batch);
typedef bool rfx_tile_draw_stage(const rfx_raster_frame *frame, int index, rfx_tile *tile);

rfx_cluster_bin_stage rfx_cluster_bin_c, rfx_cluster_bin_neon, rfx_cluster_bin_avx2,
    rfx_cluster_bin_avx512;
rfx_tile_draw_stage rfx_tile_draw_c, rfx_tile_draw_neon, rfx_tile_draw_avx2, rfx_tile_draw_avx512;

/* The first pixel whose centre is at or after `low` subpixels, and the last up to `high`. */
#define RFX_FIRST_PIXEL(low) (((low) + RFX_SUBPIXELS / 2 - 1) >> RFX_SUBPIXEL_BITS)
#define RFX_LAST_PIXEL(high) (((high)-RFX_SUBPIXELS / 2) >> RFX_SUBPIXEL_BITS)

#endif
