/* Interpolates a triangle's attributes and textures, and writes its fragments to the tile. */
#ifndef RFX_SCENE_RASTER_SURFACE_SIMD_H
#define RFX_SCENE_RASTER_SURFACE_SIMD_H

#include "scene/raster/block_simd.h"
#include "scene/raster/setup.h"
#include "scene/raster/texture_simd.h"

/* A triangle that has blocks in the fragment queue. */
typedef struct surface {
    const rfx_draw_call *draw;
    uint32_t id;
    triangle_setup setup;
    varying inverses; /* 1 / w and 1 / wobbled depth, which are linear on the screen */
    varying point;
    bool has_attributes; /* the fields below are set only once a fragment survives */
    varying color, normal;
} surface;

/* The pixels of one triangle in one block. */
typedef struct fragment_block {
    mask live;
    real inverse_depth, depth, decay;
    real weights[2]; /* perspective-correct barycentrics of corners 1 and 2 */
    surface *surface;
    int offset;
} fragment_block;

INLINE real interpolate(const varying *values, int component, const real weights[2])
{
    return values->first[component] + weights[0] * values->deltas[0][component] +
           weights[1] * values->deltas[1][component];
}

INLINE Vec interpolate3(const varying *values, const real weights[2])
{
    return vec(interpolate(values, 0, weights), interpolate(values, 1, weights),
               interpolate(values, 2, weights));
}

INLINE void setup_attributes(surface *surf)
{
    const rfx_draw_call *draw = surf->draw;
    const rfx_raster_vertex *a = surf->setup.corners[0], *b = surf->setup.corners[1],
                            *c = surf->setup.corners[2];
    const rfx_vec4 tint = draw->material->color;
    surf->has_attributes = true;
    surf->color = draw->has_color ? make_varying(a->color * tint, b->color * tint, c->color * tint)
                                  : (varying){.first = tint};
    const float side = surf->setup.back_facing ? -1 : 1;
    const rfx_vec4 flip = {side, side, side, 1};
    surf->normal = draw->needs_normals
                       ? make_varying(a->normal * flip, b->normal * flip, c->normal * flip)
                       : (varying){0};
    if (draw->uses_normal && draw->mesh->flat) {
        const rfx_vec3 facing = rfx_vec3_cross(rfx_vec4_xyz(surf->point.deltas[1]),
                                               rfx_vec4_xyz(surf->point.deltas[0]));
        surf->normal.first = rfx_vec4_make(facing, surf->normal.first[3]);
        for (int k = 0; k < 2; k++)
            surf->normal.deltas[k] = (rfx_vec4){0, 0, 0, surf->normal.deltas[k][3]};
    }
}

/* The squared length in texels of a one-pixel step, given the screen barycentrics' rates. */
INLINE real squared_step(const fragment_block *block, const rfx_mip *size, float second_rate,
                         float third_rate)
{
    const surface *surf = block->surface;
    const float rates[] = {second_rate, third_rate};
    const float inverse_w_rate =
        rates[0] * surf->inverses.deltas[0][0] + rates[1] * surf->inverses.deltas[1][0];
    real u = R(0), v = R(0);
    for (int k = 0; k < 2; k++) {
        const real rate = (rates[k] * surf->setup.corners[k + 1]->inverse_w -
                           block->weights[k] * inverse_w_rate) *
                          block->depth;
        u += rate * (surf->point.deltas[k][3] * size->width);
        v += rate * (surf->normal.deltas[k][3] * size->height);
    }
    return u * u + v * v;
}

INLINE Rgba sample_texture(const rfx_texture *texture, const fragment_block *block)
{
    const surface *surf = block->surface;
    const plane *rates = surf->setup.weights;
    const real footprint = maximum(squared_step(block, texture->mips, rates[0].dx, rates[1].dx),
                                   squared_step(block, texture->mips, rates[0].dy, rates[1].dy));
    return read_texture(texture, texture->sampling, interpolate(&surf->point, 3, block->weights),
                        interpolate(&surf->normal, 3, block->weights), footprint, block->live);
}

