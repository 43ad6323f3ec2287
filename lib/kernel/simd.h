/* A thin vector type, as wide as the instruction set that this file is being built for.
 *
 * Arithmetic, shifts and comparisons are the compiler's. Each simd_*.h adds what C cannot say:
 *
 *   v_permute(v, index)          v[index], for indices below LANES
 *   v_permute2(low, high, index) the same across two vectors
 *   v_pick(words, index)         words[index], for indices below 4
 *   v_gather(words, index)       words[index], from memory
 *   v_all(mask), v_any(mask)     of a comparison's result
 *   v_weighted(halves, weights)  (half * weight + 2^14) >> 15, for each signed 16-bit half
 *   v_dot(halves, weights)       the sum of each word's two signed 16-bit products
 *   v_pair_sums(a, b)            a0 + a1, a2 + a3, ... then b0 + b1, ...
 *   v_to_bytes(words[4])         four vectors of values below 256, as one of bytes
 */
#ifndef RFX_KERNEL_SIMD_H
#define RFX_KERNEL_SIMD_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#if defined(RFX_SIMD_AVX512)
#define LANES 16
#define RFX_SIMD_NAME(name) name##_avx512
#define RFX_SIMD_HEADER "kernel/simd_avx512.h"
#elif defined(RFX_SIMD_AVX2)
#define LANES 8
#define RFX_SIMD_NAME(name) name##_avx2
#define RFX_SIMD_HEADER "kernel/simd_avx2.h"
#elif defined(RFX_SIMD_NEON)
#define LANES 4
#define RFX_SIMD_NAME(name) name##_neon
#define RFX_SIMD_HEADER "kernel/simd_neon.h"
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

RFX_INLINE vword v_splat(uint32_t value)
{
    return (vword){0} + value;
}

RFX_INLINE vword v_select(vint mask, vword chosen, vword otherwise)
{
    return ((vword)mask & chosen) | (~(vword)mask & otherwise);
}

#include RFX_SIMD_HEADER

#endif
