/* Covering a triangle's pixels in a tile, a block at a time. */
#ifndef RFX_SCENE_RASTER_FRAGMENTS_SIMD_H
#define RFX_SCENE_RASTER_FRAGMENTS_SIMD_H

#include "scene/raster/setup.h"
#include "scene/raster/texture_simd.h"

enum { BLOCK_WIDTH = 4, BLOCK_HEIGHT = LANES / BLOCK_WIDTH };

/* Where a block starts in a tile's planes. */
INLINE int block_at(int x, int y)
{
    return y * RFX_TILE_WIDTH + x * BLOCK_HEIGHT;
}

INLINE real load_plane(const float *plane_start, int at)
{
    return (real)v_load(plane_start + at);
}

INLINE Vec load_planes(float planes[3][RFX_TILE_AREA], int at)
{
    return vec(load_plane(planes[0], at), load_plane(planes[1], at), load_plane(planes[2], at));
}

INLINE void update_plane(void *plane_start, int at, mask where, real value)
{
    float *block = (float *)plane_start + at;
    v_store(block, (vword)choose(where, value, (real)v_load(block)));
}

INLINE void update_planes(float planes[3][RFX_TILE_AREA], int at, mask where, Vec value)
{
    update_plane(planes[0], at, where, value.x);
    update_plane(planes[1], at, where, value.y);
    update_plane(planes[2], at, where, value.z);
}

/* What a triangle's pixels are made from. */
typedef struct surface_setup {
    varying inverses;   /* of w and of the altered depth, which are linear on the screen */
    float inverse_w[2]; /* at the second and third corners */
    varying point, color, normal;
} surface_setup;

INLINE surface_setup surface_of(const rfx_draw *draw, const triangle_setup *setup)
{
    const rfx_vertex *a = setup->corners[0], *b = setup->corners[1], *c = setup->corners[2];
    const rfx_quad tint = draw->shape->material->color;
    surface_setup surface = {
        .inverses = varying_of((rfx_quad){a->inverse_w, a->inverse_depth},
                               (rfx_quad){b->inverse_w, b->inverse_depth},
                               (rfx_quad){c->inverse_w, c->inverse_depth}),
        .inverse_w = {b->inverse_w, c->inverse_w},
        .point = varying_of(a->point, b->point, c->point),
        .color = draw->has_color ? varying_of(a->color * tint, b->color * tint, c->color * tint)
                                 : (varying){.first = tint},
    };
    if (draw->needs_normals) {
        const float side = setup->back_facing ? -1 : 1;
        const rfx_quad turn = {side, side, side, 1};
        surface.normal = varying_of(a->normal * turn, b->normal * turn, c->normal * turn);
    }
    if (draw->lit && draw->shape->mesh->flat) {
        const rfx_vec facing =
            rfx_cross(rfx_vec_of(surface.point.changes[1]), rfx_vec_of(surface.point.changes[0]));
        surface.normal.first = rfx_quad_of(facing, surface.normal.first[3]);
        for (int k = 0; k < 2; k++)
            surface.normal.changes[k] = (rfx_quad){0, 0, 0, surface.normal.changes[k][3]};
    }
    return surface;
}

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

/* The squared length in texels of one pixel's step, across the screen or down it. `rates` are that
 * step's changes to the shares on the screen. */
INLINE real squared_step(const surface_setup *surface, const rfx_mip *size, const float rates[2],
                         const real shares[2], real depth)
{
    const float inverse_w_rate =
        rates[0] * surface->inverses.changes[0][0] + rates[1] * surface->inverses.changes[1][0];
    real u = R(0), v = R(0);
    for (int k = 0; k < 2; k++) {
        const real rate = (rates[k] * surface->inverse_w[k] - shares[k] * inverse_w_rate) * depth;
        u += rate * (surface->point.changes[k][3] * size->width);
        v += rate * (surface->normal.changes[k][3] * size->height);
    }
    return u * u + v * v;
}

typedef struct fragments {
    mask live;
    real inverse_depth, alpha, glow;
    Vec color, point, normal;
} fragments;

INLINE void apply_texture(const rfx_texture *texture, const triangle_setup *setup,
                          const surface_setup *surface, const real shares[2], real depth,
                          fragments *block)
{
    const float across[] = {setup->shares[0].across, setup->shares[1].across},
                down[] = {setup->shares[0].down, setup->shares[1].down};
    const real footprint = greater(squared_step(surface, texture->mips, across, shares, depth),
                                   squared_step(surface, texture->mips, down, shares, depth));
    const texture_color texel =
        read_texture(texture, value_of(&surface->point, 3, shares),
                     value_of(&surface->normal, 3, shares), footprint, block->live);
    block->color =
        vec_times(block->color, vec(texel.channels[0], texel.channels[1], texel.channels[2]));
    block->alpha *= texel.channels[3];
}

