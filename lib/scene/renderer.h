/* Draws a scene's frames. Only one thread at a time may call a renderer. */
#ifndef RFX_SCENE_RENDERER_H
#define RFX_SCENE_RENDERER_H

#include "scene/gpu/gpu.h"
#include "scene/postprocess/postprocess.h"
#include "scene/scene.h"

typedef struct rfx_scene_renderer {
    const rfx_scene *scene;
    rfx_picture picture; /* the frame that was last drawn */
    rfx_posed_world posed;
    int shadow_side;            /* 0 for no shadows */
    rfx_size mirror_size;       /* 0 for no water */
    rfx_gpu_target *gpu_target; /* NULL on the CPU */

    /* For the CPU only. */
    rfx_rasterizer *rasterizer, *shadow_rasterizer, *mirror_rasterizer;
    rfx_plane shadows, mirror;
    rfx_shadow_map shadow_maps[RFX_SHADOW_MAPS];
    rfx_shadow_view drawn_views[RFX_SHADOW_MAPS]; /* from which the maps hold the still shapes */
    rfx_postprocess postprocess;

    rfx_material picture_material; /* replaces a picture scene's material once it has a texture */
    rfx_arena plane_memory, texture_memory;
} rfx_scene_renderer;

/* For frames of `shape`'s size and opacity. `gpu` may be NULL. Free it even after a failure. */
bool rfx_scene_renderer_init(rfx_scene_renderer *renderer, const rfx_scene *scene,
                             const rfx_picture *shape, rfx_gpu *gpu, rfx_cpu cpu,
                             rfx_threads threads, rfx_error *error);
void rfx_scene_renderer_free(rfx_scene_renderer *renderer);

/* Replaces the picture in a picture scene with another of the same size. */
bool rfx_scene_renderer_set_picture(rfx_scene_renderer *renderer, const rfx_picture *picture,
                                    rfx_error *error);

bool rfx_scene_renderer_draw(rfx_scene_renderer *renderer, rfx_scene_time time, rfx_error *error);

/* Estimates a renderer's peak memory. */
size_t rfx_scene_renderer_bytes(const rfx_scene *scene, const rfx_picture *shape, bool on_gpu);

#endif
