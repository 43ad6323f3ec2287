/* Replaces this folder's other files in a build without the EGL and OpenGL headers. */
#include "base/error.h"
#include "scene/gpu/gpu.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters)

rfx_gpu *rfx_gpu_create(rfx_error *error)
{
    rfx_error_set(error, "this rasterfx was built without the headers of EGL and OpenGL");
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

rfx_gpu_target *rfx_gpu_target_create(rfx_gpu *gpu, rfx_gpu_target_params params,
                                      rfx_picture *picture, rfx_error *error)
{
    return NULL;
}

void rfx_gpu_target_free(rfx_gpu_target *target)
{
}

bool rfx_gpu_target_draw(rfx_gpu_target *target, const rfx_frame_passes *passes,
                         const rfx_texture *dynamic_texture, rfx_error *error)
{
    return false;
}
// NOLINTEND(misc-unused-parameters)
