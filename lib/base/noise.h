/* Randomness that depends only on what it is asked, for scattering and shaping things. */
#ifndef RFX_BASE_NOISE_H
#define RFX_BASE_NOISE_H

#include <stdint.h>

/* From 0 up to 1. */
double rfx_chance(int64_t seed, int64_t a, int64_t b, int64_t c);

/* From -1 to 1, and smooth, with bumps about 1 apart. Coordinates stay below 2^62. */
double rfx_smooth_noise(int64_t seed, double x, double y, double z);

#endif
