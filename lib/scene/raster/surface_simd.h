/* What a triangle looks like at the pixels that it covers, and putting that into the tile. */
#ifndef RFX_SCENE_RASTER_SURFACE_SIMD_H
#define RFX_SCENE_RASTER_SURFACE_SIMD_H

#include "scene/raster/block_simd.h"
#include "scene/raster/setup.h"
#include "scene/raster/texture_simd.h"

/* A triangle whose blocks are on their way. */
typedef struct surface {
    const rfx_draw *draw;
    uint32_t number;
    triangle_setup setup;
    varying inverses; /* of w and of the altered depth, which are linear on the screen */
    varying point;
    bool dressed; /* the rest is worked out only if some of it survives the dissolve */
    varying color, normal;
} surface;

/* The pixels of one triangle in one block. */
typedef struct fragments {
    mask live;
    real inverse_depth, depth, decay;
    real shares[2]; /* of the second and third corners, in the world */
    surface *surface;
    int at;
} fragments;

INLINE real value_of(const varying *values, int component, const real shares[2])
{
    return values->first[component] + shares[0] * values->changes[0][component] +
           shares[1] * values->changes[1][component];
}

INLINE Vec vec_from(const varying *values, const real shares[2])
{
    return vec(value_of(values, 0, shares), value_of(values, 1, shares),
               value_of(values, 2, shares));
}

INLINE void dress(surface *face)
{
    const rfx_draw *draw = face->draw;
    const rfx_vertex *a = face->setup.corners[0], *b = face->setup.corners[1],
                     *c = face->setup.corners[2];
    const rfx_quad tint = draw->material->color;
    face->dressed = true;
    face->color = draw->has_color ? varying_of(a->color * tint, b->color * tint, c->color * tint)
                                  : (varying){.first = tint};
    const float side = face->setup.back_facing ? -1 : 1;
    const rfx_quad turn = {side, side, side, 1};
    face->normal = draw->needs_normals
                       ? varying_of(a->normal * turn, b->normal * turn, c->normal * turn)
                       : (varying){0};
    if (draw->oriented && draw->mesh->flat) {
        const rfx_vec facing =
            rfx_cross(rfx_vec_of(face->point.changes[1]), rfx_vec_of(face->point.changes[0]));
        face->normal.first = rfx_quad_of(facing, face->normal.first[3]);
        for (int k = 0; k < 2; k++)
            face->normal.changes[k] = (rfx_quad){0, 0, 0, face->normal.changes[k][3]};
    }
}

/* The squared length in texels of one pixel's step, which changes the screen's shares by these
 * rates. */
INLINE real squared_step(const fragments *block, const rfx_mip *size, float second_rate,
                         float third_rate)
{
    const surface *face = block->surface;
    const float rates[] = {second_rate, third_rate};
    const float inverse_w_rate =
        rates[0] * face->inverses.changes[0][0] + rates[1] * face->inverses.changes[1][0];
    real u = R(0), v = R(0);
    for (int k = 0; k < 2; k++) {
        const real rate =
            (rates[k] * face->setup.corners[k + 1]->inverse_w - block->shares[k] * inverse_w_rate) *
            block->depth;
        u += rate * (face->point.changes[k][3] * size->width);
        v += rate * (face->normal.changes[k][3] * size->height);
    }
    return u * u + v * v;
}

INLINE Rgba texel_for(const rfx_texture *texture, const fragments *block)
{
    const surface *face = block->surface;
    const plane *rates = face->setup.shares;
    const real footprint =
        greater(squared_step(block, texture->mips, rates[0].across, rates[1].across),
                squared_step(block, texture->mips, rates[0].down, rates[1].down));
    return read_texture(texture, texture->sampling, value_of(&face->point, 3, block->shares),
                        value_of(&face->normal, 3, block->shares), footprint, block->live);
}

