/* Points, rotations and affine transforms. The world is glTF's: right-handed, with Y up. */
#ifndef RFX_SCENE_MATHS_VECTOR_H
#define RFX_SCENE_MATHS_VECTOR_H

#include "param/param.h"

#include <math.h>

/* Single precision, for vertex data and quaternions. C's operators work on all four at once. */
typedef float rfx_vec4 __attribute__((vector_size(16)));

typedef struct rfx_vec3 {
    double x, y, z;
} rfx_vec3;

/* An affine transform, as its four columns. The last row is always 0 0 0 1, and is not stored. */
typedef struct rfx_mat4 {
    rfx_vec3 x, y, z, origin;
} rfx_mat4;

#define RFX_MAT4_IDENTITY ((rfx_mat4){{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, 0}})

static inline rfx_vec3 rfx_vec4_xyz(rfx_vec4 v)
{
    return (rfx_vec3){v[0], v[1], v[2]};
}

static inline rfx_vec4 rfx_vec4_make(rfx_vec3 v, double last)
{
    return (rfx_vec4){(float)v.x, (float)v.y, (float)v.z, (float)last};
}

static inline rfx_vec3 rfx_vec3_from_array(const double numbers[3])
{
    return (rfx_vec3){numbers[0], numbers[1], numbers[2]};
}

static inline rfx_vec3 rfx_vec3_add(rfx_vec3 a, rfx_vec3 b)
{
    return (rfx_vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline rfx_vec3 rfx_vec3_sub(rfx_vec3 a, rfx_vec3 b)
{
    return (rfx_vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline rfx_vec3 rfx_vec3_scale(rfx_vec3 v, double factor)
{
    return (rfx_vec3){v.x * factor, v.y * factor, v.z * factor};
}

static inline rfx_vec3 rfx_vec3_add_scaled(rfx_vec3 a, rfx_vec3 v, double factor)
{
    return rfx_vec3_add(a, rfx_vec3_scale(v, factor));
}

static inline double rfx_vec3_dot(rfx_vec3 a, rfx_vec3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline rfx_vec3 rfx_vec3_cross(rfx_vec3 a, rfx_vec3 b)
{
    return (rfx_vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double rfx_vec3_length(rfx_vec3 v)
{
    return sqrt(rfx_vec3_dot(v, v));
}

/* The zero vector stays as it is. */
static inline rfx_vec3 rfx_vec3_normalize(rfx_vec3 v)
{
    const double length = rfx_vec3_length(v);
    return length > 0 ? rfx_vec3_scale(v, 1 / length) : v;
}

static inline rfx_mat4 rfx_mat4_from_rows(rfx_vec3 x, rfx_vec3 y, rfx_vec3 z)
{
    return (rfx_mat4){{x.x, y.x, z.x}, {x.y, y.y, z.y}, {x.z, y.z, z.z}, {0, 0, 0}};
}

static inline rfx_vec3 rfx_mat4_mul_vector(const rfx_mat4 *m, rfx_vec3 direction)
{
    return rfx_vec3_add_scaled(
        rfx_vec3_add_scaled(rfx_vec3_scale(m->x, direction.x), m->y, direction.y), m->z,
        direction.z);
}

static inline rfx_vec3 rfx_mat4_mul_point(const rfx_mat4 *m, rfx_vec3 point)
{
    return rfx_vec3_add(rfx_mat4_mul_vector(m, point), m->origin);
}

/* Applies `inner` first. */
static inline rfx_mat4 rfx_mat4_mul(const rfx_mat4 *outer, const rfx_mat4 *inner)
{
    return (rfx_mat4){rfx_mat4_mul_vector(outer, inner->x), rfx_mat4_mul_vector(outer, inner->y),
                      rfx_mat4_mul_vector(outer, inner->z),
                      rfx_mat4_mul_point(outer, inner->origin)};
}

static inline double rfx_mat4_determinant(const rfx_mat4 *m)
{
    return rfx_vec3_dot(m->x, rfx_vec3_cross(m->y, m->z));
}

/* An axis-aligned box. Start from RFX_BOUNDS_EMPTY. */
typedef struct rfx_bounds {
    rfx_vec3 low, high;
} rfx_bounds;

#define RFX_BOUNDS_EMPTY \
    ((rfx_bounds){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}})

static inline void rfx_interval_extend(double *low, double *high, double value)
{
    *low = value < *low ? value : *low;
    *high = value > *high ? value : *high;
}

static inline void rfx_bounds_extend(rfx_bounds *bounds, rfx_vec3 point)
{
    rfx_interval_extend(&bounds->low.x, &bounds->high.x, point.x);
    rfx_interval_extend(&bounds->low.y, &bounds->high.y, point.y);
    rfx_interval_extend(&bounds->low.z, &bounds->high.z, point.z);
}

static inline rfx_vec3 rfx_bounds_centre(const rfx_bounds *bounds)
{
    return rfx_vec3_scale(rfx_vec3_add(bounds->low, bounds->high), 0.5);
}

static inline double rfx_bounds_radius(const rfx_bounds *bounds)
{
    return rfx_vec3_length(rfx_vec3_sub(bounds->high, bounds->low)) / 2;
}

/* A centre and a radius. */
rfx_vec4 rfx_bounds_sphere(const rfx_bounds *bounds);

/* An upper bound on how much `m` lengthens any vector, shear included. */
double rfx_mat4_max_scale(const rfx_mat4 *m);

/* All zero if `m` flattens space. */
rfx_mat4 rfx_mat4_inverse(const rfx_mat4 *m);

/* The matrix that transforms normals when `m` transforms points. It changes their length. */
rfx_mat4 rfx_mat4_normal_matrix(const rfx_mat4 *m);

/* `rotation` is a quaternion: x, y, z, w. */
rfx_mat4 rfx_mat4_from_trs(rfx_vec3 translation, rfx_vec4 rotation, rfx_vec3 scale);

/* `axis` has length 1. The product applies `inner` first. */
rfx_vec4 rfx_quat_from_axis(rfx_vec3 axis, double turns);
rfx_vec4 rfx_quat_mul(rfx_vec4 outer, rfx_vec4 inner);

/* In degrees. Applies `roll` about Z, then `tilt` about X, then `turn` about Y. */
rfx_vec4 rfx_quat_from_euler(double turn, double tilt, double roll);

/* Interpolates along the shorter arc. */
rfx_vec4 rfx_quat_slerp(rfx_vec4 from, rfx_vec4 to, double t);

static inline rfx_vec4 rfx_vec4_midpoint(rfx_vec4 a, rfx_vec4 b)
{
    return a * 0.5f + b * 0.5f;
}

rfx_vec3 rfx_vec3_from_srgb(rfx_pixel color);

#endif
