/* Reading a texture for a block of pixels, between two mipmaps. */
#ifndef RFX_SCENE_RASTER_TEXTURE_SIMD_H
#define RFX_SCENE_RASTER_TEXTURE_SIMD_H

#include "scene/shading/prelude.h"
#include "scene/texture.h"

typedef struct texture_color {
    real channels[4];
} texture_color;

/* Into 0..1. */
INLINE real folded(real coordinate, rfx_edge edge)
{
    if (edge == RFX_EDGE_WRAP)
        coordinate = fraction(coordinate);
    else if (edge == RFX_EDGE_MIRROR)
        coordinate = magnitude(coordinate - 2.0f * round_down(0.5f * coordinate + 0.5f));
    return saturated(coordinate);
}

/* Within 0.0001, for values of 1 and more. */
INLINE real logarithm(real value)
{
    const real x = (real)(((vword)value & 0x007fffffu) | 0x3f800000u) - 1.0f;
    return v_to_float(((vint)value >> 23) - 127) +
           x * (1.43901409f + x * (-0.679940435f + x * (0.325589372f + x * -0.0847653216f)));
}

/* Premultiplied, from 0 to 65535. */
INLINE texture_color read_level(const rfx_texture *texture, real level, real u, real v, mask blocky)
{
    real mip[4], upper[4], lower[4];
    v_load_records(texture->mips, (vword)v_to_int(level) * (uint32_t)sizeof(rfx_mip), mip);
    /* Half a texel back to the centres, and one on for the border. */
    real x = u * mip[0] + 0.5f, y = v * mip[1] + 0.5f;
    if (texture->style.blocky) {
        x = choose(blocky, round_down(x + 0.5f), x);
        y = choose(blocky, round_down(y + 0.5f), y);
    }
    const real column = round_down(x), row = round_down(y), right = x - column, below = y - row;
    const vword offsets = (vword)mip[2] + (vword)v_to_int(row) * (vword)mip[3] +
                          (vword)v_to_int(column) * (uint32_t)sizeof(rfx_texel);
    v_load_records(texture->texels, offsets, upper);
    v_load_records(texture->texels, offsets + (vword)mip[3], lower);

    texture_color color = {{[3] = R(UINT16_MAX)}};
    for (int c = 0; c < 4; c++)
        if (c < 3 || !texture->opaque)
            color.channels[c] = between(
                between(half_of(upper[c / 2], c % 2), half_of(upper[2 + c / 2], c % 2), right),
                between(half_of(lower[c / 2], c % 2), half_of(lower[2 + c / 2], c % 2), right),
                below);
    return color;
}

/* Straight linear RGBA. `squared_footprint` is a pixel's longer side, in texels. */
INLINE texture_color read_texture(const rfx_texture *texture, real u, real v,
                                  real squared_footprint, mask wanted)
{
    const real last = R((float)texture->last_mip);
    const real detail = lesser(
        0.5f * logarithm(greater(squared_footprint * (1 - texture->style.sharpening), R(1))), last);
    const real level = round_down(detail), share = detail - level;
    u = folded(u, texture->style.edges.across);
    v = folded(v, texture->style.edges.down);

    texture_color color = read_level(texture, level, u, v, detail == 0);
    if (v_any(wanted & (share > 0))) {
        const texture_color coarser =
            read_level(texture, lesser(level + 1.0f, last), u, v, (mask){0});
        for (int c = 0; c < 4; c++)
            color.channels[c] = between(color.channels[c], coarser.channels[c], share);
    }
    const real gain =
        texture->opaque ? R(1.0f / UINT16_MAX) : 1.0f / greater(color.channels[3], R(1));
    for (int c = 0; c < 3; c++)
        color.channels[c] *= gain;
    color.channels[3] /= (float)UINT16_MAX;
    return color;
}

#endif
