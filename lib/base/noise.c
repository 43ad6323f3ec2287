#include "base/noise.h"

#include <math.h>

static uint64_t hash_mix(uint64_t state, int64_t value)
{
    state = (state + (uint64_t)value + 1) * UINT64_C(0x9e3779b97f4a7c15);
    state = (state ^ state >> 32) * UINT64_C(0xd6e8feb86659fd93);
    return state ^ state >> 29;
}

double rfx_noise_white(int64_t seed, int64_t a, int64_t b, int64_t c)
{
    return (double)(hash_mix(hash_mix(hash_mix(hash_mix(0, seed), a), b), c) >> 11) * 0x1p-53;
}

double rfx_noise_smooth(int64_t seed, double x, double y, double z)
{
    const double at[3] = {x, y, z};
    double sum = 0;
    for (int corner = 0; corner < 8; corner++) {
        int64_t whole[3];
        double weight = 1;
        for (int axis = 0; axis < 3; axis++) {
            const int far = corner >> axis & 1;
            const double t = at[axis] - floor(at[axis]), share = t * t * (3 - 2 * t);
            whole[axis] = (int64_t)floor(at[axis]) + far;
            weight *= far ? share : 1 - share;
        }
        sum += weight * rfx_noise_white(seed, whole[0], whole[1], whole[2]);
    }
    return 2 * sum - 1;
}
