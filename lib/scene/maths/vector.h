/* Points, rotations and affine transforms. The world is glTF's: right-handed, with Y up. */
#ifndef RFX_SCENE_MATHS_VECTOR_H
#define RFX_SCENE_MATHS_VECTOR_H

#include "base/param.h"

#include <math.h>

/* What meshes store. The compiler's own vector, so that it adds and scales as one. */
typedef float rfx_quad __attribute__((vector_size(16)));

typedef struct rfx_vec {
    double x, y, z;
} rfx_vec;

/* The images of the three axes and of the origin. */
typedef struct rfx_matrix {
    rfx_vec x, y, z, origin;
} rfx_matrix;

#define RFX_IDENTITY ((rfx_matrix){{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, 0}})

static inline rfx_vec rfx_vec_of(rfx_quad quad)
{
    return (rfx_vec){quad[0], quad[1], quad[2]};
}

static inline rfx_quad rfx_quad_of(rfx_vec v, double last)
{
    return (rfx_quad){(float)v.x, (float)v.y, (float)v.z, (float)last};
}

static inline rfx_vec rfx_vec_of_numbers(const double numbers[3])
{
    return (rfx_vec){numbers[0], numbers[1], numbers[2]};
}

static inline rfx_vec rfx_add(rfx_vec a, rfx_vec b)
{
    return (rfx_vec){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline rfx_vec rfx_subtract(rfx_vec a, rfx_vec b)
{
    return (rfx_vec){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline rfx_vec rfx_scale(rfx_vec v, double factor)
{
    return (rfx_vec){v.x * factor, v.y * factor, v.z * factor};
}

static inline double rfx_dot(rfx_vec a, rfx_vec b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline rfx_vec rfx_cross(rfx_vec a, rfx_vec b)
{
    return (rfx_vec){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double rfx_length(rfx_vec v)
{
    return sqrt(rfx_dot(v, v));
}

/* The zero vector stays as it is. */
static inline rfx_vec rfx_normalize(rfx_vec v)
{
    const double length = rfx_length(v);
    return length > 0 ? rfx_scale(v, 1 / length) : v;
}

static inline rfx_vec rfx_turn(const rfx_matrix *m, rfx_vec direction)
{
    return rfx_add(rfx_add(rfx_scale(m->x, direction.x), rfx_scale(m->y, direction.y)),
                   rfx_scale(m->z, direction.z));
}

static inline rfx_vec rfx_move(const rfx_matrix *m, rfx_vec point)
{
    return rfx_add(rfx_turn(m, point), m->origin);
}

/* Applies `inner` first. */
static inline rfx_matrix rfx_compose(const rfx_matrix *outer, const rfx_matrix *inner)
{
    return (rfx_matrix){rfx_turn(outer, inner->x), rfx_turn(outer, inner->y),
                        rfx_turn(outer, inner->z), rfx_move(outer, inner->origin)};
}

static inline double rfx_determinant(const rfx_matrix *m)
{
    return rfx_dot(m->x, rfx_cross(m->y, m->z));
}

/* An axis-aligned box. Start from RFX_NO_BOUNDS. */
typedef struct rfx_bounds {
    rfx_vec low, high;
} rfx_bounds;

#define RFX_NO_BOUNDS \
    ((rfx_bounds){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}})

static inline void rfx_widen(double *low, double *high, double value)
{
    *low = value < *low ? value : *low;
    *high = value > *high ? value : *high;
}

static inline void rfx_include(rfx_bounds *bounds, rfx_vec point)
{
    rfx_widen(&bounds->low.x, &bounds->high.x, point.x);
    rfx_widen(&bounds->low.y, &bounds->high.y, point.y);
    rfx_widen(&bounds->low.z, &bounds->high.z, point.z);
}

static inline rfx_vec rfx_centre_of(const rfx_bounds *bounds)
{
    return rfx_scale(rfx_add(bounds->low, bounds->high), 0.5);
}

static inline double rfx_radius_of(const rfx_bounds *bounds)
{
    return rfx_length(rfx_subtract(bounds->high, bounds->low)) / 2;
}

/* No length grows by more than this, shear included. */
double rfx_greatest_stretch(const rfx_matrix *m);

/* What turns normals when `m` moves points. It does not keep their length. */
rfx_matrix rfx_normal_matrix(const rfx_matrix *m);

/* `rotation` is a quaternion: x, y, z, w. */
rfx_matrix rfx_matrix_from(rfx_vec translation, rfx_quad rotation, rfx_vec scale);

/* The quaternion for a turn about an axis of length 1, and the one that applies `inner` first. */
rfx_quad rfx_rotation(rfx_vec axis, double turns);
rfx_quad rfx_combine_rotations(rfx_quad outer, rfx_quad inner);

/* Between two quaternions, by the shorter way. */
rfx_quad rfx_slerp(rfx_quad from, rfx_quad to, double share);

static inline rfx_quad rfx_halfway(rfx_quad a, rfx_quad b)
{
    return a * 0.5f + b * 0.5f;
}

rfx_vec rfx_linear_color(rfx_pixel color);

#endif
