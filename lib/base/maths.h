/* Maths functions that give the same bits on every CPU, unlike libm's. */
#ifndef RFX_BASE_MATHS_H
#define RFX_BASE_MATHS_H

#include <sleef.h>

/* Angles are in turns: 1 is 360 degrees. */
static inline double rfx_sin(double turns)
{
    return Sleef_cinz_sinpid1_u05purec(2 * turns);
}

static inline double rfx_cos(double turns)
{
    return Sleef_cinz_cospid1_u05purec(2 * turns);
}

static inline double rfx_srgb_to_linear(double encoded)
{
    return encoded <= 0.04045 ? encoded / 12.92
                              : Sleef_cinz_powd1_u10purec((encoded + 0.055) / 1.055, 2.4);
}

#endif
