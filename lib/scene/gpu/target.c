/* A target culls on the calling thread, submits the frame on the GPU's thread, and waits. The GPU
 * writes the pixels straight into mapped memory. */
#include "scene/gpu/resources.h"

#include <stdlib.h>

#define MAPPED (GL_MAP_READ_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT)

enum { NANOSECONDS_PER_WAIT = 1000 * 1000 * 1000 };

typedef struct pass_state {
    const rfx_render_pass *pass;
    int width, height;
    bool is_needed; /* a shadow pass is not, if another target has drawn it */
    rfx_draw_queue queue;
    rfx_shadow_view still_view; /* the one that `queue` holds still shapes for; or all zero */
    rfx_uploaded_pass uploaded;
} pass_state;

struct rfx_gpu_target {
    rfx_gpu *gpu;
    rfx_gpu_target_params params;
    rfx_gpu_resources *resources;
    rfx_uploader uploader;
    GLuint pixel_buffer;
    rfx_pixel *pixels;
    pass_state shadow_passes[RFX_MAX_SHADOW_PASSES], mirror_pass, camera_pass;
    int shadow_count;
    bool has_mirror;
    FocusTap focus_taps[RFX_FOCUS_TAPS];
    OcclusionTap taps[RFX_OCCLUSION_PATTERNS][RFX_OCCLUSION_TAPS];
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
    *target = (rfx_gpu_target){.gpu = gpu, .params = params};
    rfx_occlusion_taps(params.height, target->taps);
    rfx_focus_taps(target->focus_taps);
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
    RFX_EACH (shadow, target->shadow_passes, RFX_MAX_SHADOW_PASSES)
        rfx_draw_queue_free(&shadow->queue);
    rfx_draw_queue_free(&target->mirror_pass.queue);
    rfx_draw_queue_free(&target->camera_pass.queue);
    free(target);
}

/* The near plane's depth is 1. */
static float depth_scale(const rfx_render_pass *pass)
{
    return pass->view.ortho_distance > 0 ? 1 / (pass->far - pass->near) : pass->near;
}

static PassUniforms uniforms_of(const rfx_gpu_target *target, const pass_state *state)
{
    const rfx_render_pass *pass = state->pass;
    return (PassUniforms){
        .mirage = pass->mirage,
        .depth_scale = depth_scale(pass),
        .cleared_depth = pass->view.ortho_distance > 0 ? 0 : pass->near / pass->far,
        .dissolve_start = RFX_DISSOLVE_START,
        .width = (float)state->width,
        .height = (float)state->height,
        .unit = (float)pass->unit,
        .lit = pass->kind == RFX_PASS_LIT,
        .has_sky = pass->has_sky,
        .antialias = target->params.antialias,
        .lens = rfx_render_pass_lens(pass, state->width, state->height),
        .look = pass->look,
    };
}

static unsigned features_of(const pass_state *state)
{
    const rfx_render_pass *pass = state->pass;
    unsigned features = (pass->multisampled ? GPU_USES_SAMPLES : 0) |
                        (pass->kind == RFX_PASS_LIT ? GPU_USES_LIGHT : 0) |
                        (pass->shadows ? GPU_USES_SHADOWS : 0) |
                        (pass->look.floor_shadow > 0 ? GPU_USES_FLOOR : 0);
    RFX_EACH (draw, state->queue.visible.draws.items, state->queue.visible.draws.count)
        features |= (draw->maps ? GPU_USES_MAPS : 0) | (draw->masked ? GPU_USES_MASKS : 0) |
                    (draw->has_finish ? GPU_USES_FINISHES : 0) |
                    (draw->reflects ? GPU_USES_WATER : 0) |
                    (draw->bends || draw->has_own_mirage ? GPU_USES_MODIFIERS : 0);
    return features;
}

static bool upload(rfx_gpu_target *target, pass_state *state, PassUniforms uniforms,
                   rfx_error *error)
{
    const bool uploaded =
        rfx_uploader_upload(&target->uploader, &state->queue, &uniforms, &state->uploaded, error);
    state->uploaded.features = features_of(state);
    return uploaded;
}

static bool upload_mirror(rfx_gpu_target *target, const PassUniforms *camera, rfx_error *error)
{
    PassUniforms uniforms = uniforms_of(target, &target->mirror_pass);
    uniforms.still_shadow_scale = camera->still_shadow_scale;
    uniforms.moving_shadow_scale = camera->moving_shadow_scale;
    return upload(target, &target->mirror_pass, uniforms, error);
}

