/* The half of simd.h for any machine, in plain C. The drawing kernels have their own. */
#include <math.h>

RFX_INLINE vint v_dot(vword halves, vword weights)
{
    return ((vint)(halves << 16) >> 16) * ((vint)(weights << 16) >> 16) +
           ((vint)halves >> 16) * ((vint)weights >> 16);
}

RFX_INLINE vword v_permute2(vword low, vword high, vword index)
{
    for (int lane = 0; lane < LANES; lane++)
        index[lane] = (index[lane] < LANES ? low : high)[index[lane] % LANES];
    return index;
}

RFX_INLINE vword v_gather(const uint32_t *words, vword index)
{
    return (vword){words[index[0]], words[index[1]], words[index[2]], words[index[3]]};
}

RFX_INLINE vhalves v_weighted(vhalves halves, vhalves weights)
{
    for (int i = 0; i < 2 * LANES; i++)
        halves[i] = (uint16_t)(((int16_t)halves[i] * (int16_t)weights[i] + (1 << 14)) >> 15);
    return halves;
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