/* Fills in a block that has passed the depth test. False if the dissolve leaves none of it. */
INLINE bool describe(const rfx_shot *shot, const rfx_draw *draw, const triangle_setup *setup,
                     const surface_setup *surface, const real on_screen[2], fragments *block)
{
    const rfx_material *material = draw->shape->material;
    const real depth = 1.0f / value_of(&surface->inverses, 0, on_screen);
    const real shares[2] = {on_screen[0] * surface->inverse_w[0] * depth,
                            on_screen[1] * surface->inverse_w[1] * depth};
    block->point = vec_from(&surface->point, shares);
    block->glow = R(0);
    if (v_any(block->live & (remoteness(shot->mirage, depth) > RFX_UNTOUCHED_DEPTH))) {
        const real decay = decay_at(shot->mirage, block->point, depth);
        block->live &= survives(decay);
        if (!v_any(block->live))
            return false;
        block->glow = glow_of(decay);
    }
    block->color = vec_from(&surface->color, shares);
    block->alpha = material->alpha == RFX_OPAQUE ? R(1) : value_of(&surface->color, 3, shares);
    if (material->texture)
        apply_texture(material->texture, setup, surface, shares, depth, block);
    if (material->alpha == RFX_MASKED)
        block->live &= block->alpha >= material->cutoff;
    block->normal = draw->lit ? vec_from(&surface->normal, shares) : vec(R(0), R(0), R(0));
    return true;
}

INLINE Vec with_glow(Vec color, real glow)
{
    return vec(color.x + glow, color.y + glow, color.z + glow);
}

/* An opaque surface is lit later, once it is known to show. */
INLINE void keep_opaque(const rfx_shot *shot, const rfx_draw *draw, const fragments *block,
                        vint number, rfx_tile *tile, int at)
{
    update_plane(tile->inverse_depth, at, block->live, block->inverse_depth);
    update_plane(tile->number, at, block->live, (real)number);
    if (!shot->lit) {
        update_planes(tile->color, at, block->live, with_glow(block->color, block->glow));
        return;
    }
    update_planes(tile->color, at, block->live, block->color);
    update_planes(tile->normal, at, block->live, block->normal);
    update_planes(tile->point, at, block->live, block->point);
    update_plane(tile->glow, at, block->live, block->glow);
    update_plane(tile->lit, at, block->live, R(draw->lit));
}

/* By now the tile's colours are final and premultiplied. */
INLINE void blend_over(const rfx_shot *shot, const rfx_draw *draw, const fragments *block,
                       rfx_tile *tile, int at)
{
    const Vec light = with_glow(
        draw->lit ? lit_color(shot->look, block->color, block->normal, block->point) : block->color,
        block->glow);
    const Vec color = vec(saturated(light.x), saturated(light.y), saturated(light.z));
    const real alpha = saturated(block->alpha);
    update_planes(tile->color, at, block->live,
                  vec_between(load_planes(tile->color, at), color, alpha));
    update_plane(tile->alpha, at, block->live, between(load_plane(tile->alpha, at), R(1), alpha));
}

INLINE real plane_at(plane values, real x, real y)
{
    return values.at + y * values.down + x * values.across;
}

/* `blends` is a constant, so that each kind gets code of its own. */
INLINE void cover(const rfx_shot *shot, const rfx_draw *draw, const triangle_setup *setup,
                  uint32_t triangle_number, bool blends, rfx_tile *tile)
{
    const surface_setup surface = surface_of(draw, setup);
    const vint number = (vint)v_splat(triangle_number);
    const int first_x = setup->left & -BLOCK_WIDTH, first_y = setup->top & -BLOCK_HEIGHT;
    const vint lane_x = (v_lane_numbers() & (BLOCK_WIDTH - 1)) + (first_x - setup->left);
    const vint lane_y = (v_lane_numbers() >> 2) + (first_y - setup->top);
    const edge_function *edges = setup->edges;
    vint row_start[3];
    for (int k = 0; k < 3; k++)
        row_start[k] = edges[k].at + lane_x * edges[k].across + lane_y * edges[k].down;

    for (int y = first_y; y <= setup->bottom; y += BLOCK_HEIGHT) {
        vint sides[3];
        for (int k = 0; k < 3; k++) {
            sides[k] = row_start[k];
            row_start[k] += edges[k].down * BLOCK_HEIGHT;
        }
        for (int x = first_x; x <= setup->right; x += BLOCK_WIDTH) {
            fragments block;
            block.live = (sides[0] | sides[1] | sides[2]) >= 0;
            for (int k = 0; k < 3; k++)
                sides[k] += edges[k].across * BLOCK_WIDTH;
            if (!v_any(block.live))
                continue;

            const int at = block_at(x, y);
            const real across = v_to_float(lane_x + (x - first_x)),
                       down = v_to_float(lane_y + (y - first_y));
            const real on_screen[2] = {plane_at(setup->shares[0], across, down),
                                       plane_at(setup->shares[1], across, down)};
            const real nearest = load_plane(tile->inverse_depth, at);
            block.inverse_depth = value_of(&surface.inverses, 1, on_screen);
            block.live &=
                (block.inverse_depth > nearest) |
                ((block.inverse_depth == nearest) & (number < (vint)v_load(tile->number + at)));
            if (!v_any(block.live) || !describe(shot, draw, setup, &surface, on_screen, &block))
                continue;
            if (blends)
                blend_over(shot, draw, &block, tile, at);
            else
                keep_opaque(shot, draw, &block, number, tile, at);
        }
    }
}

#endif
