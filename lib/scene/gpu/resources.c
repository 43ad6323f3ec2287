#include "scene/gpu/resources.h"

#include <stdlib.h>

static rfx_gpu_texture create_texture(const rfx_gl *gl, GLenum format, int width, int height)
{
    rfx_gpu_texture created = {0, width, height};
    gl->glCreateTextures(GL_TEXTURE_2D, 1, &created.texture);
    gl->glTextureStorage2D(created.texture, 1, format, width, height);
    gl->glTextureParameteri(created.texture, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    gl->glTextureParameteri(created.texture, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    return created;
}

static rfx_gpu_texture create_samples(const rfx_gpu_resources *shared, GLenum format, int width,
                                      int height)
{
    const rfx_gl *gl = &shared->gpu->gl;
    if (!shared->multisampled)
        return create_texture(gl, format, width, height);
    rfx_gpu_texture created = {0, width, height};
    gl->glCreateTextures(GL_TEXTURE_2D_MULTISAMPLE, 1, &created.texture);
    gl->glTextureStorage2DMultisample(created.texture, RFX_MAX_SAMPLES, format, width, height,
                                      GL_TRUE);
    return created;
}

static GLuint create_fbo(const rfx_gl *gl, GLuint colors, GLuint depths)
{
    GLuint fbo;
    gl->glCreateFramebuffers(1, &fbo);
    gl->glNamedFramebufferTexture(fbo, GL_COLOR_ATTACHMENT0, colors, 0);
    gl->glNamedFramebufferTexture(fbo, GL_DEPTH_ATTACHMENT, depths, 0);
    return fbo;
}

/* A side of 0 gives the smallest texture. */
static rfx_gpu_shadows create_shadows(const rfx_gl *gl, int side)
{
    const rfx_gpu_texture depths = create_texture(gl, GL_DEPTH_COMPONENT32F, RFX_MAX(side, 1),
                                                  RFX_MAX(RFX_SHADOW_MAPS * side, 1));
    return (rfx_gpu_shadows){depths, create_fbo(gl, 0, depths.texture)};
}

static void free_shadows(const rfx_gl *gl, const rfx_gpu_shadows *shadows)
{
    gl->glDeleteFramebuffers(1, &shadows->fbo);
    gl->glDeleteTextures(1, &shadows->depths.texture);
}

static rfx_gpu_buffers create_buffers(const rfx_gpu_resources *shared, int width, int height)
{
    const rfx_gl *gl = &shared->gpu->gl;
    rfx_gpu_buffers buffers = {.depths =
                                   create_samples(shared, GL_DEPTH_COMPONENT32F, width, height)};
    buffers.visibility = create_samples(shared, GL_R32UI, width, height);
    buffers.samples = create_samples(shared, GL_RGBA16F, width, height);
    buffers.extras = create_texture(gl, GL_RGBA32F, width, height);
    buffers.visibility_fbo = create_fbo(gl, buffers.visibility.texture, buffers.depths.texture);
    buffers.translucent_fbo = create_fbo(gl, buffers.samples.texture, buffers.depths.texture);
    return buffers;
}

static void free_buffers(const rfx_gl *gl, const rfx_gpu_buffers *buffers)
{
    const GLuint fbos[] = {buffers->visibility_fbo, buffers->translucent_fbo};
    const GLuint textures[] = {buffers->extras.texture, buffers->depths.texture,
                               buffers->visibility.texture, buffers->samples.texture};
    gl->glDeleteFramebuffers(RFX_COUNT(fbos), fbos);
    gl->glDeleteTextures(RFX_COUNT(textures), textures);
}

static rfx_gpu_texture create_half_size(const rfx_gpu_resources *shared)
{
    return create_texture(&shared->gpu->gl, GL_RGBA32F, rfx_bloom_side(shared->width, 0),
                          rfx_bloom_side(shared->height, 0));
}

static bool create_textures(rfx_gpu_resources *shared, rfx_gpu_target_params params,
                            rfx_error *error)
{
    const rfx_gl *gl = &shared->gpu->gl;
    const int side = RFX_MAX(params.antialias, 1);
    const int width = params.width * side, height = params.height * side;
    if (RFX_MAX(width, height) > gl->max_texture_size)
        return rfx_fail(error, "the GPU's limit is %d samples a side", gl->max_texture_size);
    shared->multisampled = params.antialias == 1;
    shared->width = params.width;
    shared->height = params.height;
    shared->still_shadows = create_shadows(gl, params.shadow_side);
    shared->moving_shadows = create_shadows(gl, params.shadow_side);
    shared->camera = create_buffers(shared, width, height);
    if (params.mirror.width) {
        shared->mirrored = create_buffers(shared, params.mirror.width, params.mirror.height);
        shared->mirror = create_texture(gl, GL_RGBA32F, params.mirror.width, params.mirror.height);
    }
    RFX_EACH (occlusion, shared->occlusion, 2)
        *occlusion = create_half_size(shared);
    if (params.blurs) {
        shared->unblurred = create_half_size(shared);
        shared->blurred = create_half_size(shared);
        shared->blur_weights = create_half_size(shared);
    }
    shared->bloom_levels = rfx_bloom_levels(params.width, params.height);
    for (int i = 0; i < shared->bloom_levels; i++)
        shared->bloom[i] = create_texture(gl, GL_RGBA32F, rfx_bloom_side(params.width, i),
                                          rfx_bloom_side(params.height, i));
    return rfx_gl_check(gl, error) &&
           rfx_gpu_heap_add(gl, &shared->static_heap, NULL, NULL, 0, &(Address){0}, error);
}

rfx_gpu_resources *rfx_gpu_resources_acquire(rfx_gpu *gpu, rfx_gpu_target_params params,
                                             rfx_error *error)
{
    rfx_gpu_resources *shared = gpu->resources;
    while (shared && shared->scene != params.scene)
        shared = shared->next;
    if (shared) {
        shared->references++;
        return shared;
    }
    if (!(shared = rfx_alloc(1, sizeof *shared, error)))
        return NULL;
    *shared = (rfx_gpu_resources){gpu, params.scene, .references = 1, .next = gpu->resources};
    gpu->resources = shared;
    if (create_textures(shared, params, error))
        return shared;
    rfx_gpu_resources_release(shared);
    return NULL;
}

void rfx_gpu_resources_release(rfx_gpu_resources *shared)
{
    if (!shared || --shared->references > 0)
        return;
    const rfx_gl *gl = &shared->gpu->gl;
    rfx_gpu_resources **link = &shared->gpu->resources;
    while (*link != shared)
        link = &(*link)->next;
    *link = shared->next;
    const GLuint textures[] = {shared->mirror.texture,       shared->occlusion[0].texture,
                               shared->occlusion[1].texture, shared->unblurred.texture,
                               shared->blurred.texture,      shared->blur_weights.texture};
    free_buffers(gl, &shared->camera);
    free_buffers(gl, &shared->mirrored);
    free_shadows(gl, &shared->still_shadows);
    free_shadows(gl, &shared->moving_shadows);
    gl->glDeleteTextures(RFX_COUNT(textures), textures);
    RFX_EACH (level, shared->bloom, shared->bloom_levels)
        gl->glDeleteTextures(1, &level->texture);
    rfx_gpu_heap_free(gl, &shared->static_heap);
    free(shared);
}