/* A flat surface faces at most three of the six ways, and the others add nothing. */
INLINE Vec gradients_for(const rfx_exposure *exposure, const Gradient gradients[RFX_WAYS],
                         const fragments *block)
{
    const surface *face = block->surface;
    const rfx_quad origin = face->draw->gradient_origin;
    const Vec point =
        vec_minus(vec_scaled(vec_from(&face->point, block->shares), R((float)exposure->unit)),
                  vec(R(origin[0]), R(origin[1]), R(origin[2])));
    const Vec normal = vec_unit(vec_from(&face->normal, block->shares));
    const real facings[RFX_WAYS] = {normal.x, -normal.x, normal.y, -normal.y, normal.z, -normal.z};
    Vec sum = vec(R(0), R(0), R(0));
    for (int way = 0; way < RFX_WAYS; way++)
        if (v_any(facings[way] > 0))
            sum = vec_plus(sum, gradient_color(gradients[way], point, facings[way]));
    return sum;
}

/* An opaque surface is lit later, once it is known to show. */
INLINE void keep_opaque(const rfx_exposure *exposure, const fragments *block, mask live, Vec color,
                        rfx_tile *tile)
{
    const surface *face = block->surface;
    const int at = block->at;
    update_plane(tile->inverse_depth, at, live, block->inverse_depth);
    update_plane(tile->number, at, live, (real)v_splat(face->number));
    if (exposure->pass != RFX_LIT_PASS) {
        update_planes(tile->color, at, live, with_glow(color, glow_of(block->decay)));
        return;
    }
    update_planes(tile->color, at, live, color);
    update_planes(tile->normal, at, live, vec_from(&face->normal, block->shares));
    update_planes(tile->point, at, live, vec_from(&face->point, block->shares));
    update_plane(tile->glow, at, live, glow_of(block->decay));
    update_plane(tile->lit, at, live, R(face->draw->lit));
}

/* By now the tile's colours are final and premultiplied. */
INLINE void blend_over(const rfx_exposure *exposure, const fragments *block, Vec color, real alpha,
                       rfx_tile *tile)
{
    const surface *face = block->surface;
    if (exposure->pass == RFX_LIT_PASS)
        color = shaded(
            exposure->look, exposure->shadows, color, vec_from(&face->normal, block->shares),
            vec_from(&face->point, block->shares), glow_of(block->decay), R(face->draw->lit) > 0);
    else
        color = vec_saturated(with_glow(color, glow_of(block->decay)));
    update_planes(tile->color, block->at, block->live,
                  vec_between(load_planes(tile->color, block->at), color, alpha));
    update_plane(tile->alpha, block->at, block->live,
                 between(load_plane(tile->alpha, block->at), R(1), alpha));
}

INLINE void put_in_tile(const rfx_exposure *exposure, const fragments *block, rfx_tile *tile)
{
    surface *face = block->surface;
    const rfx_material *material = face->draw->material;
    if (!face->dressed)
        dress(face);
    Vec color = vec_from(&face->color, block->shares);
    real alpha = material->alpha == RFX_OPAQUE ? R(1) : value_of(&face->color, 3, block->shares);
    if (material->gradients)
        color = vec_times(color, gradients_for(exposure, material->gradients, block));
    if (material->texture) {
        const Rgba texel = texel_for(material->texture, block);
        color = vec_times(color, vec(texel.channels[0], texel.channels[1], texel.channels[2]));
        alpha *= texel.channels[3];
    }
    if (material->alpha == RFX_BLENDED) {
        blend_over(exposure, block, color, saturated(alpha), tile);
        return;
    }
    /* Other blocks may have landed since this one was first tested. */
    mask live =
        block->live & is_nearer(tile, block->at, block->inverse_depth, (vint)v_splat(face->number));
    if (material->alpha == RFX_MASKED)
        live &= alpha >= material->cutoff;
    keep_opaque(exposure, block, live, color, tile);
}

#endif
