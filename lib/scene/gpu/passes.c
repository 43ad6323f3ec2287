/* A frame's passes: shadows, the mirror image, the visibility buffer, shading, translucency, and
 * postprocessing. */
#include "scene/gpu/resources.h"

/* Clearing a shadow map can take longer than drawing it. So moving shapes are drawn over the last
 * frame's with depths scaled by 2^12, which leaves the old ones too far to cast a shadow. */
enum { BITS_PER_FRAME = 12, FRAMES_PER_CLEAR = 8 };

static GLintptr offset_of(Address address)
{
    return (GLintptr)(address * sizeof(Float4));
}

static unsigned sample_features(const rfx_gpu_resources *shared)
{
    return shared->multisampled ? GPU_USES_SAMPLES : 0;
}

static bool use_program(const rfx_gpu_resources *shared, rfx_program program, unsigned features,
                        rfx_error *error)
{
    return rfx_program_use(&shared->gpu->gl, &shared->gpu->programs, program, features, error);
}

static void bind_heaps(const rfx_gpu_resources *shared, GLuint frame_heap,
                       const rfx_uploaded_pass *uploaded)
{
    const rfx_gl *gl = &shared->gpu->gl;
    gl->glBindBufferBase(GL_SHADER_STORAGE_BUFFER, GPU_STATIC_HEAP, shared->static_heap.buffer);
    gl->glBindBufferBase(GL_SHADER_STORAGE_BUFFER, GPU_FRAME_HEAP, frame_heap);
    gl->glBindBufferRange(GL_SHADER_STORAGE_BUFFER, GPU_DRAWS, frame_heap,
                          offset_of(uploaded->draws),
                          (GLsizeiptr)RFX_MAX(uploaded->draw_count * sizeof(Draw), sizeof(Float4)));
    gl->glBindBufferRange(
        GL_SHADER_STORAGE_BUFFER, GPU_MATERIALS, frame_heap, offset_of(uploaded->materials),
        (GLsizeiptr)RFX_MAX(uploaded->material_count * sizeof(MaterialRecord), sizeof(Float4)));
    gl->glBindBufferRange(GL_SHADER_STORAGE_BUFFER, GPU_PASS, frame_heap, offset_of(uploaded->pass),
                          sizeof(PassUniforms));
    gl->glBindBufferRange(GL_UNIFORM_BUFFER, GPU_PASS, frame_heap, offset_of(uploaded->pass),
                          sizeof(PassUniforms));
    gl->glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, shared->static_heap.buffer);
    gl->glBindBuffer(GL_DRAW_INDIRECT_BUFFER, frame_heap);
    gl->glBindVertexBuffer(0, frame_heap, offset_of(uploaded->instances),
                           sizeof(rfx_instance_record));
}

static void bind_fbo(const rfx_gl *gl, GLuint fbo, int top, int width, int height, float range)
{
    gl->glBindFramebuffer(GL_FRAMEBUFFER, fbo);
    gl->glViewport(0, top, width, height);
    gl->glDisable(GL_BLEND);
    gl->glDepthMask(GL_TRUE);
    gl->glDepthRange(0, range);
}

static bool draw_opaque(const rfx_gpu_resources *shared, const rfx_uploaded_pass *uploaded,
                        rfx_program plain_program, rfx_error *error)
{
    const rfx_gl *gl = &shared->gpu->gl;
    size_t offset = (size_t)offset_of(uploaded->commands);
    for (unsigned state = 0; state < RFX_STATE_COUNT;
         offset += uploaded->command_counts[state++] * sizeof(rfx_indirect_command)) {
        if (!uploaded->command_counts[state])
            continue;
        const unsigned features =
            uploaded->features & (GPU_USES_SAMPLES | GPU_USES_MODIFIERS |
                                  (state & RFX_STATE_MASKED ? GPU_USES_MAPS : 0));
        if (!use_program(shared,
                         state & RFX_STATE_MASKED     ? RFX_PROGRAM_VISIBILITY_MASKED
                         : state & RFX_STATE_DISSOLVE ? RFX_PROGRAM_VISIBILITY_DISSOLVE
                                                      : plain_program,
                         features, error))
            return false;
        (state & RFX_STATE_CULL_BACK ? gl->glEnable : gl->glDisable)(GL_CULL_FACE);
        /* y is flipped, which reverses the winding. */
        gl->glFrontFace(state & RFX_STATE_MIRRORED ? GL_CCW : GL_CW);
        gl->glMultiDrawElementsIndirect(GL_TRIANGLES, GL_UNSIGNED_INT,
                                        (const void *)offset, // NOLINT(performance-no-int-to-ptr)
                                        (GLsizei)uploaded->command_counts[state], 0);
    }
    return true;
}

