/* The NEON half of simd.h. */
#include <arm_neon.h>

/* Table look-ups count bytes, not words. */
RFX_INLINE uint8x16_t byte_indices(vword index)
{
    return (uint8x16_t)(index * 0x04040404u + 0x03020100u);
}

RFX_INLINE vword v_permute(vword v, vword index)
{
    return (vword)vqtbl1q_u8((uint8x16_t)v, byte_indices(index));
}

RFX_INLINE vword v_permute2(vword low, vword high, vword index)
{
    const uint8x16x2_t table = {{(uint8x16_t)low, (uint8x16_t)high}};
    return (vword)vqtbl2q_u8(table, byte_indices(index));
}

RFX_INLINE vword v_pick(const uint32_t *words, vword index)
{
    return v_permute(v_load(words), index);
}

RFX_INLINE vword v_gather(const uint32_t *words, vword index)
{
    return (vword){words[index[0]], words[index[1]], words[index[2]], words[index[3]]};
}

RFX_INLINE unsigned v_bits(vint mask)
{
    return vaddvq_u32((uint32x4_t)((vword)mask >> 31 << (vword){0, 1, 2, 3}));
}

RFX_INLINE vhalves v_weighted(vhalves halves, vhalves weights)
{
    return (vhalves)vqrdmulhq_s16((int16x8_t)halves, (int16x8_t)weights);
}

RFX_INLINE vint v_dot(vword halves, vword weights)
{
    const int16x8_t a = (int16x8_t)halves, b = (int16x8_t)weights;
    return (vint)vpaddq_s32(vmull_s16(vget_low_s16(a), vget_low_s16(b)), vmull_high_s16(a, b));
}

RFX_INLINE vword v_pair_sums(vword a, vword b)
{
    return (vword)vpaddq_u32((uint32x4_t)a, (uint32x4_t)b);
}

RFX_INLINE vword v_to_bytes(const vword words[4])
{
    return (vword)vuzp1q_u8((uint8x16_t)vuzp1q_u16((uint16x8_t)words[0], (uint16x8_t)words[1]),
                            (uint8x16_t)vuzp1q_u16((uint16x8_t)words[2], (uint16x8_t)words[3]));
}

RFX_INLINE vfloat v_floor(vfloat v)
{
    return (vfloat)vrndmq_f32((float32x4_t)v);
}

RFX_INLINE vfloat v_sqrt(vfloat v)
{
    return (vfloat)vsqrtq_f32((float32x4_t)v);
}

RFX_INLINE void v_transpose(vfloat v[4])
{
    const float32x4x4_t columns = vld4q_f32((const float *)v);
    for (int k = 0; k < 4; k++)
        v[k] = (vfloat)columns.val[k];
}
