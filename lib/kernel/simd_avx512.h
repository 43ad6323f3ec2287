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

RFX_INLINE bool v_all(vint mask)
{
    return _mm512_movepi32_mask((__m512i)mask) == 0xffff;
}

RFX_INLINE bool v_any(vint mask)
{
    return _mm512_movepi32_mask((__m512i)mask) != 0;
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
