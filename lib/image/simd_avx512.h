/* The AVX-512 half of simd.h. */
#include <immintrin.h>

RFX_INLINE vword v_permute(vword v, vword index)
{
    return (vword)_mm512_permutexvar_epi32((__m512i)index, (__m512i)v);
}

RFX_INLINE vword v_permute2(vword low, vword high, vword index)
{
    return (vword)_mm512_permutex2var_epi32((__m512i)low, (__m512i)index, (__m512i)high);
}

RFX_INLINE vword v_pick(const uint32_t *words, vword index)
{
    return v_permute((vword)_mm512_broadcast_i32x4(_mm_loadu_si128((const __m128i *)words)), index);
}

RFX_INLINE vword v_gather(const uint32_t *words, vword index)
{
    return (vword)_mm512_i32gather_epi32((__m512i)index, words, 4);
}

RFX_INLINE unsigned v_bits(vint mask)
{
    return _mm512_movepi32_mask((__m512i)mask);
}

RFX_INLINE unsigned v_greater_bits(vfloat a, vfloat b)
{
    return _mm512_cmp_ps_mask(a, b, _CMP_GT_OQ);
}

RFX_INLINE unsigned v_equal_bits(vfloat a, vfloat b)
{
    return _mm512_cmp_ps_mask(a, b, _CMP_EQ_OQ);
}

RFX_INLINE vfloat v_choose_bits(unsigned bits, vfloat chosen, vfloat otherwise)
{
    return _mm512_mask_blend_ps((__mmask16)bits, otherwise, chosen);
}

RFX_INLINE void v_store_bits(float *to, unsigned bits, vfloat v)
{
    _mm512_mask_storeu_ps(to, (__mmask16)bits, v);
}

RFX_INLINE vhalves v_weighted(vhalves halves, vhalves weights)
{
    return (vhalves)_mm512_mulhrs_epi16((__m512i)halves, (__m512i)weights);
}

RFX_INLINE vint v_dot(vword halves, vword weights)
{
    return (vint)_mm512_madd_epi16((__m512i)halves, (__m512i)weights);
}

RFX_INLINE vword v_pair_sums(vword a, vword b)
{
    const vword evens = {0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30};
    return v_permute2(a, b, evens) + v_permute2(a, b, evens + 1);
}

RFX_INLINE vword v_to_bytes(const vword words[4])
{
    /* Packing stays inside 128-bit quarters, so the groups of four need sorting afterwards. */
    const __m512i bytes =
        _mm512_packus_epi16(_mm512_packs_epi32((__m512i)words[0], (__m512i)words[1]),
                            _mm512_packs_epi32((__m512i)words[2], (__m512i)words[3]));
    return v_permute((vword)bytes, (vword){0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15});
}

RFX_INLINE vfloat v_choose(vint mask, vfloat chosen, vfloat otherwise)
{
    return (vfloat)v_select(mask, (vword)chosen, (vword)otherwise);
}

RFX_INLINE vfloat v_min(vfloat a, vfloat b)
{
    return _mm512_min_ps(a, b);
}

RFX_INLINE vfloat v_max(vfloat a, vfloat b)
{
    return _mm512_max_ps(a, b);
}

RFX_INLINE vint v_min_int(vint a, vint b)
{
    return (vint)_mm512_min_epi32((__m512i)a, (__m512i)b);
}

RFX_INLINE vint v_max_int(vint a, vint b)
{
    return (vint)_mm512_max_epi32((__m512i)a, (__m512i)b);
}

RFX_INLINE vfloat v_floor(vfloat v)
{
    return _mm512_floor_ps(v);
}

RFX_INLINE vfloat v_sqrt(vfloat v)
{
    return _mm512_sqrt_ps(v);
}

RFX_INLINE void v_transpose(vfloat v[4])
{
    const vfloat low_ab = _mm512_unpacklo_ps(v[0], v[1]), high_ab = _mm512_unpackhi_ps(v[0], v[1]);
    const vfloat low_cd = _mm512_unpacklo_ps(v[2], v[3]), high_cd = _mm512_unpackhi_ps(v[2], v[3]);
    v[0] = _mm512_shuffle_ps(low_ab, low_cd, 0x44);
    v[1] = _mm512_shuffle_ps(low_ab, low_cd, 0xee);
    v[2] = _mm512_shuffle_ps(high_ab, high_cd, 0x44);
    v[3] = _mm512_shuffle_ps(high_ab, high_cd, 0xee);
}

RFX_INLINE void v_transpose_fours(vfloat v[4])
{
    const vfloat low_ab = _mm512_shuffle_f32x4(v[0], v[1], 0x44),
                 high_ab = _mm512_shuffle_f32x4(v[0], v[1], 0xee);
    const vfloat low_cd = _mm512_shuffle_f32x4(v[2], v[3], 0x44),
                 high_cd = _mm512_shuffle_f32x4(v[2], v[3], 0xee);
    v[0] = _mm512_shuffle_f32x4(low_ab, low_cd, 0x88);
    v[1] = _mm512_shuffle_f32x4(low_ab, low_cd, 0xdd);
    v[2] = _mm512_shuffle_f32x4(high_ab, high_cd, 0x88);
    v[3] = _mm512_shuffle_f32x4(high_ab, high_cd, 0xdd);
}

RFX_INLINE vfloat v_load_fours(const char *base, const uint32_t *offsets)
{
    vfloat v = _mm512_zextps128_ps512(_mm_loadu_ps((const float *)(base + offsets[0])));
    v = _mm512_insertf32x4(v, _mm_loadu_ps((const float *)(base + offsets[4])), 1);
    v = _mm512_insertf32x4(v, _mm_loadu_ps((const float *)(base + offsets[8])), 2);
    return _mm512_insertf32x4(v, _mm_loadu_ps((const float *)(base + offsets[12])), 3);
}

RFX_INLINE vfloat v_of_each_four(vfloat v, int k)
{
    return _mm512_permutevar_ps(v, _mm512_set1_epi32(k));
}

RFX_INLINE void v_store_four(void *to, vfloat v, int group)
{
    _mm_storeu_ps(to, group == 0   ? _mm512_extractf32x4_ps(v, 0)
                      : group == 1 ? _mm512_extractf32x4_ps(v, 1)
                      : group == 2 ? _mm512_extractf32x4_ps(v, 2)
                                   : _mm512_extractf32x4_ps(v, 3));
}

RFX_INLINE vfloat v_pack(vfloat v, unsigned bits)
{
    return _mm512_mask_compress_ps(v, (__mmask16)bits, v);
}

RFX_INLINE vfloat v_unpack(vfloat v, unsigned bits)
{
    return _mm512_mask_expand_ps(v, (__mmask16)bits, v);
}
