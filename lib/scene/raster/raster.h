/* The rasterizer. Clusters are culled and sorted, their triangles are binned into tiles, and each
 * tile is drawn in cache. The pixels do not depend on the thread count or the instruction set. */
#ifndef RFX_SCENE_RASTER_RASTER_H
#define RFX_SCENE_RASTER_RASTER_H

#include "scene/pose.h"
#include "scene/shading/uniforms.h"

/* The clipping planes, in a shot's unit. */
#define RFX_NEAR 0.3f
#define RFX_FAR 1000.0f

/* The axes have length 1. */
typedef struct rfx_view {
    rfx_vec eye, right, up, forward;
    double zoom; /* 1 / tan(fov / 2) */
} rfx_view;

/* One frame's worth of scene. */
typedef struct rfx_shot {
    const rfx_shape *shapes;
    size_t shape_count;
    rfx_view view;
    double unit; /* the world's length that the mirage and the clipping planes count in */
    Mirage mirage;
    bool lit, has_sky;
    Look look;
} rfx_shot;

typedef struct rfx_rasterizer rfx_rasterizer;

rfx_rasterizer *rfx_rasterizer_create(rfx_cpu cpu, int threads, rfx_error *error);
void rfx_rasterizer_free(rfx_rasterizer *rasterizer);

/* Fills `picture`. Its size is the same at every call. */
bool rfx_rasterize(rfx_rasterizer *rasterizer, const rfx_shot *shot, const rfx_picture *picture,
                   rfx_error *error);

/* About the most that a rasterizer holds while it draws this mesh. */
size_t rfx_raster_bytes(const rfx_mesh *mesh);

#endif
