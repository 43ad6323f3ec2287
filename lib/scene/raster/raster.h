/* The rasterizer. Clusters are culled and sorted, their triangles are binned into tiles, and each
 * tile is drawn in cache. The pixels do not depend on the thread count or the instruction set. */
#ifndef RFX_SCENE_RASTER_RASTER_H
#define RFX_SCENE_RASTER_RASTER_H

#include "base/thread_pool.h"
#include "scene/model/shape.h"
#include "scene/shading/plane.h"

/* The clipping planes, in an exposure's unit. */
#define RFX_NEAR 0.3f
#define RFX_FAR 1000.0f

/* The axes have length 1. */
typedef struct rfx_view {
    rfx_vec eye, right, up, forward;
    double zoom; /* 1 / tan(fov / 2) */
} rfx_view;

static inline Lens rfx_lens_of(const rfx_view *view, int width, int height)
{
    return (Lens){rfx_triple_of(view->right),   rfx_triple_of(view->up),
                  rfx_triple_of(view->forward), (float)(width - 1) / 2,
                  (float)(height - 1) / 2,      2 / ((float)height * (float)view->zoom)};
}

typedef enum rfx_raster_pass {
    RFX_PLAIN_PASS,  /* surfaces' own colours, into a picture */
    RFX_LIT_PASS,    /* the look, into RFX_LIGHT_PLANES planes */
    RFX_SHADOW_PASS, /* 1 / depth, into one plane */
} rfx_raster_pass;

/* One frame's worth of scene. */
typedef struct rfx_exposure {
    rfx_raster_pass pass;
    const rfx_shape *shapes;
    const rfx_crowd *crowds;
    size_t shape_count, crowd_count;
    rfx_view view;
    double unit; /* the world's length that the mirage, the look and the clipping planes count in */
    rfx_vec origin; /* the point in the world that they count from */
    Mirage mirage;
    bool has_sky;
    Look look;
    const rfx_plane *shadows;
} rfx_exposure;

/* Whichever of the two the pass needs. Its size is the same at every call. */
typedef struct rfx_target {
    const rfx_picture *picture;
    const rfx_plane *planes;
} rfx_target;

typedef struct rfx_rasterizer rfx_rasterizer;

rfx_rasterizer *rfx_rasterizer_create(rfx_cpu cpu, rfx_threads threads, rfx_error *error);
void rfx_rasterizer_free(rfx_rasterizer *rasterizer);

bool rfx_rasterize(rfx_rasterizer *rasterizer, const rfx_exposure *exposure, rfx_target target,
                   rfx_error *error);

/* About the most that a rasterizer holds while it draws this mesh. */
size_t rfx_raster_bytes(const rfx_mesh *mesh);

#endif
