/* What the rasterizer's stages hand to one another. */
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

/* A shape, prepared for this frame. Lengths are in the exposure's unit. */
typedef struct rfx_draw {
    const rfx_mesh *mesh;
    const rfx_clusters *clusters;
    const rfx_material *material;
    const rfx_quad *positions, *normals;
    rfx_quad gradient_origin;            /* in the world's own lengths */
    float to_world[3][4], to_clip[3][4]; /* the clip rows are x, y and w */
    float turn_normals[3][4];
    uint32_t first_number;
    bool mirrored, two_sided, depth_only, has_color, lit;
    bool oriented;      /* its colour depends on the way that it faces */
    bool needs_normals; /* or the texture's v, which is stored with them */
} rfx_draw;

typedef struct rfx_vertex {
    int32_t x, y; /* in subpixels, from the top left */
    float inverse_w, inverse_depth;
    rfx_quad point;  /* in the world, then the texture's u */
    rfx_quad color;  /* if the draw has_color */
    rfx_quad normal; /* then the texture's v; if the mesh has them */
} rfx_vertex;

/* Its front runs anticlockwise on the screen. */
typedef struct rfx_binned {
    uint32_t corners[3];
    uint32_t number; /* of two at one depth, the lower shows */
    uint32_t draw;
} rfx_binned;

typedef RFX_LIST(rfx_binned) rfx_bin;

/* The geometry that one thread makes from a run of clusters. */
typedef struct rfx_part {
    RFX_LIST(rfx_vertex) vertices;
    rfx_bin *bins; /* by tile */
} rfx_part;

typedef struct rfx_frame {
    const rfx_exposure *exposure;
    rfx_target target;
    int width, height;
    Lens lens;
    int tile_columns, tile_count;
    float guard_x, guard_y; /* the guard band, in clip space */
    const rfx_draw *draws;
    rfx_part *parts; /* near to far */
    int part_count;
} rfx_frame;

/* A translucent triangle that waits for the opaque ones. */
typedef struct rfx_veil {
    float depth;
    const rfx_binned *triangle;
    const rfx_part *part;
} rfx_veil;

/* One thread's tile. Each plane holds blocks of as many pixels as a vector has lanes. */
typedef struct rfx_tile {
    _Alignas(64) float inverse_depth[RFX_TILE_AREA];
    int32_t number[RFX_TILE_AREA];
    float color[3][RFX_TILE_AREA], alpha[RFX_TILE_AREA], glow[RFX_TILE_AREA];
    float normal[3][RFX_TILE_AREA], point[3][RFX_TILE_AREA], lit[RFX_TILE_AREA];
    RFX_LIST(rfx_veil) veils;
} rfx_tile;

/* The stages that are built for each instruction set. Each is false if memory runs out. */
typedef bool rfx_bin_cluster_stage(const rfx_frame *frame, uint32_t draw,
                                   const rfx_cluster *cluster, rfx_part *part);
typedef bool rfx_draw_tile_stage(const rfx_frame *frame, int index, rfx_tile *tile);

rfx_bin_cluster_stage rfx_bin_cluster_c, rfx_bin_cluster_neon, rfx_bin_cluster_avx2,
    rfx_bin_cluster_avx512;
rfx_draw_tile_stage rfx_draw_tile_c, rfx_draw_tile_neon, rfx_draw_tile_avx2, rfx_draw_tile_avx512;

/* The first and last pixel whose centre could lie from `low` to `high` subpixels. */
#define RFX_FIRST_PIXEL(low) (((low) + RFX_SUBPIXELS / 2 - 1) >> RFX_SUBPIXEL_BITS)
#define RFX_LAST_PIXEL(high) (((high)-RFX_SUBPIXELS / 2) >> RFX_SUBPIXEL_BITS)

#endif
