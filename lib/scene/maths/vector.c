#include "scene/maths/vector.h"

#include "base/maths.h"

rfx_vec3 rfx_vec3_from_srgb(rfx_pixel color)
{
    return (rfx_vec3){rfx_srgb_to_linear(rfx_channel(color, 0) / 255.0),
                      rfx_srgb_to_linear(rfx_channel(color, 1) / 255.0),
                      rfx_srgb_to_linear(rfx_channel(color, 2) / 255.0)};
}

double rfx_mat4_max_scale(const rfx_mat4 *m)
{
    /* Gershgorin's bound on the largest eigenvalue of m's transpose times m. */
    const double xy = fabs(rfx_vec3_dot(m->x, m->y)), yz = fabs(rfx_vec3_dot(m->y, m->z));
    const double zx = fabs(rfx_vec3_dot(m->z, m->x));
    return sqrt(fmax(fmax(rfx_vec3_dot(m->x, m->x) + xy + zx, rfx_vec3_dot(m->y, m->y) + xy + yz),
                     rfx_vec3_dot(m->z, m->z) + yz + zx));
}

rfx_mat4 rfx_mat4_inverse(const rfx_mat4 *m)
{
    const double determinant = rfx_mat4_determinant(m),
                 gain = determinant != 0 ? 1 / determinant : 0;
    const rfx_vec3 x = rfx_vec3_scale(rfx_vec3_cross(m->y, m->z), gain),
                   y = rfx_vec3_scale(rfx_vec3_cross(m->z, m->x), gain),
                   z = rfx_vec3_scale(rfx_vec3_cross(m->x, m->y), gain);
    rfx_mat4 inverse = rfx_mat4_from_rows(x, y, z);
    inverse.origin = rfx_vec3_scale(rfx_mat4_mul_vector(&inverse, m->origin), -1);
    return inverse;
}

rfx_mat4 rfx_mat4_normal_matrix(const rfx_mat4 *m)
{
    const rfx_vec3 x = rfx_vec3_cross(m->y, m->z), y = rfx_vec3_cross(m->z, m->x),
                   z = rfx_vec3_cross(m->x, m->y);
    const double size = sqrt(rfx_vec3_dot(x, x) + rfx_vec3_dot(y, y) + rfx_vec3_dot(z, z));
    const double gain = size > 0 ? (rfx_mat4_determinant(m) < 0 ? -1 : 1) / size : 0;
    return (rfx_mat4){
        rfx_vec3_scale(x, gain), rfx_vec3_scale(y, gain), rfx_vec3_scale(z, gain), {0, 0, 0}};
}

static double vec4_dot(rfx_vec4 a, rfx_vec4 b)
{
    return rfx_vec3_dot(rfx_vec4_xyz(a), rfx_vec4_xyz(b)) + (double)a[3] * b[3];
}

rfx_mat4 rfx_mat4_from_trs(rfx_vec3 translation, rfx_vec4 rotation, rfx_vec3 scale)
{
    const double x = rotation[0], y = rotation[1], z = rotation[2], w = rotation[3];
    const double norm = vec4_dot(rotation, rotation), s = norm > 0 ? 2 / norm : 0;
    const rfx_vec3 across = {1 - s * (y * y + z * z), s * (x * y + z * w), s * (x * z - y * w)};
    const rfx_vec3 up = {s * (x * y - z * w), 1 - s * (x * x + z * z), s * (y * z + x * w)};
    const rfx_vec3 out = {s * (x * z + y * w), s * (y * z - x * w), 1 - s * (x * x + y * y)};
    return (rfx_mat4){rfx_vec3_scale(across, scale.x), rfx_vec3_scale(up, scale.y),
                      rfx_vec3_scale(out, scale.z), translation};
}

rfx_vec4 rfx_quat_from_axis(rfx_vec3 axis, double turns)
{
    return rfx_vec4_make(rfx_vec3_scale(axis, rfx_sin(turns / 2)), rfx_cos(turns / 2));
}

rfx_vec4 rfx_quat_mul(rfx_vec4 outer, rfx_vec4 inner)
{
    const rfx_vec3 a = rfx_vec4_xyz(outer), b = rfx_vec4_xyz(inner);
    return rfx_vec4_make(rfx_vec3_add(rfx_vec3_add_scaled(rfx_vec3_scale(b, outer[3]), a, inner[3]),
                                      rfx_vec3_cross(a, b)),
                         (double)outer[3] * inner[3] - rfx_vec3_dot(a, b));
}

rfx_vec4 rfx_quat_from_euler(double turn, double tilt, double roll)
{
    return rfx_quat_mul(rfx_quat_from_axis((rfx_vec3){0, 1, 0}, turn / 360),
                        rfx_quat_mul(rfx_quat_from_axis((rfx_vec3){1, 0, 0}, tilt / 360),
                                     rfx_quat_from_axis((rfx_vec3){0, 0, 1}, roll / 360)));
}

rfx_vec4 rfx_quat_slerp(rfx_vec4 from, rfx_vec4 to, double t)
{
    const double alignment = vec4_dot(from, to);
    if (alignment < 0)
        to = -to;
    if (fabs(alignment) > 0.9995)
        return from + (to - from) * (float)t;
    const double turns = Sleef_cinz_acosd1_u10purec(fabs(alignment)) / (2 * M_PI);
    return (from * (float)rfx_sin((1 - t) * turns) + to * (float)rfx_sin(t * turns)) /
           (float)rfx_sin(turns);
}

rfx_vec4 rfx_bounds_sphere(const rfx_bounds *bounds)
{
    /* Slightly larger than needed, to allow for rounding the centre to floats. */
    const rfx_vec3 centre = rfx_bounds_centre(bounds);
    return rfx_vec4_make(centre,
                         rfx_bounds_radius(bounds) * 1.001 + rfx_vec3_length(centre) * 1e-6);
}
