#include "image/cpu.h"

#include "image/kernels.h"

#include <assert.h>
#include <stddef.h>

const char *const rfx_cpu_names[RFX_CPU_COUNT + 1] = {"auto", "c", "neon", "avx2", "avx512", NULL};

bool rfx_cpu_has(rfx_cpu level)
{
    switch (level) {
#if defined(__x86_64__)
    case RFX_CPU_AVX2:
        return __builtin_cpu_supports("avx2");
    case RFX_CPU_AVX512:
        /* VBMI marks Ice Lake and Zen 4 onwards, which keep their clock under 512-bit work. */
        return __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
               __builtin_cpu_supports("avx512vbmi");
#elif defined(__aarch64__)
    case RFX_CPU_NEON:
#endif
    case RFX_CPU_C:
        return true;
    default:
        return false;
    }
}

rfx_cpu rfx_cpu_best(void)
{
    rfx_cpu level = RFX_CPU_COUNT - 1;
    while (!rfx_cpu_has(level))
        level--;
    return level;
}

const rfx_kernels *rfx_kernels_for(rfx_cpu level)
{
    static const rfx_kernels *const builds[RFX_CPU_COUNT] = {RFX_BY_CPU(rfx_kernels)};
    assert(rfx_cpu_has(level));
    return builds[level];
}
