/* Vectors, rotations and curves. The trigonometry is SLEEF's, which unlike libm's gives the same
 * bits on every machine. */
#ifndef WALKER_MATHS_H
#define WALKER_MATHS_H

#include <math.h>
#include <sleef.h>

#define TURN 6.283185307179586
#define COUNT(array) (sizeof(array) / sizeof *(array))

#define sine Sleef_cinz_sind1_u10purec
#define cosine Sleef_cinz_cosd1_u10purec
#define arc_cosine Sleef_cinz_acosd1_u10purec
#define arc_tangent Sleef_cinz_atan2d1_u10purec

typedef struct vec3 {
    double x, y, z;
} vec3;

/* A unit quaternion. */
typedef struct rotation {
    vec3 v;
    double w;
} rotation;

/* From -1 to 1, with a crest at every whole number. */
static inline double wave(double turns)
{
    return cosine(TURN * turns);
}

/* 0 up to `from`, 1 after `to`, and a smooth step between. */
static inline double ease(double from, double to, double value)
{
    const double t = (value - from) / (to - from);
    return t < 0 ? 0 : t > 1 ? 1 : t * t * (3 - 2 * t);
}

static inline vec3 add(vec3 a, vec3 b)
{
    return (vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline vec3 scale(vec3 a, double factor)
{
    return (vec3){a.x * factor, a.y * factor, a.z * factor};
}

static inline vec3 subtract(vec3 a, vec3 b)
{
    return add(a, scale(b, -1));
}

static inline double dot(vec3 a, vec3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline vec3 cross(vec3 a, vec3 b)
{
    return (vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double length(vec3 a)
{
    return sqrt(dot(a, a));
}

static inline vec3 load(const float from[3])
{
    return (vec3){from[0], from[1], from[2]};
}

static inline void store(float to[3], vec3 a)
{
    to[0] = (float)a.x;
    to[1] = (float)a.y;
    to[2] = (float)a.z;
}

/* `inner` happens first. */
static inline rotation compose(rotation outer, rotation inner)
{
    const vec3 blend = add(scale(inner.v, outer.w), scale(outer.v, inner.w));
    return (rotation){add(blend, cross(outer.v, inner.v)),
                      outer.w * inner.w - dot(outer.v, inner.v)};
}

static inline rotation inverse(rotation turn)
{
    return (rotation){scale(turn.v, -1), turn.w};
}

static inline vec3 rotate(rotation turn, vec3 a)
{
    return compose(compose(turn, (rotation){a, 0}), inverse(turn)).v;
}

static inline rotation about(vec3 axis, double radians)
{
    return (rotation){scale(axis, sine(radians / 2)), cosine(radians / 2)};
}

/* Pitch bows the figure forward, yaw turns it to its left, and roll tips it to its right. */
static inline rotation angles(double pitch, double yaw, double roll)
{
    return compose(about((vec3){0, 1, 0}, yaw),
                   compose(about((vec3){1, 0, 0}, pitch), about((vec3){0, 0, 1}, roll)));
}

#endif
