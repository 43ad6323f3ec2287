/* The rasterizer. Clusters are culled and sorted, their triangles are binned into tiles, and each
 * tile is drawn in cache. The pixels do not depend on the thread count or the instruction set. */
#ifndef RFX_SCENE_RASTER_RASTER_H
#define RFX_SCENE_RASTER_RASTER_H

#include "base/thread_pool.h"
#include "scene/model/shape.h"
#include "scene/raster/view.h"
#include "scene/shading/plane.h"

/* The clipping planes' usual depths, in the pass's unit. */
#define RFX_NEAR_PLANE 0.3f
#define RFX_FAR_PLANE 1000.0f

/* Those of a shadow pass, whose unit is half the map's width. */
#define RFX_SHADOW_NEAR (-500.0f)
#define RFX_SHADOW_FAR 1.5f

typedef enum rfx_pass_kind {
    RFX_PASS_PLAIN,  /* unlit colours, into a picture */
    RFX_PASS_LIT,    /* lit colours, into RFX_LIGHT_PLANES planes or a mirror image */
    RFX_PASS_SHADOW, /* nearness, into a shadow map */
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
    double noise_scale; /* a shadow pass's unit, over that of the pass that shows the shadows */
    bool some_ignore_mirage;
    rfx_ambient_loop ambient;
    const rfx_material *materials; /* as the varying ones are now */
    const float *reveals;          /* by cue */
    bool is_mirrored;              /* it sees only what lies over `water_level`, from under that */
    double water_level;
    bool has_sky;
    bool multisampled; /* a lit pass takes RFX_MAX_SAMPLES coverage samples in each pixel */
    int shadow_map;    /* which one a shadow pass draws */
    bool is_overlay; /* a shadow pass draws the shapes that move, over the last pass that did not */
    Look look;
    const rfx_plane *shadows; /* all the maps */
    const rfx_plane *mirror;  /* the image that look.water describes */
} rfx_render_pass;

Lens rfx_render_pass_lens(const rfx_render_pass *pass, int width, int height);

enum { RFX_SHADOW_MAPS = 3, RFX_MAX_SHADOW_PASSES = 2 * RFX_SHADOW_MAPS };

/* One frame's passes, in the order that they are drawn. */
typedef struct rfx_frame_passes {
    rfx_render_pass shadows[RFX_MAX_SHADOW_PASSES];
    int shadow_count;
    bool has_mirror;
    rfx_render_pass mirror, camera;
} rfx_frame_passes;

/* An orthographic view from the sun, in which `unit` is half the map's width; 0 if it is unused.
 * It moves only in large steps, so that what stands still need seldom be drawn again. */
typedef struct rfx_shadow_view {
    rfx_raster_view view;
    double unit;
} rfx_shadow_view;

/* Whether a shadow pass must be drawn, on a map whose still shapes were drawn from `*drawn`. It
 * sets that to the pass's view. */
bool rfx_shadow_pass_is_needed(const rfx_render_pass *pass, rfx_shadow_view *drawn);

typedef struct rfx_shadow_tile {
    bool has_depths, is_overlaid, is_saved;
    float *saved; /* its depths from before an overlay, for free() */
} rfx_shadow_tile;

/* Remembers what each tile holds, so that only those that change are written. */
typedef struct rfx_shadow_map {
    rfx_plane plane; /* all zero at first; a whole number of tiles */
    rfx_shadow_tile *tiles;
    int tile_count;
} rfx_shadow_map;

bool rfx_shadow_map_init(rfx_shadow_map *map, rfx_plane plane, rfx_error *error);
void rfx_shadow_map_free(rfx_shadow_map *map);

/* Set the field that the pass's kind needs. The size must not change between draws, and nothing
 * else may write to a picture. */
typedef struct rfx_render_target {
    const rfx_picture *picture;
    const rfx_plane *planes;
    const rfx_plane *mirror; /* its rows have four floats for each pixel of its width */
    const rfx_shadow_map *shadow_map;
} rfx_render_target;

typedef struct rfx_rasterizer rfx_rasterizer;

rfx_rasterizer *rfx_rasterizer_create(rfx_cpu cpu, rfx_threads threads, rfx_error *error);
void rfx_rasterizer_free(rfx_rasterizer *rasterizer);

bool rfx_rasterizer_draw(rfx_rasterizer *rasterizer, const rfx_render_pass *pass,
                         rfx_render_target target, rfx_error *error);

/* Estimates the memory that a rasterizer needs to draw this mesh. */
size_t rfx_rasterizer_bytes(const rfx_mesh *mesh);

#endif
