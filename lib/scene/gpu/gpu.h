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
typedef struct rfx_canvas_plan {
    const void *scene;
    int width, height;
    int antialias;   /* 0 for none */
    int shadow_side; /* likewise */
} rfx_canvas_plan;

/* One thread's frames. While it waits for one, the GPU draws other canvases'. */
typedef struct rfx_canvas rfx_canvas;

rfx_canvas *rfx_canvas_create(rfx_gpu *gpu, rfx_canvas_plan plan, rfx_error *error);
void rfx_canvas_free(rfx_canvas *canvas);

/* Where its frames appear. */
rfx_pixel *rfx_canvas_pixels(const rfx_canvas *canvas);

/* `suns` is the shadow pass. `changing` is a texture that is good for this frame only. Either may
 * be NULL. */
bool rfx_canvas_draw(rfx_canvas *canvas, const rfx_exposure *exposure, const rfx_exposure *suns,
                     const rfx_texture *changing, rfx_error *error);

#endif
