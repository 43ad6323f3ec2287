/* The mirage's own noise, holes and glow, on a flat picture. */
#include "compose/dissolve.h"
#include "scene/shading/prelude.h"

void RFX_SIMD_NAME(rfx_dissolve)(const rfx_dissolve_row *row)
{
    const Mirage mirage = {
        .decay = 1, .drift_x_phase = 1.5f * row->phase, .drift_z_phase = row->phase};
    const float most_alpha = (float)rfx_alpha(row->color);
    for (int x = 0; x < row->count; x += LANES) {
        const real across = (v_to_float(v_lane_numbers() + x) + 0.5f) * row->step;
        const Vec at = drifted_point(mirage, vec(across, R(row->y), R(0)));
        const real decay = decay_of(mirage, value_noise(cell_around(at), at), R(row->remoteness));
        const vword left = (vword)survives(decay);
        /* The glow is at most a half. Its square keeps the rim thin. */
        const real heat = 2 * glow_of(decay);
        v_store(row->gone + x, ~left & 255);
        v_store(row->glow + x, left & ((vword)v_to_int(heat * heat * most_alpha) << 24 |
                                       (row->color & ~RFX_BLACK)));
    }
}
