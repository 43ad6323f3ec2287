/* One scene's textures and meshes on the GPU, and the passes that draw with them. */
#ifndef RFX_SCENE_GPU_RESOURCES_H
#define RFX_SCENE_GPU_RESOURCES_H

#include "scene/gpu/device.h"
#include "scene/gpu/upload.h"
#include "scene/postprocess/postprocess.h"

typedef struct rfx_gpu_texture {
    GLuint texture;
    int width, height;
} rfx_gpu_texture;

typedef struct rfx_gpu_resources {
    rfx_gpu *gpu;
    const void *scene;
    int references;
    struct rfx_gpu_resources *next;
    rfx_gpu_heap static_heap;
    rfx_gpu_texture shadows, depths, visibility, samples, light, bloom[RFX_BLOOM_LEVELS];
    int bloom_levels;
    unsigned shadow_maps; /* how many have been drawn, counting the current frame's */
    GLuint shadow_fbo, visibility_fbo, translucent_fbo;
} rfx_gpu_resources;

/* All of these run on the GPU's thread. */
rfx_gpu_resources *rfx_gpu_resources_acquire(rfx_gpu *gpu, rfx_gpu_target_params params,
                                             rfx_error *error);
void rfx_gpu_resources_release(rfx_gpu_resources *shared);

/* The upper end of the current shadow map's depth range. */
float rfx_gpu_shadow_range(const rfx_gpu_resources *shared);

/* rfx_gpu_draw_frame writes its pixels to the buffer that is bound to GPU_PIXELS. */
bool rfx_gpu_draw_shadows(rfx_gpu_resources *shared, GLuint frame_heap,
                          const rfx_uploaded_pass *uploaded, rfx_error *error);
bool rfx_gpu_draw_frame(rfx_gpu_resources *shared, GLuint frame_heap,
                        const rfx_uploaded_pass *uploaded, bool blooms, rfx_error *error);

#endif
