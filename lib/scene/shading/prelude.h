/* The shading is written once, in the subset that C and GLSL share. Its `real` is a SIMD vector
 * here, and one float in gpu/prelude.glsl. These rules keep it valid in both, and exact on CPUs:
 *
 *   - literals end in f, and R() turns a float into a real
 *   - choose() and both() replace ?: and &&; branch only on uniforms or any_lane()
 *   - structs are passed by value, and Vec replaces vec3
 *   - sine and the like come from maths.glsl; only the prelude reads tables and textures
 */
#ifndef RFX_SCENE_SHADING_PRELUDE_H
#define RFX_SCENE_SHADING_PRELUDE_H

#include "image/simd.h"
#include "scene/shading/lattice.h"
#include "scene/shading/plane.h"
#include "scene/shading/uniforms.h"

typedef vfloat real;
typedef vint mask;

#define INLINE RFX_INLINE
#define R(value) v_real(value)
#define R_OF_INT(value) v_real((float)(value))

#define choose v_choose
#define both(a, b) ((a) & (b))
#define any_lane v_any
#define minimum v_min
#define maximum v_max
#define round_down v_floor
#define square_root v_sqrt

INLINE real absolute(real value)
{
    return (real)((vword)value & 0x7fffffffu);
}

STRUCT(Cell)
{
    real pairs[4];
};

/* The low or the high 16 bits. */
INLINE real unpack_u16(real packed, int half)
{
    return v_to_float((vint)(half ? (vword)packed >> 16 : (vword)packed & 0xffff));
}

/* Two fractions from 0 to 1, and one of them again. */
INLINE real pack_fractions(real low, real high)
{
    return (real)((vword)v_to_int(low * 65535.0f + 0.5f) | (vword)v_to_int(high * 65535.0f + 0.5f)
                                                               << 16);
}

INLINE real unpack_fraction(real packed, int half)
{
    return unpack_u16(packed, half) * (1.0f / 65535.0f);
}

/* Adding 1.5 * 2^23 puts an integer's low bits at the bottom of the float's mantissa. */
INLINE vword lattice_index(real whole)
{
    return (vword)(whole + 12582912.0f) % RFX_LATTICE_SIZE;
}

INLINE vword lattice_offset(real x, real y, real z)
{
    const vword column = lattice_index(x) * RFX_LATTICE_SIZE + lattice_index(y);
    return (column * (RFX_LATTICE_SIZE + 1) + lattice_index(z)) *
           (uint32_t)sizeof(rfx_lattice_face);
}

INLINE Cell lattice_cell(real x, real y, real z)
{
    Cell cell;
    v_load_records(rfx_lattice, lattice_offset(x, y, z), cell.pairs);
    return cell;
}

INLINE real corner_of(Cell cell, int corner)
{
    return unpack_u16(cell.pairs[corner / 2], corner % 2);
}

typedef const rfx_plane *ShadowMap;

STRUCT(Texels)
{
    real texels[4];
};

/* Four texels, from `column` on, in the row that is `down` below `row`. */
INLINE Texels shadow_texels(ShadowMap map, real column, real row, int down)
{
    Texels found;
    v_load_records(rfx_plane_row(map, down),
                   (vword)(v_to_int(row) * map->stride + v_to_int(column)) *
                       (uint32_t)sizeof(float),
                   found.texels);
    return found;
}

/* Each pixel is four floats. */
typedef const rfx_plane *MirrorImage;

INLINE Texels mirror_texel(MirrorImage image, real column, real row)
{
    return shadow_texels(image, 4.0f * column, row, 0);
}

#define texel_of(found, index) (found).texels[index]

// clang-format off
#include "scene/shading/maths.glsl"
#include "scene/shading/lens.glsl"
#include "scene/shading/bend.glsl"
#include "scene/shading/mirage.glsl"
#include "scene/shading/shadow.glsl"
#include "scene/shading/sky.glsl"
#include "scene/shading/look.glsl"
#include "scene/shading/water.glsl"
#include "scene/shading/postprocess.glsl"
#include "scene/shading/focus.glsl"
// clang-format on

INLINE vword to_byte(real value, real dither)
{
    return (vword)v_to_int(quantize(value, dither));
}

INLINE vword encode_pixel(Vec color, real alpha, real dither)
{
    const vword opacity = to_byte(alpha, R(0));
    if (!v_any(opacity != 0))
        return opacity;
    return (to_byte(to_srgb(color.x), dither) | to_byte(to_srgb(color.y), dither) << 8 |
            to_byte(to_srgb(color.z), dither) << 16 | opacity << 24) &
           (vword)(opacity != 0);
}

#endif
