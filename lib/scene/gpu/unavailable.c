/* Built instead of this folder's other files where there are no EGL and OpenGL headers. */
#include "base/error.h"
#include "scene/gpu/gpu.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters)

rfx_gpu *rfx_gpu_create(rfx_error *error)
{
    rfx_set_error(error, "this rasterfx was built without the headers of EGL and OpenGL");
    return NULL;
}

void rfx_gpu_free(rfx_gpu *gpu)
{
}

/* With no GPU, nothing calls these. */

const char *rfx_gpu_name(const rfx_gpu *gpu)
{
    return NULL;
}

rfx_canvas *rfx_canvas_create(rfx_gpu *gpu, rfx_canvas_plan plan, rfx_error *error)
{
    return NULL;
}

void rfx_canvas_free(rfx_canvas *canvas)
{
}

rfx_pixel *rfx_canvas_pixels(const rfx_canvas *canvas)
{
    return NULL;
}

bool rfx_canvas_draw(rfx_canvas *canvas, const rfx_exposure *exposure, const rfx_exposure *suns,
                     const rfx_texture *changing, rfx_error *error)
{
    return false;
}
// NOLINTEND(misc-unused-parameters)
