/* Shades a batch of fragments. Each step is a short loop, so that its iterations overlap. */
#include "scene/raster/fragments_simd.h"

#include "scene/raster/texture_simd.h"

// NOLINTNEXTLINE(bugprone-macro-parentheses): it declares `i`
#define EACH_VECTOR(i, batch) for (int i = 0, end = (batch)->count; i < end; i += LANES)

INLINE Uv load_uv(fragment_batch *batch, int first, const UvMapping *mapping)
{
    fragment_values *set = batch->uvs[mapping->uses_second_set != 0];
    return (Uv){load_real(set[0] + first), load_real(set[1] + first), load_real(set[2] + first),
                load_real(set[3] + first), load_real(set[4] + first), load_real(set[5] + first)};
}

typedef Rgba map_values[FRAGMENTS / LANES];

/* This is read_map in two loops, so that the texels' addresses are ready well before their loads.
 */
static void read_whole_map(fragment_batch *batch, rfx_map_kind kind, map_values out)
{
    const rfx_texture_map map = batch->draw->material->maps[kind];
    const Sampling sampling = map.texture->sampling;
    struct {
        TexturePoint point;
        real across, down;
        quad_offsets quad;
    } lookups[FRAGMENTS / LANES], *next = lookups;
    EACH_VECTOR (i, batch) {
        next->point =
            texture_point(map.texture, sampling, map.mapping, load_uv(batch, i, &map.mapping));
        const LevelPoint at = level_point(map.texture, sampling, next->point, false);
        next->across = fraction(at.x);
        next->down = fraction(at.y);
        locate_quad(&next++->quad, at.mip, round_down(at.x), round_down(at.y));
    }
    RFX_EACH (lookup, lookups, next - lookups)
        *out++ = trilinear(map.texture, sampling, lookup->point,
                           bilinear(sampling, load_quad(map.texture, &lookup->quad), lookup->across,
                                    lookup->down));
}

/* One vector of the maps that have been read. */
typedef struct Maps {
    map_values *values;
    unsigned kinds;
    int first;
} Maps;

#define has_map(of, kind) ((of).kinds >> (kind)&1)
#define map_at(of, kind) (of).values[kind][(of).first / LANES]

#include "scene/shading/material.glsl"

static void apply_color(fragment_batch *batch, const map_values texels)
{
    const rfx_vec4 tint = batch->draw->material->color;
    const bool has_color = batch->draw->has_color,
               has_texels = batch->draw->maps >> RFX_MAP_COLOR & 1;
    EACH_VECTOR (i, batch) {
        for (int c = 0; c < 4; c++) {
            const real color = has_color ? load_real(batch->color[c] + i) : R(tint[c]);
            store_real(batch->color[c] + i,
                       has_texels ? color * texels[i / LANES].channels[c] : color);
        }
    }
}

static bool differ(const Gradient *a, const Gradient *b)
{
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): unequal bits only cost time
    return memcmp(a, b, sizeof *a) != 0;
}

/* Most materials give several directions the same gradient, which is then worked out once. */
static void apply_gradients(const rfx_render_pass *pass, fragment_batch *batch)
{
    static const int order[RFX_DIRECTIONS] = {0, 1, 4, 5, 3, 2}; /* the sides, bottom and top */
    const Gradient *gradients = batch->draw->material->gradients;
    const float unit = (float)pass->unit;
    bool differs_from_next[RFX_DIRECTIONS];
    for (int k = 0; k < RFX_DIRECTIONS; k++)
        differs_from_next[k] =
            k == RFX_DIRECTIONS - 1 || differ(&gradients[order[k]], &gradients[order[k + 1]]);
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

static void find_shadows(const rfx_raster_frame *frame, fragment_batch *batch)
{
    const SunView sun = frame->pass->look.sun;
    const Lens lens = frame->lens;
    EACH_VECTOR (i, batch)
        store_real(batch->sun + i,
                   sun_visibility(sun, lens, frame->pass->shadows, load_vec(batch->point, i),
                                  load_vec(batch->normal, i)));
}

static void apply_normal_map(fragment_batch *batch, map_values *maps)
{
    EACH_VECTOR (i, batch) {
        const Tangents tangents = {load_vec(batch->tangents, i), load_vec(batch->tangents + 3, i)};
        store_vec(batch->normal, i,
                  mapped_normal((Maps){maps, batch->draw->maps, i}, batch->draw->material->finish,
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
        shaded =
            with_opacity(shaded, batch->draw->blends ? load_real(batch->color[3] + first) : R(1));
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

INLINE void store_radiance(const rfx_raster_frame *frame, const Look *look, const Lens *lens,
                           fragment_batch *batch, int first, Radiance light, bool reflects)
{
    const rfx_draw_call *draw = batch->draw;
    const Vec point = load_vec(batch->point, first);
    light.emitted = vec_scale(light.emitted, R(draw->brightness));
    if (reflects)
        light = with_reflection(*look, *lens, frame->pass->mirror, draw->material->finish, light,
                                point, load_vec(batch->normal, first));
    store_shaded(batch, first, shade_fragment(*look, *lens, light, point, glow_at(batch, first)));
}

/* `reflects` is a compile-time constant. */
INLINE void shade_lit(const rfx_raster_frame *frame, fragment_batch *batch, map_values *maps,
                      bool reflects)
{
    const Look look = frame->pass->look;
    const Lens lens = frame->lens;
    const rfx_draw_call *draw = batch->draw;
    if (draw->has_finish) {
        EACH_VECTOR (i, batch) {
            const Radiance light = finished_radiance(
                look, lens, surface_point(batch, i),
                reflectance_at((Maps){maps, batch->draw->maps, i}, draw->material->finish));
            store_radiance(frame, &look, &lens, batch, i, light, reflects);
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
        store_radiance(frame, &look, &lens, batch, i, light, reflects);
    }
}

void rfx_fragments_shade(const rfx_raster_frame *frame, fragment_batch *batch, bool to_pixels)
{
    const rfx_draw_call *draw = batch->draw;
    if (draw->uses_normal)
        EACH_VECTOR (i, batch)
            store_vec(batch->normal, i, vec_normalize(load_vec(batch->normal, i)));
    map_values maps[RFX_MAP_KINDS];
    for (rfx_map_kind kind = 0; kind < RFX_MAP_KINDS; kind++)
        if (draw->maps >> kind & 1)
            read_whole_map(batch, kind, maps[kind]);
    apply_color(batch, maps[RFX_MAP_COLOR]);
    if (draw->material->gradients)
        apply_gradients(frame->pass, batch);
    if (draw->lit)
        find_shadows(frame, batch);
    if (draw->maps >> RFX_MAP_NORMAL & 1)
        apply_normal_map(batch, maps);

    if (draw->mesh->is_shaft)
        EACH_VECTOR (i, batch)
            store_real(batch->color[3] + i,
                       load_real(batch->color[3] + i) * shaft_opacity(frame->lens,
                                                                      load_vec(batch->point, i),
                                                                      load_vec(batch->normal, i)));

    if (draw->reflects)
        shade_lit(frame, batch, maps, true);
    else if (frame->pass->kind == RFX_PASS_LIT)
        shade_lit(frame, batch, maps, false);
    else if (to_pixels)
        EACH_VECTOR (i, batch)
            v_store(
                batch->color[0] + i,
                encode_pixel(with_glow(load_vec(batch->color, i), glow_at(batch, i)), R(1), R(0)));
    else
        EACH_VECTOR (i, batch)
            store_shaded(batch, i, plain_fragment(load_vec(batch->color, i), glow_at(batch, i)));
}