static bool submit(void *context, rfx_error *error)
{
    rfx_gpu_target *target = context;
    const rfx_gl *gl = &target->gpu->gl;
    rfx_gpu_heap *heap = &target->uploader.frame_heap;
    pass_state *camera = &target->camera_pass;
    rfx_gpu_heap_reset(heap);
    gl->glBindBufferBase(GL_SHADER_STORAGE_BUFFER, GPU_PIXELS, target->pixel_buffer);

    PassUniforms uniforms = uniforms_of(target, camera);
    memcpy(uniforms.taps, target->taps, sizeof target->taps);
    memcpy(uniforms.focus_taps, target->focus_taps, sizeof target->focus_taps);
    uniforms.still_shadow_scale = RFX_SHADOW_FAR - RFX_SHADOW_NEAR;
    RFX_EACH (shadow, target->shadow_passes, target->shadow_count) {
        if (shadow->pass->is_overlay && uniforms.moving_shadow_scale == 0)
            uniforms.moving_shadow_scale =
                uniforms.still_shadow_scale / rfx_gpu_start_moving_shadows(target->resources);
        shadow->is_needed = rfx_shadow_pass_is_needed(
            shadow->pass, &target->resources->drawn_views[shadow->pass->shadow_map]);
        if (shadow->is_needed && !upload(target, shadow, uniforms_of(target, shadow), error))
            return false;
    }
    /* The heap may move as it grows, so nothing is drawn until everything is in it. */
    bool ok = upload(target, camera, uniforms, error) &&
              (!target->has_mirror || upload_mirror(target, &uniforms, error));
    RFX_EACH (shadow, target->shadow_passes, target->shadow_count)
        ok = ok &&
             (!shadow->is_needed || rfx_gpu_draw_shadows(target->resources, heap->buffer,
                                                         shadow->pass, &shadow->uploaded, error));
    if (!ok ||
        (target->has_mirror && !rfx_gpu_draw_mirror(target->resources, heap->buffer,
                                                    &target->mirror_pass.uploaded, error)) ||
        !rfx_gpu_draw_frame(target->resources, heap->buffer, &camera->pass->look, &camera->uploaded,
                            error) ||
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

static bool prepare(pass_state *state, const rfx_render_pass *pass, int width, int height,
                    rfx_error *error)
{
    state->pass = pass;
    state->width = width;
    state->height = height;
    return rfx_draw_queue_fill(&state->queue, pass, width, height, error);
}

/* Still shapes are culled again only when their map moves. Their queue is kept, since another
 * target may move the map and this one then has to draw it again. */
static bool prepare_shadow(pass_state *state, const rfx_render_pass *pass, int side,
                           rfx_error *error)
{
    state->pass = pass;
    if (!rfx_shadow_pass_is_needed(pass, &state->still_view))
        return true;
    const bool prepared = prepare(state, pass, side, side, error);
    if (!prepared || pass->is_overlay)
        state->still_view = (rfx_shadow_view){0};
    return prepared;
}

bool rfx_gpu_target_draw(rfx_gpu_target *target, const rfx_frame_passes *passes,
                         const rfx_texture *dynamic_texture, rfx_error *error)
{
    target->uploader.dynamic_texture = dynamic_texture;
    target->shadow_count = passes->shadow_count;
    target->has_mirror = passes->has_mirror;
    const rfx_gpu_target_params *params = &target->params;
    for (int i = 0; i < passes->shadow_count; i++)
        if (!prepare_shadow(&target->shadow_passes[i], &passes->shadows[i], params->shadow_side,
                            error))
            return false;
    const int side = RFX_MAX(params->antialias, 1);
    return (!passes->has_mirror || prepare(&target->mirror_pass, &passes->mirror,
                                           params->mirror.width, params->mirror.height, error)) &&
           prepare(&target->camera_pass, &passes->camera, params->width * side,
                   params->height * side, error) &&
           rfx_gpu_run(target->gpu, RFX_PRIORITY_NORMAL, submit, target, error) &&
           rfx_gpu_run(target->gpu, RFX_PRIORITY_LOW, wait_for_fence, target, error);
}