/* A flat surface faces at most three of the six directions, so the others are skipped. */
INLINE Vec sample_gradients(const rfx_render_pass *pass, const Gradient gradients[RFX_DIRECTIONS],
                            const fragment_block *block)
{
    const surface *surf = block->surface;
    const rfx_vec4 origin = surf->draw->gradient_origin;
    const Vec point =
        vec_sub(vec_scale(interpolate3(&surf->point, block->weights), R((float)pass->unit)),
                vec(R(origin[0]), R(origin[1]), R(origin[2])));
    const Vec normal = vec_normalize(interpolate3(&surf->normal, block->weights));
    const real facings[RFX_DIRECTIONS] = {normal.x,  -normal.x, normal.y,
                                          -normal.y, normal.z,  -normal.z};
    Vec sum = vec(R(0), R(0), R(0));
    for (int direction = 0; direction < RFX_DIRECTIONS; direction++)
        if (v_any(facings[direction] > 0))
            sum = vec_add(sum, gradient_color(gradients[direction], point, facings[direction]));
    return sum;
}

/* Deferred shading: opaque fragments only fill the G-buffer, and are lit later. */
INLINE void write_opaque(const rfx_render_pass *pass, const fragment_block *block, mask live,
                         Vec color, rfx_tile *tile)
{
    const surface *surf = block->surface;
    const int offset = block->offset;
    update_plane(tile->inverse_depth, offset, live, block->inverse_depth);
    update_plane(tile->id, offset, live, (real)v_splat(surf->id));
    if (pass->kind != RFX_PASS_LIT) {
        update_planes(tile->color, offset, live, with_glow(color, glow_of(block->decay)));
        return;
    }
    update_planes(tile->color, offset, live, color);
    update_planes(tile->normal, offset, live, interpolate3(&surf->normal, block->weights));
    update_planes(tile->point, offset, live, interpolate3(&surf->point, block->weights));
    update_plane(tile->glow, offset, live, glow_of(block->decay));
    update_plane(tile->lit, offset, live, R(surf->draw->lit));
}

/* The tile has been shaded by now, and its colours are premultiplied. */
INLINE void blend_over(const rfx_render_pass *pass, const fragment_block *block, Vec color,
                       real alpha, rfx_tile *tile)
{
    const surface *surf = block->surface;
    if (pass->kind == RFX_PASS_LIT)
        color = shade_surface(pass->look, pass->shadows, color,
                              interpolate3(&surf->normal, block->weights),
                              interpolate3(&surf->point, block->weights), glow_of(block->decay),
                              R(surf->draw->lit) > 0);
    else
        color = vec_saturate(with_glow(color, glow_of(block->decay)));
    update_planes(tile->color, block->offset, block->live,
                  vec_lerp(load_planes(tile->color, block->offset), color, alpha));
    update_plane(tile->alpha, block->offset, block->live,
                 lerp(load_plane(tile->alpha, block->offset), R(1), alpha));
}

INLINE void write_fragments(const rfx_render_pass *pass, const fragment_block *block,
                            rfx_tile *tile)
{
    surface *surf = block->surface;
    const rfx_material *material = surf->draw->material;
    if (!surf->has_attributes)
        setup_attributes(surf);
    Vec color = interpolate3(&surf->color, block->weights);
    real alpha =
        material->alpha == RFX_ALPHA_OPAQUE ? R(1) : interpolate(&surf->color, 3, block->weights);
    if (material->gradients)
        color = vec_mul(color, sample_gradients(pass, material->gradients, block));
    if (material->maps[RFX_MAP_COLOR].texture) {
        const Rgba texel = sample_texture(material->maps[RFX_MAP_COLOR].texture, block);
        color = vec_mul(color, vec(texel.channels[0], texel.channels[1], texel.channels[2]));
        alpha *= texel.channels[3];
    }
    if (material->alpha == RFX_ALPHA_BLEND) {
        blend_over(pass, block, color, saturate(alpha), tile);
        return;
    }
    /* Test depth again, since other blocks may have been written after this one was queued. */
    mask live =
        block->live & is_nearer(tile, block->offset, block->inverse_depth, (vint)v_splat(surf->id));
    if (material->alpha == RFX_ALPHA_MASK)
        live &= alpha >= material->cutoff;
    write_opaque(pass, block, live, color, tile);
}

#endif
