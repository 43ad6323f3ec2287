/* A target culls on the calling thread, submits the frame on the GPU's thread, and waits. The GPU
 * writes the pixels straight into mapped memory. */
#include "scene/gpu/resources.h"

#include <stdlib.h>

#define MAPPED (GL_MAP_READ_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT)

enum { NANOSECONDS_PER_WAIT = 1000 * 1000 * 1000 };

typedef struct pass_state {
    const rfx_render_pass *pass; /* NULL if there is no such pass */
    int width, height;
    rfx_draw_queue queue;
    rfx_uploaded_pass uploaded;
} pass_state;

struct rfx_gpu_target {
    rfx_gpu *gpu;
    rfx_gpu_target_params params;
    rfx_gpu_resources *resources;
    rfx_uploader uploader;
    GLuint pixel_buffer;
    rfx_pixel *pixels;
    pass_state shadow_pass, camera_pass;
    GLsync fence;
};

static bool open_target(void *context, rfx_error *error)
{
    rfx_gpu_target *target = context;
    const rfx_gl *gl = &target->gpu->gl;
    const size_t size =
        ((size_t)target->params.width * (size_t)target->params.height + RFX_ROW_PADDING) *
        sizeof(rfx_pixel);
    if (!(target->resources = rfx_gpu_resources_acquire(target->gpu, target->params, error)) ||
        !(target->pixel_buffer =
              rfx_gl_create_buffer(gl, size, NULL, MAPPED | GL_CLIENT_STORAGE_BIT, error)))
        return false;
    rfx_uploader_init(&target->uploader, gl, &target->resources->static_heap);
    target->pixels = gl->glMapNamedBufferRange(target->pixel_buffer, 0, (GLsizeiptr)size, MAPPED);
    return rfx_gl_check(gl, error);
}

rfx_gpu_target *rfx_gpu_target_create(rfx_gpu *gpu, rfx_gpu_target_params params,
                                      rfx_picture *picture, rfx_error *error)
{
    rfx_gpu_target *target = rfx_alloc(1, sizeof *target, error);
    if (!target)
        return NULL;
    const int side = RFX_MAX(params.antialias, 1);
    *target = (rfx_gpu_target){
        gpu, params, .shadow_pass = {.width = params.shadow_side, .height = params.shadow_side},
        .camera_pass = {.width = params.width * side, .height = params.height * side}};
    if (!rfx_gpu_run(gpu, RFX_PRIORITY_NORMAL, open_target, target, error)) {
        rfx_gpu_target_free(target);
        return NULL;
    }
    *picture =
        (rfx_picture){.pixels = target->pixels, .width = params.width, .height = params.height};
    return target;
}

static bool close_target(void *context, rfx_error *error)
{
    (void)error;
    rfx_gpu_target *target = context;
    target->gpu->gl.glDeleteBuffers(1, &target->pixel_buffer);
    if (target->uploader.gl)
        rfx_uploader_free(&target->uploader);
    rfx_gpu_resources_release(target->resources);
    return true;
}

void rfx_gpu_target_free(rfx_gpu_target *target)
{
    if (!target)
        return;
    rfx_gpu_run(target->gpu, RFX_PRIORITY_NORMAL, close_target, target, NULL);
    rfx_draw_queue_free(&target->shadow_pass.queue);
    rfx_draw_queue_free(&target->camera_pass.queue);
    free(target);
}

static bool upload(rfx_gpu_target *target, pass_state *state, rfx_error *error)
{
    const rfx_render_pass *pass = state->pass;
    if (!pass)
        return true;
    PassUniforms uniforms = {
        .mirage = pass->mirage,
        .near = RFX_NEAR_PLANE,
        .cleared_depth = RFX_NEAR_PLANE / RFX_FAR_PLANE,
        .dissolve_start = RFX_DISSOLVE_START,
        .width = (float)state->width,
        .height = (float)state->height,
        .unit = (float)pass->unit,
        .shadow_scale = 1 / (RFX_NEAR_PLANE * rfx_gpu_shadow_range(target->resources)),
        .lit = pass->kind == RFX_PASS_LIT,
        .has_sky = pass->has_sky,
        .antialias = target->params.antialias,
        .lens = rfx_raster_view_lens(&pass->view, state->width, state->height),
        .look = pass->look,
    };
    return rfx_uploader_upload(&target->uploader, &state->queue, &uniforms, &state->uploaded,
                               error);
}

static bool submit(void *context, rfx_error *error)
{
    rfx_gpu_target *target = context;
    const rfx_gl *gl = &target->gpu->gl;
    rfx_gpu_heap *heap = &target->uploader.frame_heap;
    pass_state *shadow = &target->shadow_pass, *camera = &target->camera_pass;
    rfx_gpu_heap_reset(heap);
    target->resources->shadow_maps += shadow->pass != NULL;
    gl->glBindBufferBase(GL_SHADER_STORAGE_BUFFER, GPU_PIXELS, target->pixel_buffer);
    if (!upload(target, shadow, error) || !upload(target, camera, error) ||
        (shadow->pass &&
         !rfx_gpu_draw_shadows(target->resources, heap->buffer, &shadow->uploaded, error)) ||
        !rfx_gpu_draw_frame(target->resources, heap->buffer, &camera->uploaded,
                            camera->pass->look.bloom > 0, error) ||
        !rfx_gl_check(gl, error))
        return false;
    /* An EGL fence could be awaited on any thread, but NVIDIA's driver stalls to create one. */
    target->fence = gl->glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    gl->glFlush();
    return true;
}

static bool wait_for_fence(void *context, rfx_error *error)
{
    const rfx_gpu_target *target = context;
    const rfx_gl *gl = &target->gpu->gl;
    GLenum status;
    do
        status = gl->glClientWaitSync(target->fence, 0, NANOSECONDS_PER_WAIT);
    while (status == GL_TIMEOUT_EXPIRED);
    gl->glDeleteSync(target->fence);
    return status != GL_WAIT_FAILED || rfx_fail(error, "the GPU did not finish a frame");
}

static bool prepare(pass_state *state, const rfx_render_pass *pass, rfx_error *error)
{
    state->pass = pass;
    return !pass || rfx_draw_queue_fill(&state->queue, pass, state->width, state->height, error);
}

bool rfx_gpu_target_draw(rfx_gpu_target *target, const rfx_render_pass *pass,
                         const rfx_render_pass *shadow_pass, const rfx_texture *dynamic_texture,
                         rfx_error *error)
{
    target->uploader.dynamic_texture = dynamic_texture;
    return prepare(&target->shadow_pass, shadow_pass, error) &&
           prepare(&target->camera_pass, pass, error) &&
           rfx_gpu_run(target->gpu, RFX_PRIORITY_NORMAL, submit, target, error) &&
           rfx_gpu_run(target->gpu, RFX_PRIORITY_LOW, wait_for_fence, target, error);
}
