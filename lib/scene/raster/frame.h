/* The data that the rasterizer's stages share while they draw one frame. */
#ifndef RFX_SCENE_RASTER_FRAME_H
#define RFX_SCENE_RASTER_FRAME_H

#include "base/list.h"
#include "scene/raster/draw_call.h"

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

/* Marks a vertex that clipping made. The other bits of its source index the batch's blends. */
#define RFX_SOURCE_IS_BLEND 0x80000000u

/* Its other attributes are read from the mesh, if the triangle turns out to be visible. */
typedef struct rfx_raster_vertex {
    int32_t x, y; /* in subpixels, from the top left */
    float inverse_w, nearness;
    float point[3];  /* in the world */
    uint32_t source; /* its index in the mesh */
} rfx_raster_vertex;

typedef struct rfx_vertex_blend {
    uint32_t sources[3];
    float weights[3];
} rfx_vertex_blend;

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
    RFX_LIST(rfx_vertex_blend) blends;
    rfx_bin *bins; /* by tile */
} rfx_geometry_batch;

typedef struct rfx_raster_frame {
    const rfx_render_pass *pass;
    rfx_render_target target;
    int width, height;
    int samples; /* in each pixel */
    Lens lens;
    int tile_columns, tile_count;
    float guard_x, guard_y; /* the guard band, in clip space */
    const rfx_draw_call *draws;
    rfx_geometry_batch *batches; /* near to far */
    int batch_count;
    bool *is_blank; /* by tile: the target picture is still transparent there from the last draw */
    bool is_chunked, continues; /* it is drawn in chunks, and this one is not the first */
} rfx_raster_frame;

/* About the most memory that drawing these takes. */
static inline size_t rfx_clusters_raster_bytes(const rfx_clusters *clusters)
{
    return clusters->vertex_count * sizeof(rfx_raster_vertex) +
           clusters->triangle_count * sizeof(rfx_bin_entry);
}

/* It is built for each instruction set, and returns false if memory runs out. */
typedef bool rfx_cluster_bin_stage(const rfx_raster_frame *frame, uint32_t draw,
                                   const rfx_cluster *cluster, rfx_geometry_batch *batch);

rfx_cluster_bin_stage rfx_cluster_bin_c, rfx_cluster_bin_neon, rfx_cluster_bin_avx2,
    rfx_cluster_bin_avx512;

/* How far a pixel's samples are from its centre, in subpixels. */
#define RFX_SAMPLE_REACH(samples) ((samples) > 1 ? RFX_SUBPIXELS * 3 / 8 : 0)

/* The first pixel with a sample at or after `low` subpixels, and the last with one up to `high`. */
#define RFX_FIRST_PIXEL(low, samples) \
    (((low) + (RFX_SUBPIXELS / 2 - 1 - RFX_SAMPLE_REACH(samples))) >> RFX_SUBPIXEL_BITS)
#define RFX_LAST_PIXEL(high, samples) \
    (((high) + (RFX_SAMPLE_REACH(samples) - RFX_SUBPIXELS / 2)) >> RFX_SUBPIXEL_BITS)

#endif
