/* A thin vector type, as wide as the instruction set that this file is being built for.
 *
 * Arithmetic, shifts and comparisons are the compiler's. Each simd_*.h adds what C cannot say:
 *
 *   v_permute(v, index)          v[index], for indices below LANES
 *   v_permute2(low, high, index) the same across two vectors
 *   v_pick(words, index)         words[index], for indices below 4
 *   v_gather(words, index)       words[index], from memory
 *   v_weighted(halves, weights)  (half * weight + 2^14) >> 15, for each signed 16-bit half
 *   v_dot(halves, weights)       the sum of each word's two signed 16-bit products
 *   v_pair_sums(a, b)            a0 + a1, a2 + a3, ... then b0 + b1, ...
 *   v_to_bytes(words[4])         four vectors of values below 256, as one of bytes
 *   v_bits(mask)                 each lane's sign bit, as of a comparison's result
 *   v_floor(v), v_sqrt(v)        exactly rounded
 *   v_transpose(v[4])            four vectors, within each group of four lanes
 */
#ifndef RFX_IMAGE_SIMD_H
#define RFX_IMAGE_SIMD_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#if defined(RFX_SIMD_AVX512)
#define LANES 16
#define RFX_SIMD_NAME(name) name##_avx512
#define RFX_SIMD_HEADER "image/simd_avx512.h"
#elif defined(RFX_SIMD_AVX2)
#define LANES 8
#define RFX_SIMD_NAME(name) name##_avx2
#define RFX_SIMD_HEADER "image/simd_avx2.h"
#elif defined(RFX_SIMD_NEON)
#define LANES 4
#define RFX_SIMD_NAME(name) name##_neon
#define RFX_SIMD_HEADER "image/simd_neon.h"
#else
#define LANES 4
#define RFX_SIMD_NAME(name) name##_c
#define RFX_SIMD_HEADER "image/simd_portable.h"
#endif

#define RFX_INLINE static inline __attribute__((always_inline))

typedef uint32_t vword __attribute__((vector_size(4 * LANES)));
typedef int32_t vint __attribute__((vector_size(4 * LANES)));
typedef uint16_t vhalves __attribute__((vector_size(4 * LANES)));
typedef float vfloat __attribute__((vector_size(4 * LANES)));

RFX_INLINE vword v_load(const void *from)
{
    vword v;
    memcpy(&v, from, sizeof v);
    return v;
}

RFX_INLINE void v_store(void *to, vword v)
{
    memcpy(to, &v, sizeof v);
}

RFX_INLINE void v_store_some(uint32_t *out, vword words, int count)
{
    if (count >= LANES) {
        v_store(out, words);
        return;
    }
    /* Taking the address of `words` would spill whole vectors to the stack too. */
    uint32_t lanes[LANES];
    v_store(lanes, words);
    memcpy(out, lanes, (size_t)count * sizeof *out);
}

RFX_INLINE vword v_splat(uint32_t value)
{
    return (vword){0} + value;
}

RFX_INLINE vword v_select(vint mask, vword chosen, vword otherwise)
{
    return ((vword)mask & chosen) | (~(vword)mask & otherwise);
}

#include RFX_SIMD_HEADER

#if LANES == 4
/* The wider sets have their own instructions for these. A minimum or maximum with something that
 * is not a number gives `b`, as on x86. */
RFX_INLINE vfloat v_choose(vint mask, vfloat chosen, vfloat otherwise)
{
    return (vfloat)v_select(mask, (vword)chosen, (vword)otherwise);
}

RFX_INLINE vfloat v_min(vfloat a, vfloat b)
{
    return v_choose(a < b, a, b);
}

RFX_INLINE vfloat v_max(vfloat a, vfloat b)
{
    return v_choose(a > b, a, b);
}

RFX_INLINE vint v_min_int(vint a, vint b)
{
    return (vint)v_select(a < b, (vword)a, (vword)b);
}

RFX_INLINE vint v_max_int(vint a, vint b)
{
    return (vint)v_select(a > b, (vword)a, (vword)b);
}

/* Group g of vector i swaps with group i of vector g, where a group is four lanes. */
RFX_INLINE void v_transpose_fours(vfloat v[LANES / 4])
{
    (void)v;
}

/* Fills each group of four lanes from memory: group g from base + offsets[4 * g]. */
RFX_INLINE vfloat v_load_fours(const char *base, const uint32_t *offsets)
{
    return (vfloat)v_load(base + offsets[0]);
}

