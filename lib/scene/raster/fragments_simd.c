/* Shades a batch of fragments. Each step is a short loop, so that its iterations overlap. */
#include "scene/raster/fragments_simd.h"

#include "scene/raster/texture_simd.h"

#define EACH_VECTOR(i, batch) for (int i = 0, end = (batch)->count; i < end; i += LANES)

INLINE Uv load_uv(fragment_batch *batch, int first, const UvMapping *mapping)
{
    fragment_values *set = batch->uvs[mapping->uses_second_set != 0];
    return (Uv){load_real(set[0] + first), load_real(set[1] + first), load_real(set[2] + first),
                load_real(set[3] + first), load_real(set[4] + first), load_real(set[5] + first)};
}

typedef struct Maps {
    fragment_batch *batch;
    int first;
} Maps;

#define has_map(of, kind) ((of).batch->draw->maps >> (kind)&1)

static Rgba map_at(Maps maps, rfx_map_kind kind)
{
    const rfx_texture_map *map = &maps.batch->draw->material->maps[kind];
    return read_map(map->texture, map->texture->sampling, map->mapping,
                    load_uv(maps.batch, maps.first, &map->mapping));
}

#include "scene/shading/material.glsl"

static void apply_color(fragment_batch *batch)
{
    const rfx_draw_call *draw = batch->draw;
    const rfx_texture_map map = draw->material->maps[RFX_MAP_COLOR];
    const rfx_vec4 tint = draw->material->color;
    const bool has_color = draw->has_color;
    if (!map.texture) {
        for (int c = 0; !has_color && c < 4; c++)
            EACH_VECTOR (i, batch)
                store_real(batch->color[c] + i, R(tint[c]));
        return;
    }
    const Sampling sampling = map.texture->sampling;
    TexturePoint points[FRAGMENTS / LANES];
    EACH_VECTOR (i, batch)
        points[i / LANES] =
            texture_point(map.texture, sampling, map.mapping, load_uv(batch, i, &map.mapping));
    EACH_VECTOR (i, batch) {
        const Rgba texel = read_texture(map.texture, sampling, points[i / LANES]);
        for (int c = 0; c < 4; c++)
            store_real(batch->color[c] + i,
                       texel.channels[c] *
                           (has_color ? load_real(batch->color[c] + i) : R(tint[c])));
    }
}

/* Most materials give several directions the same gradient, which is then worked out once. */
static void apply_gradients(const rfx_render_pass *pass, fragment_batch *batch)
{
    static const int order[RFX_DIRECTIONS] = {0, 1, 4, 5, 3, 2}; /* the sides, bottom and top */
    const Gradient *gradients = batch->draw->material->gradients;
    const float unit = (float)pass->unit;
    bool differs_from_next[RFX_DIRECTIONS];
    for (int k = 0; k < RFX_DIRECTIONS; k++)
        // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): unequal bits only cost time
        differs_from_next[k] =
            k == RFX_DIRECTIONS - 1 ||
            memcmp(&gradients[order[k]], &gradients[order[k + 1]], sizeof *gradients) != 0;
    EACH_VECTOR (i, batch) {
        const Vec point = vec_sub(vec_scale(load_vec(batch->point, i), R(unit)),
                                  load_vec(batch->gradient_origin, i));
        Vec sum = grey(R(0));
        real weight = R(0);
#pragma GCC unroll 6
        for (int k = 0; k < RFX_DIRECTIONS; k++) {
            const real facing = load_real(batch->normal[order[k] / 2] + i);
            weight += maximum(order[k] % 2 ? -facing : facing, R(0));
            if (differs_from_next[k]) {
                sum = vec_add(sum, vec_scale(gradient_color(gradients[order[k]], point), weight));
                weight = R(0);
            }
        }
        store_vec(batch->color, i, vec_mul(load_vec(batch->color, i), sum));
    }
}

static void find_shadows(const rfx_render_pass *pass, fragment_batch *batch)
{
    EACH_VECTOR (i, batch)
        store_real(batch->sun + i,
                   sun_visibility(pass->look.sun, pass->shadows, load_vec(batch->point, i),
                                  load_vec(batch->normal, i)));
}

static void apply_normal_map(fragment_batch *batch)
{
    EACH_VECTOR (i, batch) {
        const Tangents tangents = {load_vec(batch->tangents, i), load_vec(batch->tangents + 3, i)};
        store_vec(batch->normal, i,
                  mapped_normal((Maps){batch, i}, batch->draw->material->finish,
                                load_vec(batch->normal, i), tangents, load_real(batch->side + i)));
    }
}

INLINE real glow_at(const fragment_batch *batch, int first)
{
    return batch->glows ? load_real(batch->glow + first) : R(0);
}

INLINE void store_shaded(fragment_batch *batch, int first, Shaded shaded)
{
    if (batch->draw->translucent) {
        const bool blends = batch->draw->material->alpha == RFX_ALPHA_BLEND;
        shaded = with_opacity(shaded, blends ? load_real(batch->color[3] + first) : R(1));
        store_vec(batch->through, first, shaded.through);
    }
    store_vec(batch->color, first, shaded.color);
    store_real(batch->occludable + first, shaded.occludable);
}

INLINE SurfacePoint surface_point(fragment_batch *batch, int first)
{
    return (SurfacePoint){load_vec(batch->color, first), load_vec(batch->normal, first),
                          load_vec(batch->point, first), load_real(batch->sun + first)};
}

static void shade_lit(const rfx_raster_frame *frame, fragment_batch *batch)
{
    const Look look = frame->pass->look;
    const Lens lens = frame->lens;
    const rfx_draw_call *draw = batch->draw;
    if (draw->has_finish) {
        EACH_VECTOR (i, batch) {
            const Radiance light =
                finished_radiance(look, lens, surface_point(batch, i),
                                  reflectance_at((Maps){batch, i}, draw->material->finish));
            store_shaded(
                batch, i,
                shade_fragment(look, lens, light, load_vec(batch->point, i), glow_at(batch, i)));
        }
        return;
    }
    if (draw->lit)
        EACH_VECTOR (i, batch)
            store_vec(batch->color, i,
                      matte_radiance(look, lens, surface_point(batch, i)).reflected);
    EACH_VECTOR (i, batch) {
        const Vec color = load_vec(batch->color, i), black = grey(R(0));
        const Radiance light = {draw->lit ? color : black, draw->lit ? black : color, black};
        store_shaded(
            batch, i,
            shade_fragment(look, lens, light, load_vec(batch->point, i), glow_at(batch, i)));
    }
}

void rfx_fragments_shade(const rfx_raster_frame *frame, fragment_batch *batch, bool to_pixels)
{
    const rfx_draw_call *draw = batch->draw;
    if (draw->uses_normal)
        EACH_VECTOR (i, batch)
            store_vec(batch->normal, i, vec_normalize(load_vec(batch->normal, i)));
    apply_color(batch);
    if (draw->material->gradients)
        apply_gradients(frame->pass, batch);
    if (draw->lit)
        find_shadows(frame->pass, batch);
    if (draw->maps >> RFX_MAP_NORMAL & 1)
        apply_normal_map(batch);

    if (frame->pass->kind == RFX_PASS_LIT)
        shade_lit(frame, batch);
    else if (to_pixels)
        EACH_VECTOR (i, batch)
            v_store(
                batch->color[0] + i,
                encode_pixel(with_glow(load_vec(batch->color, i), glow_at(batch, i)), R(1), R(0)));
    else
        EACH_VECTOR (i, batch)
            store_shaded(batch, i, plain_fragment(load_vec(batch->color, i), glow_at(batch, i)));
}
