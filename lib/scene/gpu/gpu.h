/* Draws scenes with OpenGL 4.5. EGL is loaded when an rfx_gpu is created. */
#ifndef RFX_SCENE_GPU_GPU_H
#define RFX_SCENE_GPU_GPU_H

#include "scene/raster/raster.h"

/* One context, on a thread of its own. Any number of threads may use it. */
typedef struct rfx_gpu rfx_gpu;

rfx_gpu *rfx_gpu_create(rfx_error *error);
void rfx_gpu_free(rfx_gpu *gpu);
const char *rfx_gpu_name(const rfx_gpu *gpu);

/* Targets with the same `scene` share meshes and textures, so their other params must match. */
typedef struct rfx_gpu_target_params {
    const void *scene;
    int width, height;
    int antialias;   /* 0 for none */
    int shadow_side; /* 0 for no shadows */
    rfx_size mirror; /* 0 for no water */
    bool blurs;      /* it may have depth of field */
} rfx_gpu_target_params;

/* Receives one thread's frames. While that thread waits, the GPU draws for other targets. */
typedef struct rfx_gpu_target rfx_gpu_target;

/* Points `picture` at the target's own memory, where each frame appears. */
rfx_gpu_target *rfx_gpu_target_create(rfx_gpu *gpu, rfx_gpu_target_params params,
                                      rfx_picture *picture, rfx_error *error);
void rfx_gpu_target_free(rfx_gpu_target *target);

/* `dynamic_texture` is uploaded afresh for this frame. It may be NULL. */
bool rfx_gpu_target_draw(rfx_gpu_target *target, const rfx_frame_passes *passes,
                         const rfx_texture *dynamic_texture, rfx_error *error);

#endif
