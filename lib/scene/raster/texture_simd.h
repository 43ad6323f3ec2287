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

INLINE Mip mip_at(Texture texture, real level)
{
    real mip[4];
    load_coherent_records(texture->mips, (vword)v_to_int(level) * (uint32_t)sizeof(rfx_mip), mip);
    return (Mip){mip[0], mip[1], (vword)mip[2], (vword)mip[3]};
}

typedef struct TexelQuad {
    real rows[2][4];
} TexelQuad;

INLINE TexelQuad texel_quad(Texture texture, Mip mip, real column, real row)
{
    const vword offsets = mip.offset + (vword)v_to_int(row) * mip.stride +
                          (vword)v_to_int(column) * (uint32_t)sizeof(rfx_texel);
    TexelQuad square;
    v_load_records(texture->texels, offsets, square.rows[0]);
    v_load_records(texture->texels, offsets + mip.stride, square.rows[1]);
    return square;
}

#define channel_of(square, texel, c) \
    unpack_u16((square).rows[(texel) / 2][(texel) % 2 * 2 + (c) / 2], (c) % 2)

#include "scene/shading/texture.glsl"

#endif
