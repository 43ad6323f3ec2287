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

/* From the target to the eye, with `remaining` of an approach still to go. */
static inline rfx_vec3 approach_offset(const rfx_camera *camera, double remaining)
{
    return rfx_vec3_scale(rotate_y(camera->offset, remaining * camera->swing),
                          1 + remaining *
                                  (camera->start_distance / rfx_vec3_length(camera->offset) - 1));
}

#endif
