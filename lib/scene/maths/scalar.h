/* Functions of one number. */
#ifndef RFX_SCENE_MATHS_SCALAR_H
#define RFX_SCENE_MATHS_SCALAR_H

#include <math.h>

/* From 0 up to 1, for a negative value too. */
static inline double rfx_fract(double value)
{
    return value - floor(value);
}

/* From 0 up to `period`, for a negative value too. */
static inline double rfx_wrap(double value, double period)
{
    return value - floor(value / period) * period;
}

/* NaN gives 0. */
static inline double rfx_saturate(double value)
{
    return fmin(fmax(value, 0), 1);
}

/* Eases from 0 to 1, and stays there outside that range. */
static inline double rfx_smoothstep(double t)
{
    t = rfx_saturate(t);
    return t * t * (3 - 2 * t);
}

#endif
