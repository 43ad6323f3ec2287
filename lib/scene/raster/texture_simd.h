/* The C side of shading/texture.glsl: fetches texels for a block of pixels. */
#ifndef RFX_SCENE_RASTER_TEXTURE_SIMD_H
#define RFX_SCENE_RASTER_TEXTURE_SIMD_H

#include "scene/model/texture.h"
#include "scene/shading/prelude.h"

typedef const rfx_texture *Texture;

/* Within 0.0001, for values of 1 and more. */
INLINE real log_base2(real value)
{
    const real x = (real)(((vword)value & 0x007fffffu) | 0x3f800000u) - 1.0f;
    return v_to_float(((vint)value >> 23) - 127) +
           x * (1.43901409f + x * (-0.679940435f + x * (0.325589372f + x * -0.0847653216f)));
}

#define texture_width(texture) (texture)->mips[0].width
#define texture_height(texture) (texture)->mips[0].height

typedef struct Mip {
    real width, height;
    vword offset, stride;
} Mip;

/* The sizes follow from halving, which is cheaper than looking them up. */
INLINE Mip mip_at(Texture texture, real level)
{
    const vword index = (vword)v_to_int(level);
    const vint one = (vint)v_splat(1),
               width = v_max_int((vint)(v_splat((uint32_t)texture_width(texture)) >> index), one),
               height = v_max_int((vint)(v_splat((uint32_t)texture_height(texture)) >> index), one);
    return (Mip){v_to_float(width), v_to_float(height), v_pick_of_16(texture->mip_offsets, index),
                 (vword)(width + 2) * (uint32_t)sizeof(rfx_texel)};
}

typedef struct TexelQuad {
    real rows[2][4];
} TexelQuad;

typedef struct quad_offsets {
    voffsets rows[2];
} quad_offsets;

INLINE void locate_quad(quad_offsets *out, Mip mip, real column, real row)
{
    const vword upper = mip.offset + (vword)v_to_int(row) * mip.stride +
                        (vword)v_to_int(column) * (uint32_t)sizeof(rfx_texel);
    v_set_offsets(&out->rows[0], upper);
    v_set_offsets(&out->rows[1], upper + mip.stride);
}

INLINE TexelQuad load_quad(Texture texture, const quad_offsets *offsets)
{
    TexelQuad square;
    for (int row = 0; row < 2; row++)
        v_load_records_at(texture->texels, &offsets->rows[row], square.rows[row]);
    return square;
}

INLINE TexelQuad texel_quad(Texture texture, Mip mip, real column, real row)
{
    quad_offsets offsets;
    locate_quad(&offsets, mip, column, row);
    return load_quad(texture, &offsets);
}

#define channel_of(square, texel, c) \
    unpack_u16((square).rows[(texel) / 2][(texel) % 2 * 2 + (c) / 2], (c) % 2)

#include "scene/shading/texture.glsl"

#endif