static float moving_range(const rfx_gpu_resources *shared)
{
    const int since_clear = (int)((shared->moving_frames - 1) % FRAMES_PER_CLEAR);
    return ldexpf(1, BITS_PER_FRAME * (since_clear + 1 - FRAMES_PER_CLEAR));
}

/* Leaves those rows bound for drawing. */
static void clear_rows(const rfx_gl *gl, const rfx_gpu_shadows *shadows, int top, int count)
{
    bind_fbo(gl, shadows->fbo, top, shadows->depths.width, count, 1);
    gl->glScissor(0, top, shadows->depths.width, count);
    gl->glEnable(GL_SCISSOR_TEST);
    gl->glClearBufferfv(GL_DEPTH, 0, &(GLfloat){0});
    gl->glDisable(GL_SCISSOR_TEST);
}

float rfx_gpu_start_moving_shadows(rfx_gpu_resources *shared)
{
    if (shared->moving_frames++ % FRAMES_PER_CLEAR == 0)
        clear_rows(&shared->gpu->gl, &shared->moving_shadows, 0,
                   shared->moving_shadows.depths.height);
    return moving_range(shared);
}

bool rfx_gpu_draw_shadows(rfx_gpu_resources *shared, GLuint frame_heap, const rfx_render_pass *pass,
                          const rfx_uploaded_pass *uploaded, rfx_error *error)
{
    const rfx_gl *gl = &shared->gpu->gl;
    const int side = shared->still_shadows.depths.width, top = pass->shadow_map * side;
    bind_heaps(shared, frame_heap, uploaded);
    if (pass->is_overlay)
        bind_fbo(gl, shared->moving_shadows.fbo, top, side, side, moving_range(shared));
    else
        clear_rows(gl, &shared->still_shadows, top, side);
    return draw_opaque(shared, uploaded, RFX_PROGRAM_SHADOW, error);
}

static bool draw_translucent(const rfx_gpu_resources *shared, const rfx_gpu_buffers *buffers,
                             const rfx_uploaded_pass *uploaded, rfx_error *error)
{
    const rfx_gl *gl = &shared->gpu->gl;
    if (!use_program(shared, RFX_PROGRAM_TRANSLUCENT, uploaded->features, error))
        return false;
    gl->glBindFramebuffer(GL_FRAMEBUFFER, buffers->translucent_fbo);
    gl->glEnable(GL_BLEND);
    gl->glDisable(GL_CULL_FACE);
    gl->glDepthMask(GL_FALSE);
    gl->glDrawArraysInstancedBaseInstance(GL_TRIANGLES, 0, 3, (GLsizei)uploaded->translucent_count,
                                          (GLuint)uploaded->opaque_count);
    return true;
}

static bool dispatch(const rfx_gpu_resources *shared, rfx_program program, unsigned features,
                     int width, int height, rfx_error *error)
{
    const rfx_gl *gl = &shared->gpu->gl;
    if (!use_program(shared, program, features, error))
        return false;
    gl->glDispatchCompute((GLuint)RFX_CEIL_DIV(width, GPU_GROUP_SIDE),
                          (GLuint)RFX_CEIL_DIV(height, GPU_GROUP_SIDE), 1);
    gl->glMemoryBarrier(program == RFX_PROGRAM_ENCODE
                            ? GL_CLIENT_MAPPED_BUFFER_BARRIER_BIT
                            : GL_TEXTURE_FETCH_BARRIER_BIT | GL_SHADER_IMAGE_ACCESS_BARRIER_BIT |
                                  GL_FRAMEBUFFER_BARRIER_BIT);
    return true;
}

/* `source` and `coarser` are textures, or 0. */
static bool compute(const rfx_gpu_resources *shared, rfx_program program, rfx_gpu_texture target,
                    GLuint source, GLuint coarser, rfx_error *error)
{
    const rfx_gl *gl = &shared->gpu->gl;
    gl->glBindTextureUnit(GPU_SOURCE, source);
    gl->glBindTextureUnit(GPU_COARSER, coarser);
    gl->glBindImageTexture(GPU_TARGET, target.texture, 0, GL_FALSE, 0, GL_READ_WRITE, GL_RGBA32F);
    return dispatch(shared, program, sample_features(shared), target.width, target.height, error);
}

static void bind_second_target(const rfx_gl *gl, rfx_gpu_texture target)
{
    gl->glBindImageTexture(GPU_EXTRAS_TARGET, target.texture, 0, GL_FALSE, 0, GL_WRITE_ONLY,
                           GL_RGBA32F);
}