/* Fills each group of four lanes with its own lane `k`. */
RFX_INLINE vfloat v_of_each_four(vfloat v, int k)
{
    return (vfloat){v[k], v[k], v[k], v[k]};
}

RFX_INLINE void v_store_four(void *to, vfloat v, int group)
{
    (void)group;
    v_store(to, (vword)v);
}

/* Moves the lanes in `bits` to the front, and back again. The other lanes hold anything. */
RFX_INLINE vfloat v_pack(vfloat v, unsigned bits)
{
    vfloat packed = v;
    for (unsigned lane = 0, count = 0; lane < LANES; count += bits >> lane++ & 1)
        packed[count] = v[lane];
    return packed;
}

RFX_INLINE vfloat v_unpack(vfloat v, unsigned bits)
{
    vfloat spread = v;
    for (unsigned lane = 0, count = 0; lane < LANES; count += bits >> lane++ & 1)
        spread[lane] = v[count];
    return spread;
}
#endif

#if LANES < 16
/* AVX-512 has registers for a bit in each lane, so it has its own instructions for these. */
RFX_INLINE unsigned v_greater_bits(vfloat a, vfloat b)
{
    return v_bits(a > b);
}

RFX_INLINE unsigned v_equal_bits(vfloat a, vfloat b)
{
    return v_bits(a == b);
}

RFX_INLINE vfloat v_choose_bits(unsigned bits, vfloat chosen, vfloat otherwise)
{
    static const uint32_t lane_bits[] = {1, 2, 4, 8, 16, 32, 64, 128};
    return v_choose((v_splat(bits) & v_load(lane_bits)) == v_load(lane_bits), chosen, otherwise);
}

RFX_INLINE void v_store_bits(float *to, unsigned bits, vfloat v)
{
    v_store(to, (vword)v_choose_bits(bits, v, (vfloat)v_load(to)));
}
#endif

/* words[index], for indices below 16. */
RFX_INLINE vword v_pick_of_16(const uint32_t words[16], vword index)
{
#if LANES == 16
    return v_permute(v_load(words), index);
#elif LANES == 8
    return v_permute2(v_load(words), v_load(words + LANES), index);
#else
    return v_gather(words, index);
#endif
}

RFX_INLINE bool v_all(vint mask)
{
    return v_bits(mask) == (1u << LANES) - 1;
}

RFX_INLINE bool v_any(vint mask)
{
    return v_bits(mask) != 0;
}

RFX_INLINE vfloat v_real(float value)
{
    return value - (vfloat){0};
}

/* What is not a number becomes `low`. */
RFX_INLINE vfloat v_clamp(vfloat v, float low, float high)
{
    return v_min(v_max(v, v_real(low)), v_real(high));
}

RFX_INLINE vfloat v_to_float(vint v)
{
    return __builtin_convertvector(v, vfloat);
}

/* Towards zero. Out of range, CPUs differ. */
RFX_INLINE vint v_to_int(vfloat v)
{
    return __builtin_convertvector(v, vint);
}

RFX_INLINE vint v_lane_numbers(void)
{
    static const int32_t numbers[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return (vint)v_load(numbers);
}

/* Offsets in memory, since reading them from there beats picking them out of a register. */
typedef struct voffsets {
    uint32_t each[LANES];
} voffsets;

RFX_INLINE void v_set_offsets(voffsets *out, vword offsets)
{
    v_store(out->each, offsets);
    __asm__("" : "+m"(*out));
}

/* Reads a record of four words for each lane, at its offset in bytes. Far cheaper than four
 * gathers, and cheaper still if the offsets were set a while ago. */
RFX_INLINE void v_load_records_at(const void *base, const voffsets *offsets, vfloat fields[4])
{
    for (int k = 0; k < 4; k++)
        fields[k] = v_load_fours(base, offsets->each + k);
    v_transpose(fields);
}

RFX_INLINE void v_load_records(const void *base, vword offsets, vfloat fields[4])
{
    voffsets stored;
    v_set_offsets(&stored, offsets);
    v_load_records_at(base, &stored, fields);
}

RFX_INLINE void v_store_records(void *first, size_t stride, vfloat a, vfloat b, vfloat c, vfloat d)
{
    vfloat fields[4] = {a, b, c, d};
    v_transpose(fields);
#pragma GCC unroll 16
    for (int lane = 0; lane < LANES; lane++)
        v_store_four((char *)first + (size_t)lane * stride, fields[lane % 4], lane / 4);
}

#endif
