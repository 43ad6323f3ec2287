/* What one scene has on the GPU, and the passes that draw a frame of it. */
#ifndef RFX_SCENE_GPU_RESOURCES_H
#define RFX_SCENE_GPU_RESOURCES_H

#include "scene/gpu/device.h"
#include "scene/gpu/upload.h"
#include "scene/postprocess/postprocess.h"

typedef struct rfx_gpu_plane {
    GLuint texture;
    int width, height;
} rfx_gpu_plane;

typedef struct rfx_gpu_set {
    rfx_gpu *gpu;
    const void *scene;
    int users;
    struct rfx_gpu_set *next;
    rfx_store kept;
    rfx_gpu_plane shadows, depths, seen, samples, light, bloom[RFX_BLOOM_LEVELS];
    int bloom_levels;
    unsigned shadow_maps; /* how many were drawn, with the frame in hand */
    GLuint shadow_frame, cover_frame, veil_frame;
} rfx_gpu_set;

/* All of these run on the GPU's thread. */
rfx_gpu_set *rfx_take_set(rfx_gpu *gpu, rfx_canvas_plan plan, rfx_error *error);
void rfx_return_set(rfx_gpu_set *set);

/* The greatest value of the shadow map in hand. */
float rfx_shadow_range(const rfx_gpu_set *set);

/* Each reads the buffer `fresh`. The second fills the buffer that is bound to GPU_PIXELS. */
bool rfx_cast_shadows(rfx_gpu_set *set, GLuint fresh, const rfx_uploaded *sent, rfx_error *error);
bool rfx_draw_set(rfx_gpu_set *set, GLuint fresh, const rfx_uploaded *sent, bool blooms,
                  rfx_error *error);

#endif
