/* Which instruction sets this machine has. */
#ifndef RFX_IMAGE_CPU_H
#define RFX_IMAGE_CPU_H

#include <stdbool.h>

/* After auto, from slowest to fastest. */
typedef enum rfx_cpu {
    RFX_CPU_AUTO,
    RFX_CPU_C,
    RFX_CPU_NEON,
    RFX_CPU_AVX2,
    RFX_CPU_AVX512,
    RFX_CPU_COUNT
} rfx_cpu;

extern const char *const rfx_cpu_names[RFX_CPU_COUNT + 1];

bool rfx_cpu_has(rfx_cpu level);
rfx_cpu rfx_cpu_best(void);

/* Array initialisers that map each CPU level to name_c, name_avx2 and so on. */
#if defined(__x86_64__)
#define RFX_BY_CPU(name) \
    [RFX_CPU_C] = &name##_c, [RFX_CPU_AVX2] = &name##_avx2, [RFX_CPU_AVX512] = &name##_avx512
#elif defined(__aarch64__)
#define RFX_BY_CPU(name) [RFX_CPU_C] = &name##_c, [RFX_CPU_NEON] = &name##_neon
#else
#define RFX_BY_CPU(name) [RFX_CPU_C] = &name##_c
#endif

#endif
