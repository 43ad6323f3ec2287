/* The rasterizer. Clusters are culled and sorted, their triangles are binned into tiles, and each
 * tile is drawn in cache. The pixels do not depend on the thread count or the instruction set. */
#ifndef RFX_SCENE_RASTER_RASTER_H
#define RFX_SCENE_RASTER_RASTER_H

#include "base/thread_pool.h"
#include "scene/model/shape.h"
#include "scene/shading/plane.h"

/* The clipping planes' usual depths, in the pass's unit. */
#define RFX_NEAR_PLANE 0.3f
#define RFX_FAR_PLANE 1000.0f

/* The axes have length 1. */
typedef struct rfx_raster_view {
    rfx_vec3 eye, right, up, forward;
    double zoom; /* 1 / tan(fov / 2) */
    /* Above 0 the view is orthographic: everything has the size that it would at this distance. */
    double ortho_distance;
} rfx_raster_view;

static inline Lens rfx_raster_view_lens(const rfx_raster_view *view, int width, int height)
{
    return (Lens){rfx_vec3_to_float3(view->right),   rfx_vec3_to_float3(view->up),
                  rfx_vec3_to_float3(view->forward), (float)(width - 1) / 2,
                  (float)(height - 1) / 2,           2 / ((float)height * (float)view->zoom)};
}

typedef enum rfx_pass_kind {
    RFX_PASS_PLAIN,  /* unlit colours, into a picture */
    RFX_PASS_LIT,    /* lit colours, into RFX_LIGHT_PLANES planes */
    RFX_PASS_SHADOW, /* 1 / depth, into one plane */
} rfx_pass_kind;

/* Everything that one pass draws, and how. */
typedef struct rfx_render_pass {
    rfx_pass_kind kind;
    const rfx_shape *shapes;
    const rfx_instances *instanced;
    size_t shape_count, instanced_count;
    rfx_raster_view view;
    float near, far; /* the clipping planes' depths */
    double unit; /* the world length that the mirage, the look and the clipping planes count as 1 */
    rfx_vec3 origin; /* the world position that they count as zero */
    Mirage mirage;
    bool has_sky;
    Look look;
    const rfx_plane *shadows;
} rfx_render_pass;

/* Set the field that the pass's kind needs. The size must not change between draws. */
typedef struct rfx_render_target {
    const rfx_picture *picture;
    const rfx_plane *planes;
} rfx_render_target;

typedef struct rfx_rasterizer rfx_rasterizer;

rfx_rasterizer *rfx_rasterizer_create(rfx_cpu cpu, rfx_threads threads, rfx_error *error);
void rfx_rasterizer_free(rfx_rasterizer *rasterizer);

bool rfx_rasterizer_draw(rfx_rasterizer *rasterizer, const rfx_render_pass *pass,
                         rfx_render_target target, rfx_error *error);

/* Estimates the memory that a rasterizer needs to draw this mesh. */
size_t rfx_rasterizer_bytes(const rfx_mesh *mesh);

#endif
