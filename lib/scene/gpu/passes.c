/* A frame: shadows, which triangle each sample sees, its light, the veils, bloom, and pixels. */
#include "scene/gpu/resources.h"

/* Clearing a shadow map can take longer than drawing it. So each is drawn over the last, with
 * values 2^12 times as great, beside which the old ones lie past the far plane. That changes no
 * mantissa. */
enum { BITS_PER_SHADOW_MAP = 12, SHADOW_MAPS_PER_CLEAR = 8 };

static GLintptr offset_of(Address address)
{
    return (GLintptr)(address * sizeof(Quad));
}

static bool use(const rfx_gpu_set *set, rfx_program program, rfx_error *error)
{
    return rfx_use_program(&set->gpu->gl, &set->gpu->programs, program, error);
}

static void bind_stores(const rfx_gpu_set *set, GLuint fresh, const rfx_uploaded *sent)
{
    const rfx_gl *gl = &set->gpu->gl;
    gl->glBindBufferBase(GL_SHADER_STORAGE_BUFFER, GPU_KEPT_STORE, set->kept.buffer);
    gl->glBindBufferBase(GL_SHADER_STORAGE_BUFFER, GPU_FRESH_STORE, fresh);
    gl->glBindBufferRange(GL_SHADER_STORAGE_BUFFER, GPU_DRAWS, fresh, offset_of(sent->draws),
                          (GLsizeiptr)RFX_MAX(sent->draw_count * sizeof(Draw), sizeof(Quad)));
    gl->glBindBufferRange(GL_SHADER_STORAGE_BUFFER, GPU_EXPOSURE, fresh, offset_of(sent->exposure),
                          sizeof(Exposure));
    gl->glBindBufferRange(GL_UNIFORM_BUFFER, GPU_EXPOSURE, fresh, offset_of(sent->exposure),
                          sizeof(Exposure));
    gl->glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, set->kept.buffer);
    gl->glBindBuffer(GL_DRAW_INDIRECT_BUFFER, fresh);
    gl->glBindVertexBuffer(0, fresh, offset_of(sent->instances), sizeof(rfx_instance_record));
}

static void start_frame(const rfx_gl *gl, GLuint frame, rfx_gpu_plane depths, float range)
{
    gl->glBindFramebuffer(GL_FRAMEBUFFER, frame);
    gl->glViewport(0, 0, depths.width, depths.height);
    gl->glDisable(GL_BLEND);
    gl->glDepthMask(GL_TRUE);
    gl->glDepthRange(0, range);
}

static bool draw_solids(const rfx_gpu_set *set, const rfx_uploaded *sent, rfx_program whole,
                        rfx_error *error)
{
    const rfx_gl *gl = &set->gpu->gl;
    size_t offset = (size_t)offset_of(sent->commands);
    for (unsigned state = 0; state < RFX_STATES;
         offset += sent->commands_in[state++] * sizeof(rfx_command)) {
        if (!sent->commands_in[state])
            continue;
        if (!use(set,
                 state & RFX_IS_MASKED      ? RFX_COVER_MASKED
                 : state & RFX_MAY_DISSOLVE ? RFX_COVER_FAR
                                            : whole,
                 error))
            return false;
        (state & RFX_CULLS_BACKS ? gl->glEnable : gl->glDisable)(GL_CULL_FACE);
        /* The rows run downward, which turns the winding round. */
        gl->glFrontFace(state & RFX_WINDS_BACKWARD ? GL_CCW : GL_CW);
        gl->glMultiDrawElementsIndirect(GL_TRIANGLES, GL_UNSIGNED_INT,
                                        (const void *)offset, // NOLINT(performance-no-int-to-ptr)
                                        (GLsizei)sent->commands_in[state], 0);
    }
    return true;
}

static int maps_since_clear(const rfx_gpu_set *set)
{
    return (int)((set->shadow_maps - 1) % SHADOW_MAPS_PER_CLEAR);
}

float rfx_shadow_range(const rfx_gpu_set *set)
{
    return ldexpf(1, BITS_PER_SHADOW_MAP * (maps_since_clear(set) + 1 - SHADOW_MAPS_PER_CLEAR));
}

