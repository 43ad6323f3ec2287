/* The half of simd.h for any machine, in plain C. The drawing kernels have their own. */
#include <math.h>

RFX_INLINE vint v_dot(vword halves, vword weights)
{
    return ((vint)(halves << 16) >> 16) * ((vint)(weights << 16) >> 16) +
           ((vint)halves >> 16) * ((vint)weights >> 16);
}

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
