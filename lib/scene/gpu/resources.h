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

/* All the shadow maps, one above the other. */
typedef struct rfx_gpu_shadows {
    rfx_gpu_texture depths;
    GLuint fbo;
} rfx_gpu_shadows;

/* Where a lit or plain pass is shaded. */
typedef struct rfx_gpu_buffers {
    rfx_gpu_texture depths, visibility, samples, extras;
    GLuint visibility_fbo, translucent_fbo;
} rfx_gpu_buffers;

typedef struct rfx_gpu_resources {
    rfx_gpu *gpu;
    const void *scene;
    int references;
    struct rfx_gpu_resources *next;
    rfx_gpu_heap static_heap;
    bool multisampled;
    rfx_gpu_buffers camera, mirrored;
    rfx_gpu_texture mirror, occlusion[2], bloom[RFX_BLOOM_LEVELS];
    rfx_gpu_texture unblurred, blurred, blur_weights;
    int width, height, bloom_levels;
    rfx_gpu_shadows still_shadows, moving_shadows;
    rfx_shadow_view drawn_views[RFX_SHADOW_MAPS]; /* of the still ones */
    unsigned moving_frames; /* how many have drawn those, counting the current one */
} rfx_gpu_resources;

/* All of these run on the GPU's thread. */
rfx_gpu_resources *rfx_gpu_resources_acquire(rfx_gpu *gpu, rfx_gpu_target_params params,
                                             rfx_error *error);
void rfx_gpu_resources_release(rfx_gpu_resources *shared);

/* Call it before a frame's overlays. It returns the upper end of their depth range. */
float rfx_gpu_start_moving_shadows(rfx_gpu_resources *shared);

bool rfx_gpu_draw_shadows(rfx_gpu_resources *shared, GLuint frame_heap, const rfx_render_pass *pass,
                          const rfx_uploaded_pass *uploaded, rfx_error *error);

bool rfx_gpu_draw_mirror(const rfx_gpu_resources *shared, GLuint frame_heap,
                         const rfx_uploaded_pass *uploaded, rfx_error *error);

/* Writes its pixels to the buffer that is bound to GPU_PIXELS. */
bool rfx_gpu_draw_frame(rfx_gpu_resources *shared, GLuint frame_heap, const Look *look,
                        const rfx_uploaded_pass *uploaded, rfx_error *error);

#endif
