/* Finds the mirage's holes and glows: for whole blocks where the noise allows, and otherwise for
 * pixels, which are packed since distant triangles cover few of a block's. */
#ifndef RFX_SCENE_RASTER_DISSOLVE_SIMD_H
#define RFX_SCENE_RASTER_DISSOLVE_SIMD_H

#include "scene/raster/surface_simd.h"

enum { DISSOLVE_PIXELS = 320, DISSOLVE_ROOM = DISSOLVE_PIXELS + 2 * LANES };

/* A point is origin + offset / inverse_w. The offset and 1 / w are linear on the screen. */
typedef struct dissolve_planes {
    rfx_vec4 origin;
    rfx_vec4 start, dx, dy; /* the offset, and 1 / w */
} dissolve_planes;

/* Points are homogeneous: x, y and z over w, and 1 / w. */
typedef struct dissolve_batch {
    _Alignas(64) float centre[4][DISSOLVE_ROOM];
    float dx[4][DISSOLVE_ROOM], dy[4][DISSOLVE_ROOM];
    float glows[RFX_MAX_SAMPLES][DISSOLVE_ROOM]; /* the result; negative in a hole */
} dissolve_batch;

/* The 1 / w below which the dissolve may show. An orthographic view's w says nothing of depth. */
INLINE float dissolving_inverse_w(const rfx_raster_frame *frame, const Mirage *mirage)
{
    if (mirage->least > 0)
        return INFINITY;
    const float start = mirage->start + RFX_DISSOLVE_START / mirage->decay;
    return !(mirage->decay > 0)                        ? -INFINITY
           : frame->lens.ortho_depth > 0 || start <= 0 ? INFINITY
                                                       : 1 / start;
}

INLINE dissolve_planes make_dissolve_planes(const rfx_raster_frame *frame,
                                            const rfx_surface *surface)
{
    const interpolator triangle = make_interpolator(frame, surface);
    const rfx_vec4 *deltas = triangle.point.deltas, last = {0, 0, 0, 1};
    const rfx_screen_plane *over_w = triangle.over_w, inverse_w = triangle.inverse_w;
    return (dissolve_planes){
        triangle.point.first,
        deltas[0] * over_w[0].start + deltas[1] * over_w[1].start + last * inverse_w.start,
        deltas[0] * over_w[0].dx + deltas[1] * over_w[1].dx + last * inverse_w.dx,
        deltas[0] * over_w[0].dy + deltas[1] * over_w[1].dy + last * inverse_w.dy};
}

INLINE Vec from_homogeneous(const real at[4])
{
    return vec_scale(vec(at[0], at[1], at[2]), 1.0f / maximum(at[3], R(1e-12f)));
}

/* Whether a pixel spans so little noise that classify_quads is likely to repay its cost. */
INLINE bool has_slow_noise(const dissolve_planes *planes, int samples)
{
    const rfx_vec4 squares = planes->dx * planes->dx + planes->dy * planes->dy;
    const float longest_step = samples > 1 ? 0.1f : 0.05f, over_w = longest_step * planes->start[3];
    return LANES * samples > 4 && squares[0] + squares[1] + squares[2] < over_w * over_w;
}

/* The rectangle round a block's samples, as a homogeneous corner and two sides. */
typedef struct block_quad {
    rfx_vec4 corner, across, down;
} block_quad;

INLINE block_quad make_block_quad(const dissolve_planes *planes, const rfx_surface *surface,
                                  uint32_t block, int samples)
{
    const float reach = (float)RFX_SAMPLE_REACH(samples) / RFX_SUBPIXELS;
    const rfx_vec4 corner = planes->start +
                            planes->dx * ((float)(block_x(block) - surface->left) - reach) +
                            planes->dy * ((float)(block_y(block) - surface->top) - reach);
    return (block_quad){
        corner + planes->origin * corner[3],
        (planes->dx + planes->origin * planes->dx[3]) * (BLOCK_WIDTH - 1 + 2 * reach),
        (planes->dy + planes->origin * planes->dy[3]) * (BLOCK_HEIGHT - 1 + 2 * reach)};
}

/* A bit for each quad. One that is neither may have a hole's edge or its glow. */
typedef struct quad_classes {
    unsigned solid, gone;
} quad_classes;

