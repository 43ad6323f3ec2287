/* Arithmetic helpers. Here and in the pictures only operations that IEEE 754 fixes to the last bit
 * are used, so every machine paints the same pixels. */
#ifndef PAINT_MATHS_H
#define PAINT_MATHS_H

#include <math.h>

/* `value` modulo `period`, never negative. */
static inline int wrap(int value, int period)
{
    return (value % period + period) % period;
}

/* How far `x` lies past `origin`, the shorter way round `period`. */
static inline double wrapped_offset(double x, double origin, int period)
{
    return x - origin - period * floor((x - origin) / period + 0.5);
}

static inline double clamp(double value, double low, double high)
{
    return value < low ? low : value > high ? high : value;
}

/* 1 at no distance, a half at `radius`, and fading for ever. */
static inline double falloff(double distance, double radius)
{
    return radius * radius / (radius * radius + distance * distance);
}

static inline double length_of(double x, double y)
{
    return sqrt(x * x + y * y);
}

#endif
