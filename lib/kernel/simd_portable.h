/* The half of simd.h for any machine, in plain C. Only the rasterizer is built over it. */
#include <math.h>

RFX_INLINE unsigned v_bits(vint mask)
{
    unsigned bits = 0;
    for (int lane = 0; lane < LANES; lane++)
        bits |= (unsigned)(mask[lane] < 0) << lane;
    return bits;
}

RFX_INLINE vfloat v_floor(vfloat v)
{
    for (int lane = 0; lane < LANES; lane++)
        v[lane] = floorf(v[lane]);
    return v;
}

RFX_INLINE vfloat v_sqrt(vfloat v)
{
    for (int lane = 0; lane < LANES; lane++)
        v[lane] = sqrtf(v[lane]);
    return v;
}

RFX_INLINE void v_transpose(vfloat v[4])
{
    const vfloat a = v[0], b = v[1], c = v[2], d = v[3];
    for (int k = 0; k < 4; k++)
        v[k] = (vfloat){a[k], b[k], c[k], d[k]};
}
