/* Where an eye lies from its target, for both a camera's setup and its moves. */
#ifndef RFX_SCENE_CAMERA_OFFSETS_H
#define RFX_SCENE_CAMERA_OFFSETS_H

#include "base/maths.h"
#include "scene/camera/camera.h"

#define UP ((rfx_vec3){0, 1, 0})

static inline rfx_vec3 rotate_y(rfx_vec3 v, double turns)
{
    const double c = rfx_cos(turns), s = rfx_sin(turns);
    return (rfx_vec3){v.x * c + v.z * s, v.y, v.z * c - v.x * s};
}

static inline double zoom_for(double fov)
{
    return rfx_cos(fov / 720) / rfx_sin(fov / 720);
}

static inline rfx_vec3 point_or(rfx_point_option point, rfx_vec3 otherwise)
{
    return point.given ? rfx_vec3_from_array(point.coordinates) : otherwise;
}

static inline void walker_offsets(const rfx_camera *camera, rfx_vec3 *target, rfx_vec3 *offset)
{
    const rfx_scene_options *options = camera->options;
    const bool side = camera->move == RFX_CAMERA_SIDE;
    *target = point_or(options->camera_aim, side ? (rfx_vec3){0, 2, 0} : (rfx_vec3){0, 1.6, -4});
    *offset = rfx_vec3_sub(
        point_or(options->camera_offset, side ? (rfx_vec3){0, 2.5, 45} : (rfx_vec3){1.2, 2, 5.5}),
        *target);
}

static inline bool is_placed(const rfx_scene_options *options)
{
    return rfx_rational_is_set(options->azimuth) || rfx_rational_is_set(options->elevation);
}

/* The same distance, at --azimuth and --elevation where those are given. */
static inline rfx_vec3 placed_offset(const rfx_scene_options *options, rfx_vec3 offset)
{
    if (!is_placed(options))
        return offset;
    const double azimuth =
        rfx_rational_double_or(options->azimuth, 360 * rfx_heading_of(offset)) / 360;
    const double elevation = rfx_rational_double_or(options->elevation, 0) / 360,
                 length = rfx_vec3_length(offset);
    const rfx_vec3 ahead =
        rfx_rational_is_set(options->elevation)
            ? (rfx_vec3){0, length * rfx_sin(elevation), length * rfx_cos(elevation)}
            : (rfx_vec3){0, offset.y, rfx_vec3_length((rfx_vec3){offset.x, 0, offset.z})};
    return rotate_y(ahead, azimuth);
}

/* From the target to the eye, with `remaining` of an approach still to go to that offset. */
static inline rfx_vec3 approach_offset(const rfx_camera *camera, rfx_vec3 offset, double remaining)
{
    return rfx_vec3_scale(rotate_y(offset, remaining * camera->swing),
                          1 + remaining * (camera->start_distance / rfx_vec3_length(offset) - 1));
}

#endif
