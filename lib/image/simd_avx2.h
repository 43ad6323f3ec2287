/* The AVX2 half of simd.h. */
#include <immintrin.h>

RFX_INLINE vword v_permute(vword v, vword index)
{
    return (vword)_mm256_permutevar8x32_epi32((__m256i)v, (__m256i)index);
}

RFX_INLINE vword v_permute2(vword low, vword high, vword index)
{
    /* The blend reads each lane's top bit. */
    return (vword)_mm256_blendv_ps((__m256)v_permute(low, index), (__m256)v_permute(high, index),
                                   (__m256)(index << 28));
}

/* Staying inside 128-bit halves costs a quarter of v_permute on AMD. */
RFX_INLINE vword v_pick(const uint32_t *words, vword index)
{
    const __m256i four = _mm256_broadcastsi128_si256(_mm_loadu_si128((const __m128i *)words));
    return (vword)_mm256_permutevar_ps((__m256)four, (__m256i)index);
}

RFX_INLINE vword v_gather(const uint32_t *words, vword index)
{
    return (vword)_mm256_i32gather_epi32((const int *)words, (__m256i)index, 4);
}

RFX_INLINE unsigned v_bits(vint mask)
{
    return (unsigned)_mm256_movemask_ps((__m256)mask);
}

RFX_INLINE vhalves v_weighted(vhalves halves, vhalves weights)
{
    return (vhalves)_mm256_mulhrs_epi16((__m256i)halves, (__m256i)weights);
}

RFX_INLINE vint v_dot(vword halves, vword weights)
{
    return (vint)_mm256_madd_epi16((__m256i)halves, (__m256i)weights);
}

RFX_INLINE vword v_pair_sums(vword a, vword b)
{
    const vword evens = (vword)_mm256_shuffle_ps((__m256)a, (__m256)b, 0x88);
    const vword odds = (vword)_mm256_shuffle_ps((__m256)a, (__m256)b, 0xdd);
    return (vword)_mm256_permute4x64_epi64((__m256i)(evens + odds), 0xd8);
}

RFX_INLINE vword v_to_bytes(const vword words[4])
{
    /* Packing stays inside 128-bit halves, so the groups of four need sorting afterwards. */
    const __m256i bytes =
        _mm256_packus_epi16(_mm256_packs_epi32((__m256i)words[0], (__m256i)words[1]),
                            _mm256_packs_epi32((__m256i)words[2], (__m256i)words[3]));
    return v_permute((vword)bytes, (vword){0, 4, 1, 5, 2, 6, 3, 7});
}

RFX_INLINE vfloat v_choose(vint mask, vfloat chosen, vfloat otherwise)
{
    return _mm256_blendv_ps(otherwise, chosen, (__m256)mask);
}

RFX_INLINE vfloat v_min(vfloat a, vfloat b)
{
    return _mm256_min_ps(a, b);
}

RFX_INLINE vfloat v_max(vfloat a, vfloat b)
{
    return _mm256_max_ps(a, b);
}

RFX_INLINE vint v_min_int(vint a, vint b)
{
    return (vint)_mm256_min_epi32((__m256i)a, (__m256i)b);
}

RFX_INLINE vint v_max_int(vint a, vint b)
{
    return (vint)_mm256_max_epi32((__m256i)a, (__m256i)b);
}

RFX_INLINE vfloat v_floor(vfloat v)
{
    return _mm256_floor_ps(v);
}

RFX_INLINE vfloat v_sqrt(vfloat v)
{
    return _mm256_sqrt_ps(v);
}

RFX_INLINE void v_transpose(vfloat v[4])
{
    const vfloat low_ab = _mm256_unpacklo_ps(v[0], v[1]), high_ab = _mm256_unpackhi_ps(v[0], v[1]);
    const vfloat low_cd = _mm256_unpacklo_ps(v[2], v[3]), high_cd = _mm256_unpackhi_ps(v[2], v[3]);
    v[0] = _mm256_shuffle_ps(low_ab, low_cd, 0x44);
    v[1] = _mm256_shuffle_ps(low_ab, low_cd, 0xee);
    v[2] = _mm256_shuffle_ps(high_ab, high_cd, 0x44);
    v[3] = _mm256_shuffle_ps(high_ab, high_cd, 0xee);
}

RFX_INLINE void v_transpose_fours(vfloat v[2])
{
    const vfloat low = _mm256_permute2f128_ps(v[0], v[1], 0x20);
    v[1] = _mm256_permute2f128_ps(v[0], v[1], 0x31);
    v[0] = low;
}

RFX_INLINE vfloat v_load_fours(const char *base, const uint32_t *offsets)
{
    return _mm256_insertf128_ps(
        _mm256_castps128_ps256(_mm_loadu_ps((const float *)(base + offsets[0]))),
        _mm_loadu_ps((const float *)(base + offsets[4])), 1);
}

RFX_INLINE vfloat v_of_each_four(vfloat v, int k)
{
    return _mm256_permutevar_ps(v, _mm256_set1_epi32(k));
}

RFX_INLINE void v_store_four(void *to, vfloat v, int group)
{
    _mm_storeu_ps(to, group ? _mm256_extractf128_ps(v, 1) : _mm256_castps256_ps128(v));
}

/* For each set of lanes, eight 4-bit indices that pack them together, and eight that unpack them.
 */
#define RANK(bits, lane) __builtin_popcount((bits) & ((1u << (lane)) - 1))
#define PACKS(bits, lane) (((bits) >> (lane)&1u) * (lane) << 4 * RANK(bits, lane))
#define UNPACKS(bits, lane) ((uint32_t)RANK(bits, lane) << 4 * (lane))
#define EACH_LANE(f, bits) \
    (f(bits, 1) | f(bits, 2) | f(bits, 3) | f(bits, 4) | f(bits, 5) | f(bits, 6) | f(bits, 7))
#define ORDERS_1(bits)                                   \
    {                                                    \
        EACH_LANE(PACKS, bits), EACH_LANE(UNPACKS, bits) \
    }
#define ORDERS_4(n) ORDERS_1(n), ORDERS_1((n) + 1), ORDERS_1((n) + 2), ORDERS_1((n) + 3)
#define ORDERS_16(n) ORDERS_4(n), ORDERS_4((n) + 4), ORDERS_4((n) + 8), ORDERS_4((n) + 12)
#define ORDERS_64(n) ORDERS_16(n), ORDERS_16((n) + 16), ORDERS_16((n) + 32), ORDERS_16((n) + 48)
static const uint32_t LANE_ORDERS[256][2] = {ORDERS_64(0u), ORDERS_64(64u), ORDERS_64(128u),
                                             ORDERS_64(192u)};

RFX_INLINE vfloat in_order(vfloat v, uint32_t order)
{
    return (vfloat)v_permute((vword)v, v_splat(order) >> (vword){0, 4, 8, 12, 16, 20, 24, 28});
}

RFX_INLINE vfloat v_pack(vfloat v, unsigned bits)
{
    return in_order(v, LANE_ORDERS[bits][0]);
}

RFX_INLINE vfloat v_unpack(vfloat v, unsigned bits)
{
    return in_order(v, LANE_ORDERS[bits][1]);
}
