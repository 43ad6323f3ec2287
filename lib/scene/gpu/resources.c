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

static GLuint create_fbo(const rfx_gl *gl, GLuint colors, GLuint depths)
{
    GLuint fbo;
    gl->glCreateFramebuffers(1, &fbo);
    gl->glNamedFramebufferTexture(fbo, GL_COLOR_ATTACHMENT0, colors, 0);
    gl->glNamedFramebufferTexture(fbo, GL_DEPTH_ATTACHMENT, depths, 0);
    return fbo;
}

static bool create_textures(rfx_gpu_resources *resources, rfx_gpu_target_params params,
                            rfx_error *error)
{
    const rfx_gl *gl = &resources->gpu->gl;
    const int side = RFX_MAX(params.antialias, 1), shadow_side = RFX_MAX(params.shadow_side, 1);
    const int width = params.width * side, height = params.height * side;
    if (RFX_MAX(width, height) > gl->max_texture_size)
        return rfx_fail(error, "the GPU's limit is %d samples a side", gl->max_texture_size);
    resources->shadows = create_texture(gl, GL_DEPTH_COMPONENT32F, shadow_side, shadow_side);
    resources->depths = create_texture(gl, GL_DEPTH_COMPONENT32F, width, height);
    resources->visibility = create_texture(gl, GL_R32UI, width, height);
    resources->light = resources->samples = create_texture(gl, GL_RGBA32F, width, height);
    if (side > 1)
        resources->light = create_texture(gl, GL_RGBA32F, params.width, params.height);
    resources->bloom_levels = rfx_bloom_levels(params.width, params.height);
    for (int i = 0; i < resources->bloom_levels; i++)
        resources->bloom[i] = create_texture(gl, GL_RGBA32F, rfx_bloom_side(params.width, i),
                                             rfx_bloom_side(params.height, i));
    resources->shadow_fbo = create_fbo(gl, 0, resources->shadows.texture);
    resources->visibility_fbo =
        create_fbo(gl, resources->visibility.texture, resources->depths.texture);
    resources->translucent_fbo =
        create_fbo(gl, resources->samples.texture, resources->depths.texture);
    return rfx_gl_check(gl, error) &&
           rfx_gpu_heap_add(gl, &resources->static_heap, NULL, NULL, 0, &(Address){0}, error);
}

rfx_gpu_resources *rfx_gpu_resources_acquire(rfx_gpu *gpu, rfx_gpu_target_params params,
                                             rfx_error *error)
{
    rfx_gpu_resources *resources = gpu->resources;
    while (resources && resources->scene != params.scene)
        resources = resources->next;
    if (resources) {
        resources->references++;
        return resources;
    }
    if (!(resources = rfx_alloc(1, sizeof *resources, error)))
        return NULL;
    *resources = (rfx_gpu_resources){gpu, params.scene, .references = 1, .next = gpu->resources};
    gpu->resources = resources;
    if (create_textures(resources, params, error))
        return resources;
    rfx_gpu_resources_release(resources);
    return NULL;
}

void rfx_gpu_resources_release(rfx_gpu_resources *resources)
{
    if (!resources || --resources->references > 0)
        return;
    const rfx_gl *gl = &resources->gpu->gl;
    rfx_gpu_resources **link = &resources->gpu->resources;
    while (*link != resources)
        link = &(*link)->next;
    *link = resources->next;
    const GLuint fbos[] = {resources->shadow_fbo, resources->visibility_fbo,
                           resources->translucent_fbo};
    const GLuint textures[] = {resources->shadows.texture, resources->depths.texture,
                               resources->visibility.texture, resources->samples.texture,
                               resources->light.texture};
    gl->glDeleteFramebuffers(RFX_COUNT(fbos), fbos);
    gl->glDeleteTextures(RFX_COUNT(textures), textures);
    RFX_EACH (level, resources->bloom, resources->bloom_levels)
        gl->glDeleteTextures(1, &level->texture);
    rfx_gpu_heap_free(gl, &resources->static_heap);
    free(resources);
}