bool rfx_cast_shadows(rfx_gpu_set *set, GLuint fresh, const rfx_uploaded *sent, rfx_error *error)
{
    bind_stores(set, fresh, sent);
    start_frame(&set->gpu->gl, set->shadow_frame, set->shadows, rfx_shadow_range(set));
    if (maps_since_clear(set) == 0)
        set->gpu->gl.glClearBufferfv(GL_DEPTH, 0, &(GLfloat){0});
    return draw_solids(set, sent, RFX_SHADOW, error);
}

static bool draw_veils(const rfx_gpu_set *set, const rfx_uploaded *sent, rfx_error *error)
{
    const rfx_gl *gl = &set->gpu->gl;
    if (!use(set, RFX_VEIL, error))
        return false;
    gl->glBindFramebuffer(GL_FRAMEBUFFER, set->veil_frame);
    gl->glEnable(GL_BLEND);
    gl->glDisable(GL_CULL_FACE);
    gl->glDepthMask(GL_FALSE);
    gl->glDrawArraysInstancedBaseInstance(GL_TRIANGLES, 0, 3, (GLsizei)sent->veil_count,
                                          (GLuint)sent->solid_count);
    return true;
}

/* `source` and `wider` are textures, or 0. */
static bool compute(const rfx_gpu_set *set, rfx_program program, rfx_gpu_plane target,
                    GLuint source, GLuint wider, rfx_error *error)
{
    const rfx_gl *gl = &set->gpu->gl;
    if (!use(set, program, error))
        return false;
    gl->glBindTextureUnit(GPU_SOURCE, source);
    gl->glBindTextureUnit(GPU_WIDER, wider);
    gl->glBindImageTexture(0, target.texture, 0, GL_FALSE, 0, GL_READ_WRITE, GL_RGBA32F);
    gl->glDispatchCompute((GLuint)RFX_CEIL_DIV(target.width, GPU_GROUP_SIDE),
                          (GLuint)RFX_CEIL_DIV(target.height, GPU_GROUP_SIDE), 1);
    gl->glMemoryBarrier(program == RFX_PRINT
                            ? GL_CLIENT_MAPPED_BUFFER_BARRIER_BIT
                            : GL_TEXTURE_FETCH_BARRIER_BIT | GL_SHADER_IMAGE_ACCESS_BARRIER_BIT |
                                  GL_FRAMEBUFFER_BARRIER_BIT);
    return true;
}

static bool spread_bloom(const rfx_gpu_set *set, rfx_error *error)
{
    const rfx_gpu_plane *bloom = set->bloom;
    bool going = compute(set, RFX_START_BLOOM, bloom[0], set->light.texture, 0, error);
    for (int i = 1; going && i < set->bloom_levels; i++)
        going = compute(set, RFX_NARROW_BLOOM, bloom[i], bloom[i - 1].texture, 0, error);
    for (int i = set->bloom_levels - 2; going && i >= 0; i--)
        going = compute(set, RFX_WIDEN_BLOOM, bloom[i], 0, bloom[i + 1].texture, error);
    return going;
}

bool rfx_draw_set(rfx_gpu_set *set, GLuint fresh, const rfx_uploaded *sent, bool blooms,
                  rfx_error *error)
{
    const rfx_gl *gl = &set->gpu->gl;
    const GLuint light = set->light.texture, samples = set->samples.texture;
    bind_stores(set, fresh, sent);
    start_frame(gl, set->cover_frame, set->depths, 1);
    gl->glClearBufferfv(GL_DEPTH, 0, &(GLfloat){RFX_NEAR / RFX_FAR});
    if (!draw_solids(set, sent, RFX_COVER, error))
        return false;
    gl->glBindTextureUnit(GPU_SHADOWS, set->shadows.texture);
    gl->glBindTextureUnit(GPU_DEPTHS, set->depths.texture);
    gl->glBindTextureUnit(GPU_SEEN, set->seen.texture);
    return compute(set, RFX_SHADE, set->samples, 0, 0, error) &&
           (!sent->veil_count || draw_veils(set, sent, error)) &&
           (light == samples || compute(set, RFX_GATHER, set->light, samples, 0, error)) &&
           (!blooms || spread_bloom(set, error)) &&
           compute(set, RFX_PRINT, set->light, light, set->bloom[0].texture, error);
}
