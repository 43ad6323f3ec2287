#include "scene/gpu/resources.h"

#include <stdlib.h>

static rfx_gpu_plane new_plane(const rfx_gl *gl, GLenum format, int width, int height)
{
    rfx_gpu_plane plane = {0, width, height};
    gl->glCreateTextures(GL_TEXTURE_2D, 1, &plane.texture);
    gl->glTextureStorage2D(plane.texture, 1, format, width, height);
    gl->glTextureParameteri(plane.texture, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    gl->glTextureParameteri(plane.texture, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    return plane;
}

static GLuint new_frame(const rfx_gl *gl, GLuint colors, GLuint depths)
{
    GLuint frame;
    gl->glCreateFramebuffers(1, &frame);
    gl->glNamedFramebufferTexture(frame, GL_COLOR_ATTACHMENT0, colors, 0);
    gl->glNamedFramebufferTexture(frame, GL_DEPTH_ATTACHMENT, depths, 0);
    return frame;
}

static bool furnish(rfx_gpu_set *set, rfx_canvas_plan plan, rfx_error *error)
{
    const rfx_gl *gl = &set->gpu->gl;
    const int side = RFX_MAX(plan.antialias, 1), shadow_side = RFX_MAX(plan.shadow_side, 1);
    const int width = plan.width * side, height = plan.height * side;
    if (RFX_MAX(width, height) > gl->longest_side)
        return rfx_fail(error, "the GPU's limit is %d samples a side", gl->longest_side);
    set->shadows = new_plane(gl, GL_DEPTH_COMPONENT32F, shadow_side, shadow_side);
    set->depths = new_plane(gl, GL_DEPTH_COMPONENT32F, width, height);
    set->seen = new_plane(gl, GL_R32UI, width, height);
    set->light = set->samples = new_plane(gl, GL_RGBA32F, width, height);
    if (side > 1)
        set->light = new_plane(gl, GL_RGBA32F, plan.width, plan.height);
    set->bloom_levels = rfx_bloom_levels(plan.width, plan.height);
    for (int i = 0; i < set->bloom_levels; i++)
        set->bloom[i] = new_plane(gl, GL_RGBA32F, rfx_bloom_side(plan.width, i),
                                  rfx_bloom_side(plan.height, i));
    set->shadow_frame = new_frame(gl, 0, set->shadows.texture);
    set->cover_frame = new_frame(gl, set->seen.texture, set->depths.texture);
    set->veil_frame = new_frame(gl, set->samples.texture, set->depths.texture);
    return rfx_gl_check(gl, error) &&
           rfx_store_add(gl, &set->kept, NULL, NULL, 0, &(Address){0}, error);
}

rfx_gpu_set *rfx_take_set(rfx_gpu *gpu, rfx_canvas_plan plan, rfx_error *error)
{
    rfx_gpu_set *set = gpu->sets;
    while (set && set->scene != plan.scene)
        set = set->next;
    if (set) {
        set->users++;
        return set;
    }
    if (!(set = rfx_alloc(1, sizeof *set, error)))
        return NULL;
    *set = (rfx_gpu_set){gpu, plan.scene, .users = 1, .next = gpu->sets};
    gpu->sets = set;
    if (furnish(set, plan, error))
        return set;
    rfx_return_set(set);
    return NULL;
}

void rfx_return_set(rfx_gpu_set *set)
{
    if (!set || --set->users > 0)
        return;
    const rfx_gl *gl = &set->gpu->gl;
    rfx_gpu_set **link = &set->gpu->sets;
    while (*link != set)
        link = &(*link)->next;
    *link = set->next;
    const GLuint frames[] = {set->shadow_frame, set->cover_frame, set->veil_frame};
    const GLuint textures[] = {set->shadows.texture, set->depths.texture, set->seen.texture,
                               set->samples.texture, set->light.texture};
    gl->glDeleteFramebuffers(RFX_COUNT(frames), frames);
    gl->glDeleteTextures(RFX_COUNT(textures), textures);
    RFX_EACH (level, set->bloom, set->bloom_levels)
        gl->glDeleteTextures(1, &level->texture);
    rfx_store_free(gl, &set->kept);
    free(set);
}
