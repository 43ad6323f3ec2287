#include "scene/maths/vector.h"

#include "base/maths.h"

rfx_vec rfx_linear_color(rfx_pixel color)
{
    return (rfx_vec){rfx_srgb_to_linear(rfx_channel(color, 0) / 255.0),
                     rfx_srgb_to_linear(rfx_channel(color, 1) / 255.0),
                     rfx_srgb_to_linear(rfx_channel(color, 2) / 255.0)};
}

double rfx_greatest_stretch(const rfx_matrix *m)
{
    /* Gershgorin's bound on the largest eigenvalue of m's transpose times m. */
    const double xy = fabs(rfx_dot(m->x, m->y)), yz = fabs(rfx_dot(m->y, m->z));
    const double zx = fabs(rfx_dot(m->z, m->x));
    return sqrt(fmax(fmax(rfx_dot(m->x, m->x) + xy + zx, rfx_dot(m->y, m->y) + xy + yz),
                     rfx_dot(m->z, m->z) + yz + zx));
}

rfx_matrix rfx_normal_matrix(const rfx_matrix *m)
{
    const rfx_vec x = rfx_cross(m->y, m->z), y = rfx_cross(m->z, m->x), z = rfx_cross(m->x, m->y);
    const double size = sqrt(rfx_dot(x, x) + rfx_dot(y, y) + rfx_dot(z, z));
    const double gain = size > 0 ? (rfx_determinant(m) < 0 ? -1 : 1) / size : 0;
    return (rfx_matrix){rfx_scale(x, gain), rfx_scale(y, gain), rfx_scale(z, gain), {0, 0, 0}};
}

static double quad_dot(rfx_quad a, rfx_quad b)
{
    return rfx_dot(rfx_vec_of(a), rfx_vec_of(b)) + (double)a[3] * b[3];
}

rfx_matrix rfx_matrix_from(rfx_vec translation, rfx_quad rotation, rfx_vec scale)
{
    const double x = rotation[0], y = rotation[1], z = rotation[2], w = rotation[3];
    const double norm = quad_dot(rotation, rotation), s = norm > 0 ? 2 / norm : 0;
    const rfx_vec across = {1 - s * (y * y + z * z), s * (x * y + z * w), s * (x * z - y * w)};
    const rfx_vec up = {s * (x * y - z * w), 1 - s * (x * x + z * z), s * (y * z + x * w)};
    const rfx_vec out = {s * (x * z + y * w), s * (y * z - x * w), 1 - s * (x * x + y * y)};
    return (rfx_matrix){rfx_scale(across, scale.x), rfx_scale(up, scale.y), rfx_scale(out, scale.z),
                        translation};
}

rfx_quad rfx_rotation(rfx_vec axis, double turns)
{
    return rfx_quad_of(rfx_scale(axis, rfx_sin(turns / 2)), rfx_cos(turns / 2));
}

rfx_quad rfx_combine_rotations(rfx_quad outer, rfx_quad inner)
{
    const rfx_vec a = rfx_vec_of(outer), b = rfx_vec_of(inner);
    return rfx_quad_of(
        rfx_add(rfx_add(rfx_scale(b, outer[3]), rfx_scale(a, inner[3])), rfx_cross(a, b)),
        (double)outer[3] * inner[3] - rfx_dot(a, b));
}

rfx_quad rfx_slerp(rfx_quad from, rfx_quad to, double share)
{
    const double alignment = quad_dot(from, to);
    if (alignment < 0)
        to = -to;
    if (fabs(alignment) > 0.9995)
        return from + (to - from) * (float)share;
    const double turns = Sleef_cinz_acosd1_u10purec(fabs(alignment)) / (2 * M_PI);
    return (from * (float)rfx_sin((1 - share) * turns) + to * (float)rfx_sin(share * turns)) /
           (float)rfx_sin(turns);
}