static bool postprocess(const rfx_gpu_resources *shared, const Look *look, rfx_error *error)
{
    const rfx_gl *gl = &shared->gpu->gl;
    const rfx_gpu_texture *bloom = shared->bloom;
    const int levels = look->bloom > 0 ? shared->bloom_levels : 0;
    gl->glBindTextureUnit(GPU_SAMPLES, shared->camera.samples.texture);
    gl->glBindTextureUnit(GPU_EXTRAS, shared->camera.extras.texture);
    bind_second_target(gl, shared->unblurred);
    bool ok = !(levels || look->occlusion > 0 || look->blur > 0) ||
              compute(shared, RFX_PROGRAM_HALVE, bloom[0], 0, 0, error);
    if (look->blur > 0) {
        bind_second_target(gl, shared->blur_weights);
        ok = ok && compute(shared, RFX_PROGRAM_FOCUS, shared->blurred, bloom[0].texture,
                           shared->unblurred.texture, error);
        gl->glBindTextureUnit(GPU_BLURRED, shared->blurred.texture);
        gl->glBindTextureUnit(GPU_BLUR_WEIGHTS, shared->blur_weights.texture);
    }
    if (look->occlusion > 0)
        ok = ok &&
             compute(shared, RFX_PROGRAM_OCCLUSION, shared->occlusion[0], bloom[0].texture, 0,
                     error) &&
             compute(shared, RFX_PROGRAM_BLUR_OCCLUSION, shared->occlusion[1],
                     shared->occlusion[0].texture, 0, error);
    for (int i = 1; ok && i < levels; i++)
        ok =
            compute(shared, RFX_PROGRAM_BLOOM_DOWNSAMPLE, bloom[i], bloom[i - 1].texture, 0, error);
    for (int i = levels - 2; ok && i >= 0; i--)
        ok = compute(shared, RFX_PROGRAM_BLOOM_UPSAMPLE, bloom[i], 0, bloom[i + 1].texture, error);
    gl->glBindTextureUnit(GPU_COARSER, bloom[0].texture);
    gl->glBindTextureUnit(GPU_OCCLUSION, shared->occlusion[1].texture);
    return ok && dispatch(shared, RFX_PROGRAM_ENCODE, sample_features(shared), shared->width,
                          shared->height, error);
}

static bool draw_colors(const rfx_gpu_resources *shared, const rfx_gpu_buffers *buffers,
                        GLuint frame_heap, const rfx_uploaded_pass *uploaded, rfx_error *error)
{
    const rfx_gl *gl = &shared->gpu->gl;
    const rfx_gpu_texture samples = buffers->samples;
    bind_heaps(shared, frame_heap, uploaded);
    bind_fbo(gl, buffers->visibility_fbo, 0, samples.width, samples.height, 1);
    gl->glClearBufferfv(GL_DEPTH, 0, &uploaded->cleared_depth);
    if (!draw_opaque(shared, uploaded, RFX_PROGRAM_VISIBILITY, error))
        return false;
    gl->glBindTextureUnit(GPU_SHADOWS, shared->still_shadows.depths.texture);
    gl->glBindTextureUnit(GPU_MOVING_SHADOWS, shared->moving_shadows.depths.texture);
    gl->glBindTextureUnit(GPU_MIRROR, shared->mirror.texture);
    gl->glBindTextureUnit(GPU_DEPTHS, buffers->depths.texture);
    gl->glBindTextureUnit(GPU_VISIBILITY, buffers->visibility.texture);
    gl->glBindImageTexture(GPU_SAMPLES_TARGET, samples.texture, 0, GL_FALSE, 0, GL_WRITE_ONLY,
                           GL_RGBA16F);
    bind_second_target(gl, buffers->extras);
    return dispatch(shared, RFX_PROGRAM_SHADE, uploaded->features & ~GPU_USES_MASKS, samples.width,
                    samples.height, error) &&
           (!uploaded->translucent_count || draw_translucent(shared, buffers, uploaded, error));
}

bool rfx_gpu_draw_mirror(const rfx_gpu_resources *shared, GLuint frame_heap,
                         const rfx_uploaded_pass *uploaded, rfx_error *error)
{
    const rfx_gl *gl = &shared->gpu->gl;
    gl->glEnable(GL_CLIP_DISTANCE0);
    const bool drawn = draw_colors(shared, &shared->mirrored, frame_heap, uploaded, error);
    gl->glDisable(GL_CLIP_DISTANCE0);
    gl->glBindTextureUnit(GPU_SAMPLES, shared->mirrored.samples.texture);
    return drawn && compute(shared, RFX_PROGRAM_MIRROR, shared->mirror, 0, 0, error);
}

bool rfx_gpu_draw_frame(rfx_gpu_resources *shared, GLuint frame_heap, const Look *look,
                        const rfx_uploaded_pass *uploaded, rfx_error *error)
{
    return draw_colors(shared, &shared->camera, frame_heap, uploaded, error) &&
           postprocess(shared, look, error);
}
