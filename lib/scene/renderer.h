/* Draws one scene's frames, for one thread and its helpers. */
#ifndef RFX_SCENE_RENDERER_H
#define RFX_SCENE_RENDERER_H

#include "scene/gpu/gpu.h"
#include "scene/postprocess/postprocess.h"
#include "scene/scene.h"

/* Where a scene is in each of its motions. All but `seconds` are laps, from 0 up to 1. */
typedef struct rfx_scene_time {
    double seconds, mirage, orbit, clip;
} rfx_scene_time;

/* The mirage's motion repeats when its T has grown by this. */
#define RFX_MIRAGE_PERIOD (4 * M_PI)

typedef struct rfx_scene_renderer {
    const rfx_scene *scene;
    rfx_picture picture; /* the frame that was last drawn */
    rfx_posed_world posed;
    int shadow_side;            /* 0 for no shadows */
    rfx_gpu_target *gpu_target; /* on a GPU; otherwise the next three draw */
    rfx_rasterizer *rasterizer, *shadow_rasterizer;
    rfx_plane shadows;
    rfx_postprocess postprocess;
    rfx_material picture_material; /* in place of a picture scene's own, if it has a texture */
    rfx_arena plane_memory, texture_memory;
} rfx_scene_renderer;

/* For frames shaped like `shape`. `renderer` is all zero, and `gpu` may be NULL. After a failure
 * too, free it. */
bool rfx_scene_renderer_init(rfx_scene_renderer *renderer, const rfx_scene *scene,
                             const rfx_picture *shape, rfx_gpu *gpu, rfx_cpu cpu,
                             rfx_threads threads, rfx_error *error);
void rfx_scene_renderer_free(rfx_scene_renderer *renderer);

/* Makes a scene of a picture show another, of the same size. */
bool rfx_scene_renderer_set_picture(rfx_scene_renderer *renderer, const rfx_picture *picture,
                                    rfx_error *error);

bool rfx_scene_renderer_draw(rfx_scene_renderer *renderer, rfx_scene_time time, rfx_error *error);

/* About the most that a scene_renderer holds. */
size_t rfx_scene_renderer_bytes(const rfx_scene *scene, const rfx_picture *shape, bool on_gpu);

#endif
