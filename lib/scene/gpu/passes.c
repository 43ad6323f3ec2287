/* A frame's passes: shadows, visibility buffer, shading, translucency, bloom and encoding. */
#include "scene/gpu/resources.h"

/* Clearing a shadow map can take longer than drawing it. So each map is drawn over the last with
 * depths scaled by 2^12, which puts the old ones past the far plane and loses no precision. */
enum { BITS_PER_SHADOW_MAP = 12, SHADOW_MAPS_PER_CLEAR = 8 };

static GLintptr offset_of(Address address)
{
    return (GLintptr)(address * sizeof(Float4));
}

static bool use_program(const rfx_gpu_resources *shared, rfx_program program, rfx_error *error)
{
    return rfx_program_use(&shared->gpu->gl, shared->gpu->programs, program, error);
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
    gl->glBindBufferRange(GL_SHADER_STORAGE_BUFFER, GPU_PASS, frame_heap, offset_of(uploaded->pass),
                          sizeof(PassUniforms));
    gl->glBindBufferRange(GL_UNIFORM_BUFFER, GPU_PASS, frame_heap, offset_of(uploaded->pass),
                          sizeof(PassUniforms));
    gl->glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, shared->static_heap.buffer);
    gl->glBindBuffer(GL_DRAW_INDIRECT_BUFFER, frame_heap);
    gl->glBindVertexBuffer(0, frame_heap, offset_of(uploaded->instances),
                           sizeof(rfx_instance_record));
}

static void bind_fbo(const rfx_gl *gl, GLuint fbo, rfx_gpu_texture depths, float range)
{
    gl->glBindFramebuffer(GL_FRAMEBUFFER, fbo);
    gl->glViewport(0, 0, depths.width, depths.height);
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
        if (!use_program(shared,
                         state & RFX_STATE_MASKED     ? RFX_PROGRAM_VISIBILITY_MASKED
                         : state & RFX_STATE_DISSOLVE ? RFX_PROGRAM_VISIBILITY_DISSOLVE
                                                      : plain_program,
                         error))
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

static int maps_since_clear(const rfx_gpu_resources *shared)
{
    return (int)((shared->shadow_maps - 1) % SHADOW_MAPS_PER_CLEAR);
}

float rfx_gpu_shadow_range(const rfx_gpu_resources *shared)
{
    return ldexpf(1, BITS_PER_SHADOW_MAP * (maps_since_clear(shared) + 1 - SHADOW_MAPS_PER_CLEAR));
}

bool rfx_gpu_draw_shadows(rfx_gpu_resources *shared, GLuint frame_heap,
                          const rfx_uploaded_pass *uploaded, rfx_error *error)
{
    bind_heaps(shared, frame_heap, uploaded);
    bind_fbo(&shared->gpu->gl, shared->shadow_fbo, shared->shadows, rfx_gpu_shadow_range(shared));
    if (maps_since_clear(shared) == 0)
        shared->gpu->gl.glClearBufferfv(GL_DEPTH, 0, &(GLfloat){0});
    return draw_opaque(shared, uploaded, RFX_PROGRAM_SHADOW, error);
}

static bool draw_translucent(const rfx_gpu_resources *shared, const rfx_uploaded_pass *uploaded,
                             rfx_error *error)
{
    const rfx_gl *gl = &shared->gpu->gl;
    if (!use_program(shared, RFX_PROGRAM_TRANSLUCENT, error))
        return false;
    gl->glBindFramebuffer(GL_FRAMEBUFFER, shared->translucent_fbo);
    gl->glEnable(GL_BLEND);
    gl->glDisable(GL_CULL_FACE);
    gl->glDepthMask(GL_FALSE);
    gl->glDrawArraysInstancedBaseInstance(GL_TRIANGLES, 0, 3, (GLsizei)uploaded->translucent_count,
                                          (GLuint)uploaded->opaque_count);
    return true;
}

/* `source` and `coarser` are textures, or 0. */
static bool compute(const rfx_gpu_resources *shared, rfx_program program, rfx_gpu_texture target,
                    GLuint source, GLuint coarser, rfx_error *error)
{
    const rfx_gl *gl = &shared->gpu->gl;
    if (!use_program(shared, program, error))
        return false;
    gl->glBindTextureUnit(GPU_SOURCE, source);
    gl->glBindTextureUnit(GPU_COARSER, coarser);
    gl->glBindImageTexture(0, target.texture, 0, GL_FALSE, 0, GL_READ_WRITE, GL_RGBA32F);
    gl->glDispatchCompute((GLuint)RFX_CEIL_DIV(target.width, GPU_GROUP_SIDE),
                          (GLuint)RFX_CEIL_DIV(target.height, GPU_GROUP_SIDE), 1);
    gl->glMemoryBarrier(program == RFX_PROGRAM_ENCODE
                            ? GL_CLIENT_MAPPED_BUFFER_BARRIER_BIT
                            : GL_TEXTURE_FETCH_BARRIER_BIT | GL_SHADER_IMAGE_ACCESS_BARRIER_BIT |
                                  GL_FRAMEBUFFER_BARRIER_BIT);
    return true;
}

static bool draw_bloom(const rfx_gpu_resources *shared, rfx_error *error)
{
    const rfx_gpu_texture *bloom = shared->bloom;
    bool ok =
        compute(shared, RFX_PROGRAM_BLOOM_PREFILTER, bloom[0], shared->light.texture, 0, error);
    for (int i = 1; ok && i < shared->bloom_levels; i++)
        ok =
            compute(shared, RFX_PROGRAM_BLOOM_DOWNSAMPLE, bloom[i], bloom[i - 1].texture, 0, error);
    for (int i = shared->bloom_levels - 2; ok && i >= 0; i--)
        ok = compute(shared, RFX_PROGRAM_BLOOM_UPSAMPLE, bloom[i], 0, bloom[i + 1].texture, error);
    return ok;
}

bool rfx_gpu_draw_frame(rfx_gpu_resources *shared, GLuint frame_heap,
                        const rfx_uploaded_pass *uploaded, bool blooms, rfx_error *error)
{
    const rfx_gl *gl = &shared->gpu->gl;
    const GLuint light = shared->light.texture, samples = shared->samples.texture;
    bind_heaps(shared, frame_heap, uploaded);
    bind_fbo(gl, shared->visibility_fbo, shared->depths, 1);
    gl->glClearBufferfv(GL_DEPTH, 0, &(GLfloat){RFX_NEAR_PLANE / RFX_FAR_PLANE});
    if (!draw_opaque(shared, uploaded, RFX_PROGRAM_VISIBILITY, error))
        return false;
    gl->glBindTextureUnit(GPU_SHADOWS, shared->shadows.texture);
    gl->glBindTextureUnit(GPU_DEPTHS, shared->depths.texture);
    gl->glBindTextureUnit(GPU_VISIBILITY, shared->visibility.texture);
    return compute(shared, RFX_PROGRAM_SHADE, shared->samples, 0, 0, error) &&
           (!uploaded->translucent_count || draw_translucent(shared, uploaded, error)) &&
           (light == samples ||
            compute(shared, RFX_PROGRAM_RESOLVE, shared->light, samples, 0, error)) &&
           (!blooms || draw_bloom(shared, error)) &&
           compute(shared, RFX_PROGRAM_ENCODE, shared->light, light, shared->bloom[0].texture,
                   error);
}
