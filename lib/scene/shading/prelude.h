/* The shading, over SIMD vectors. prelude.glsl is this file's twin, and gives the rules. */
#ifndef RFX_SCENE_SHADING_PRELUDE_H
#define RFX_SCENE_SHADING_PRELUDE_H

#include "kernel/simd.h"
#include "scene/shading/lattice.h"
#include "scene/shading/uniforms.h"

typedef vfloat real;
typedef vint mask;

#define INLINE RFX_INLINE
#define R(value) v_real(value)

#define choose v_choose
#define both(a, b) ((a) & (b))
#define lesser v_min
#define greater v_max
#define round_down v_floor
#define square_root v_sqrt

INLINE real magnitude(real value)
{
    return (real)((vword)value & 0x7fffffffu);
}

STRUCT(Cell)
{
    real corners[8];
};

/* Two 16-bit fractions. */
INLINE void unpack_pair(real packed, real *low, real *high)
{
    *low = v_to_float((vint)((vword)packed & 0xffff)) * (1.0f / UINT16_MAX);
    *high = v_to_float((vint)((vword)packed >> 16)) * (1.0f / UINT16_MAX);
}

/* Beyond this, floats have no fractions left and conversions would differ by CPU. */
INLINE vword lattice_index(real whole)
{
    return (vword)v_to_int(lesser(greater(whole, R(-1e9f)), R(1e9f))) % RFX_LATTICE_SIZE;
}

INLINE Cell lattice_cell(real x, real y, real z)
{
    const vword column = lattice_index(x) * RFX_LATTICE_SIZE + lattice_index(y);
    const vword index = column * (RFX_LATTICE_SIZE + 1) + lattice_index(z);
    real packed[4];
    v_load_records(rfx_lattice, index * (uint32_t)sizeof(rfx_lattice_face), packed);
    Cell cell;
    for (int i = 0; i < 4; i++)
        unpack_pair(packed[i], &cell.corners[2 * i], &cell.corners[2 * i + 1]);
    return cell;
}

// clang-format off
#include "scene/shading/maths.glsl"
#include "scene/shading/mirage.glsl"
#include "scene/shading/look.glsl"
// clang-format on

#endif