/* Bounds the noise in up to LANES quads, from its values at their corners. */
INLINE quad_classes classify_quads(const rfx_raster_frame *frame, Mirage mirage,
                                   const block_quad *quads, int count, int samples)
{
    voffsets offsets;
    v_set_offsets(&offsets, (vword)v_min_int(v_lane_numbers(), (vint){0} + (count - 1)) *
                                (uint32_t)sizeof *quads);
    real corner[4], across[4], down[4];
    v_load_records_at(&quads->corner, &offsets, corner);
    v_load_records_at(&quads->across, &offsets, across);
    v_load_records_at(&quads->down, &offsets, down);
    Vec drifted[4];
    real nearest = R(INFINITY), farthest = R(-INFINITY), least = R(1), most = R(0);
    for (int k = 0; k < 4; k++) {
        real at[4];
        for (int i = 0; i < 4; i++)
            at[i] = corner[i] + across[i] * (float)(k & 1) + down[i] * (float)(k >> 1);
        const Vec point = from_homogeneous(at);
        drifted[k] = drifted_point(mirage, point);
        nearest = minimum(nearest, depth_of(frame->lens, point));
        farthest = maximum(farthest, depth_of(frame->lens, point));
    }
    for (int k = 0; k < 4; k++) {
        const real noise = value_noise(cell_around(drifted[k]), drifted[k]);
        least = minimum(least, noise);
        most = maximum(most, noise);
    }
    const Vec falling = vec_sub(drifted[3], drifted[0]), rising = vec_sub(drifted[2], drifted[1]);
    const real margin = noise_margin(maximum(vec_dot(falling, falling), vec_dot(rising, rising)));
    const real lowest = decay_of(mirage, saturate(least - margin), nearest),
               highest = decay_of(mirage, saturate(most + margin), farthest);
    const real glow =
        samples > 1 ? filtered_glow(highest, glow_sharpness(lowest, highest)) : glow_of(highest);
    const unsigned bounded = v_greater_bits(R(1), margin);
    return (quad_classes){bounded & v_equal_bits(glow, R(0)),
                          bounded & v_greater_bits(lowest, R(0.5f))};
}

/* Adds those of `lanes` whose 1 / w is under `limit`, after `count` pixels, and returns them. */
INLINE unsigned add_to_dissolve(dissolve_batch *batch, int count, int samples,
                                const dissolve_planes *planes, position at, unsigned lanes,
                                float limit)
{
    real centre[4];
    for (int i = 0; i < 4; i++)
        centre[i] =
            plane_at((rfx_screen_plane){planes->start[i], planes->dx[i], planes->dy[i]}, at);
    lanes &= v_greater_bits(R(limit), centre[3]);
    const rfx_vec4 dx = planes->dx + planes->origin * planes->dx[3],
                   dy = planes->dy + planes->origin * planes->dy[3];
    for (int i = 0; i < 4; i++) {
        pack(batch->centre[i] + count, lanes,
             i < 3 ? centre[i] + centre[3] * planes->origin[i] : centre[3]);
        if (samples > 1) {
            store_real(batch->dx[i] + count, R(dx[i]));
            store_real(batch->dy[i] + count, R(dy[i]));
        }
    }
    return lanes;
}

INLINE Vec sample_point(const dissolve_batch *batch, int first, int samples, int sample)
{
    real at[4];
    for (int i = 0; i < 4; i++) {
        at[i] = load_real(batch->centre[i] + first);
        if (samples > 1)
            at[i] += load_real(batch->dx[i] + first) * sample_x(samples, sample) +
                     load_real(batch->dy[i] + first) * sample_y(samples, sample);
    }
    return from_homogeneous(at);
}

INLINE void find_holes(const rfx_raster_frame *frame, Mirage mirage, dissolve_batch *batch,
                       int pixels, int samples)
{
    enum { MOST = DISSOLVE_ROOM / LANES * RFX_MAX_SAMPLES };
    const Lens lens = frame->lens;
    const int count = RFX_CEIL_DIV(pixels, LANES) * samples;
    Vec drifted[MOST];
    real decays[MOST];
    voffsets cells[MOST];
    for (int i = 0; i < count; i++) {
        const Vec point = sample_point(batch, i / samples * LANES, samples, i % samples);
        drifted[i] = drifted_point(mirage, point);
        decays[i] = depth_of(lens, point);
        v_set_offsets(&cells[i], lattice_offset(round_down(drifted[i].x), round_down(drifted[i].y),
                                                round_down(drifted[i].z)));
    }
    for (int i = 0; i < count; i++) {
        Cell cell;
        v_load_records_at(rfx_lattice, &cells[i], cell.pairs);
        decays[i] = decay_of(mirage, value_noise(cell, drifted[i]), decays[i]);
    }
    for (int i = 0; i < count; i += samples) {
        real least = decays[i], most = decays[i];
        for (int s = 1; s < samples; s++) {
            least = minimum(least, decays[i + s]);
            most = maximum(most, decays[i + s]);
        }
        const real sharpness = glow_sharpness(least, most);
        for (int s = 0; s < samples; s++) {
            const real decay = decays[i + s],
                       glow = samples > 1 ? filtered_glow(decay, sharpness) : glow_of(decay);
            store_real(batch->glows[s] + i / samples * LANES, choose(survives(decay), glow, R(-1)));
        }
    }
}

#endif
