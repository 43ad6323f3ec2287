/* Drawing scenes with OpenGL 4.5 through EGL, which is loaded only here. */
#ifndef RFX_SCENE_GPU_GPU_H
#define RFX_SCENE_GPU_GPU_H

#include "scene/raster/raster.h"

/* One context, on a thread of its own. Any number of threads may use it. */
typedef struct rfx_gpu rfx_gpu;

rfx_gpu *rfx_gpu_create(rfx_error *error);
void rfx_gpu_free(rfx_gpu *gpu);
const char *rfx_gpu_name(const rfx_gpu *gpu);

/* Canvases with one `scene` share its meshes and their working memory, and so must be alike. */
typedef struct rfx_gpu_target_params {
    const void *scene;
    int width, height;
    int antialias;   /* 0 for none */
    int shadow_side; /* likewise */
} rfx_gpu_target_params;

/* One thread's frames. While it waits for one, the GPU draws other canvases'. */
typedef struct rfx_gpu_target rfx_gpu_target;

/* Points `picture` at the target's own memory, where each frame appears. */
rfx_gpu_target *rfx_gpu_target_create(rfx_gpu *gpu, rfx_gpu_target_params params,
                                      rfx_picture *picture, rfx_error *error);
void rfx_gpu_target_free(rfx_gpu_target *target);

/* `shadow_pass` is the shadow pass. `dynamic_texture` is a texture that is good for this frame
 * only. Either may be NULL. */
bool rfx_gpu_target_draw(rfx_gpu_target *target, const rfx_render_pass *pass,
                         const rfx_render_pass *shadow_pass, const rfx_texture *dynamic_texture,
                         rfx_error *error);

#endif
