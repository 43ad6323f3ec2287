/* Finds the mirage's holes and glows in blocks that may dissolve. Distant triangles cover few of a
 * block's pixels, and the noise has a long latency. So pixels are packed, and worked on in short
 * loops without branches. */
#ifndef RFX_SCENE_RASTER_DISSOLVE_SIMD_H
#define RFX_SCENE_RASTER_DISSOLVE_SIMD_H

#include "scene/raster/surface_simd.h"

enum { DISSOLVE_PIXELS = 192, DISSOLVE_ROOM = DISSOLVE_PIXELS + 2 * LANES };

/* A point is origin + offset / inverse_w. The offset and 1 / w are linear on the screen. */
typedef struct dissolve_planes {
    rfx_vec4 origin;
    rfx_vec4 start, dx, dy; /* the offset, and 1 / w */
} dissolve_planes;

/* Points are homogeneous: x, y and z over w, and 1 / w. */
typedef struct dissolve_batch {
    int count;
    _Alignas(64) float centre[4][DISSOLVE_ROOM];
    float dx[4][DISSOLVE_ROOM], dy[4][DISSOLVE_ROOM];
    float glows[RFX_MAX_SAMPLES][DISSOLVE_ROOM]; /* the result; negative in a hole */
} dissolve_batch;

INLINE dissolve_planes make_dissolve_planes(const interpolator *triangle)
{
    const rfx_vec4 *deltas = triangle->point.deltas, last = {0, 0, 0, 1};
    const rfx_screen_plane *over_w = triangle->over_w, inverse_w = triangle->inverse_w;
    return (dissolve_planes){
        triangle->point.first,
        deltas[0] * over_w[0].start + deltas[1] * over_w[1].start + last * inverse_w.start,
        deltas[0] * over_w[0].dx + deltas[1] * over_w[1].dx + last * inverse_w.dx,
        deltas[0] * over_w[0].dy + deltas[1] * over_w[1].dy + last * inverse_w.dy};
}

/* Adds those of `lanes` whose 1 / w is under `limit`, and returns them. */
INLINE unsigned add_to_dissolve(dissolve_batch *batch, int samples, const dissolve_planes *planes,
                                position at, unsigned lanes, float limit)
{
    real centre[4];
    for (int i = 0; i < 4; i++)
        centre[i] =
            plane_at((rfx_screen_plane){planes->start[i], planes->dx[i], planes->dy[i]}, at);
    lanes &= v_greater_bits(R(limit), centre[3]);
    const int count = batch->count;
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
    batch->count += __builtin_popcount(lanes);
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
    return vec_scale(vec(at[0], at[1], at[2]), 1.0f / maximum(at[3], R(1e-12f)));
}

INLINE void find_holes(const rfx_raster_frame *frame, dissolve_batch *batch, int samples)
{
    enum { MOST = DISSOLVE_ROOM / LANES * RFX_MAX_SAMPLES };
    const Mirage mirage = frame->pass->mirage;
    const Lens lens = frame->lens;
    const int count = RFX_CEIL_DIV(batch->count, LANES) * samples;
    Vec drifted[MOST];
    real decays[MOST];
    Cell cells[MOST];
    for (int i = 0; i < count; i++) {
        const Vec point = sample_point(batch, i / samples * LANES, samples, i % samples);
        drifted[i] = drifted_point(mirage, point);
        decays[i] = depth_of(lens, point);
    }
    for (int i = 0; i < count; i++)
        cells[i] = cell_around(drifted[i]);
    for (int i = 0; i < count; i++)
        decays[i] = decay_of(mirage, value_noise(cells[i], drifted[i]), decays[i]);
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
