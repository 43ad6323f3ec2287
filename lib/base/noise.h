/* Stateless random numbers: the same arguments always give the same result. */
#ifndef RFX_BASE_NOISE_H
#define RFX_BASE_NOISE_H

#include <stdint.h>

/* Uniform in [0, 1). */
double rfx_noise_white(int64_t seed, int64_t a, int64_t b, int64_t c);

/* Value noise from -1 to 1, on a unit grid. Coordinates must stay below 2^62. */
double rfx_noise_smooth(int64_t seed, double x, double y, double z);

#endif
