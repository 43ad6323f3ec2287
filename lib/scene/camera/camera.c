#include "scene/camera/camera.h"

#include "base/maths.h"

#include <stdlib.h>

#define DEFAULT_FOV 60.0
#define SIDE_FOV 12.0

/* In turns: a three-quarter view, from a little above. */
#define AZIMUTH (28.0 / 360)
#define ELEVATION (17.0 / 360)
#define SWING (25.0 / 360)

/* A camera that tracks a walker averages its route over this distance either way. */
#define FOLLOW_SMOOTHING 2.5

#define UP ((rfx_vec3){0, 1, 0})

enum { ORBIT_SIDES = 12 };

static const char *const MOVE_NAMES[] = {[RFX_CAMERA_APPROACH] = "approach",
                                         [RFX_CAMERA_ORBIT] = "orbit",
                                         [RFX_CAMERA_FIXED] = "fixed",
                                         [RFX_CAMERA_FOLLOW] = "follow",
                                         [RFX_CAMERA_SIDE] = "side"};

static rfx_vec3 rotate_y(rfx_vec3 v, double turns)
{
    const double c = rfx_cos(turns), s = rfx_sin(turns);
    return (rfx_vec3){v.x * c + v.z * s, v.y, v.z * c - v.x * s};
}

static double zoom_for(double fov)
{
    return rfx_cos(fov / 720) / rfx_sin(fov / 720);
}

rfx_raster_view rfx_raster_view_make(rfx_vec3 eye, rfx_vec3 forward, rfx_vec3 up, double zoom)
{
    rfx_raster_view view = {.eye = eye,
                            .forward = rfx_vec3_length(forward) > 0 ? rfx_vec3_normalize(forward)
                                                                    : (rfx_vec3){0, 0, -1},
                            .zoom = zoom};
    view.right = rfx_vec3_cross(view.forward, rfx_vec3_normalize(up));
    /* When looking straight up or down, any horizontal axis will do. */
    view.right =
        rfx_vec3_length(view.right) > 1e-9 ? rfx_vec3_normalize(view.right) : (rfx_vec3){1, 0, 0};
    view.up = rfx_vec3_cross(view.right, view.forward);
    return view;
}

/* Starts slowly, so that the dissolve is seen, and ends at rest. */
static double approach_ease(double progress)
{
    return progress * (0.3 + progress * progress * (3.1 - 2.4 * progress));
}

double rfx_approach_progress(double fraction)
{
    double low = 0, high = 1;
    for (int i = 0; i < 30; i++)
        *(approach_ease((low + high) / 2) < fraction ? &low : &high) = (low + high) / 2;
    return low;
}

/* The walker's smoothed position. For `follow`, the frame also turns so that -Z is ahead. */
static rfx_mat4 walker_frame(const rfx_camera *camera, double seconds)
{
    const double distance = rfx_route_distance(camera->route, seconds);
    rfx_mat4 frame = RFX_MAT4_IDENTITY;
    if (camera->move == RFX_CAMERA_FOLLOW) {
        frame = rfx_route_frame(camera->route, distance, FOLLOW_SMOOTHING);
        frame.x = rfx_vec3_scale(frame.x, -1);
        frame.z = rfx_vec3_scale(frame.z, -1);
    }
    frame.origin = rfx_route_average(camera->route, distance, FOLLOW_SMOOTHING);
    return frame;
}

static rfx_vec3 point_or(rfx_point_option point, rfx_vec3 otherwise)
{
    return point.given ? rfx_vec3_from_array(point.coordinates) : otherwise;
}

static void walker_offsets(const rfx_camera *camera, rfx_vec3 *target, rfx_vec3 *offset)
{
    const rfx_scene_options *options = camera->options;
    const bool side = camera->move == RFX_CAMERA_SIDE;
    *target = point_or(options->camera_aim, side ? (rfx_vec3){0, 2, 0} : (rfx_vec3){0, 1.6, -4});
    *offset = rfx_vec3_sub(
        point_or(options->camera_offset, side ? (rfx_vec3){0, 2.5, 45} : (rfx_vec3){1.2, 2, 5.5}),
        *target);
}

static rfx_vec3 keyed_or(const rfx_value *frames, const rfx_scene_time *time, rfx_vec3 otherwise)
{
    if (!frames->count)
        return otherwise;
    const rfx_keyframe key = rfx_scene_value_at(frames, time);
    return rfx_vec3_from_array(key.values);
}

rfx_raster_view rfx_camera_view_at(const rfx_camera *camera, const rfx_posed_world *posed,
                                   const rfx_scene_time *time, double progress)
{
    const rfx_scene_options *options = camera->options;
    const double zoom = options->fov_keys.count
                            ? zoom_for(rfx_scene_value_at(&options->fov_keys, time).values[0])
                            : camera->zoom;
    if (camera->move == RFX_CAMERA_FROM_MODEL) {
        const rfx_mat4 *node = &posed->poses[0].nodes[camera->model_camera->node];
        return rfx_raster_view_make(node->origin,
                                    rfx_mat4_mul_vector(node, camera->model_camera->forward),
                                    rfx_mat4_mul_vector(node, camera->model_camera->up), zoom);
    }
    rfx_vec3 target = camera->target, offset = camera->offset;
    if (camera->route) {
        const rfx_mat4 frame = walker_frame(camera, time->seconds);
        walker_offsets(camera, &target, &offset);
        target = rfx_mat4_mul_point(&frame, target);
        offset = rfx_mat4_mul_vector(&frame, offset);
    } else if (camera->move == RFX_CAMERA_ORBIT) {
        offset = rotate_y(offset, progress);
    } else if (camera->move == RFX_CAMERA_APPROACH && progress < 1) {
        const double remaining = 1 - approach_ease(progress);
        offset =
            rfx_vec3_scale(rotate_y(offset, remaining * camera->swing),
                           1 + remaining * (camera->start_distance / rfx_vec3_length(offset) - 1));
    }
    const rfx_vec3 eye = keyed_or(&options->eye_keys, time, rfx_vec3_add(target, offset));
    return rfx_raster_view_make(
        eye, rfx_vec3_sub(keyed_or(&options->target_keys, time, target), eye), UP, zoom);
}

static rfx_vec3 framing_offset(const rfx_camera *camera, const rfx_camera_subject *subject)
{
    if (subject->head_on)
        return (rfx_vec3){0, 0, camera->zoom / 2};
    const rfx_vec3 direction =
        camera->move == RFX_CAMERA_SIDE
            ? (rfx_vec3){0, 0, 1}
            : rotate_y((rfx_vec3){0, rfx_sin(ELEVATION), rfx_cos(ELEVATION)}, AZIMUTH);
    double distance = 0;
    for (int side = 0; side < (camera->move == RFX_CAMERA_ORBIT ? ORBIT_SIDES : 1); side++) {
        const rfx_raster_view view = rfx_raster_view_make(
            camera->target, rfx_vec3_scale(rotate_y(direction, (double)side / ORBIT_SIDES), -1), UP,
            camera->zoom);
        distance = fmax(distance, rfx_point_cloud_fit_distance(subject->cloud, camera->target,
                                                               &view, subject->aspect));
    }
    return rfx_vec3_scale(direction, distance);
}

static bool choose_move(const char *name, const rfx_model *model, rfx_camera *camera,
                        rfx_error *error)
{
    const size_t moves = RFX_COUNT(MOVE_NAMES), model_cameras = model ? model->camera_count : 0;
    const char **names = rfx_alloc(moves + model_cameras + 1, sizeof *names, error);
    if (!names)
        return false;
    memcpy(names, MOVE_NAMES, sizeof MOVE_NAMES);
    for (size_t i = 0; i < model_cameras; i++)
        names[moves + i] = model->cameras[i].name;
    size_t chosen;
    const bool found = rfx_param_choose("camera", name, names, moves, &chosen, error);
    free(names);
    if (!found)
        return false;
    camera->move = chosen < moves ? (rfx_camera_move)chosen : RFX_CAMERA_FROM_MODEL;
    camera->model_camera = chosen < moves || !model ? NULL : &model->cameras[chosen - moves];
    return !camera->model_camera ||
           (camera->model_camera->fov > 0 && camera->model_camera->fov < 180) ||
           rfx_fail(error,
                    "--camera: '%s' is orthographic, and the mirage needs perspective; try --eye "
                    "with a narrow --fov",
                    name);
}

static bool track_walker(const rfx_actor *walker, rfx_camera *camera, rfx_error *error)
{
    if (!walker)
        return rfx_fail(error, "--camera: follow needs a scene in which an object has a path");
    camera->route = &walker->route;
    walker_offsets(camera, &camera->target, &camera->offset);
    return true;
}

bool rfx_camera_init(rfx_camera *camera, const rfx_scene_options *options,
                     rfx_camera_move default_move, const rfx_camera_subject *subject,
                     rfx_error *error)
{
    const rfx_actor *walker = rfx_world_find_walker(subject->world);
    const bool eye_given = options->eye.given || options->eye_keys.count;
    *camera = (rfx_camera){.move = eye_given ? RFX_CAMERA_FIXED
                                   : walker  ? RFX_CAMERA_FOLLOW
                                             : default_move,
                           .options = options,
                           .swing = subject->head_on ? 0 : SWING};
    if (options->camera && !choose_move(options->camera, subject->model, camera, error))
        return false;
    const double default_fov = camera->model_camera              ? camera->model_camera->fov
                               : camera->move == RFX_CAMERA_SIDE ? SIDE_FOV
                                                                 : DEFAULT_FOV;
    camera->zoom = zoom_for(rfx_rational_double_or(options->fov, default_fov));

    if (camera->model_camera || camera->move == RFX_CAMERA_FOLLOW ||
        (camera->move == RFX_CAMERA_SIDE && walker)) {
        if (eye_given || options->target.given || options->target_keys.count)
            return rfx_fail(error, "--eye and --target cannot move the camera '%s'%s",
                            options->camera ? options->camera : "follow",
                            camera->model_camera ? "" : "; --camera-offset and --camera-aim can");
        return camera->model_camera || track_walker(walker, camera, error);
    }
    camera->target =
        point_or(options->target, subject->head_on ? (rfx_vec3){0, 0, 0}
                                                   : rfx_bounds_centre(&subject->cloud->bounds));
    camera->offset =
        options->eye.given
            ? rfx_vec3_sub(rfx_vec3_from_array(options->eye.coordinates), camera->target)
            : framing_offset(camera, subject);
    return rfx_vec3_length(camera->offset) > 0 ||
           rfx_fail(error, "--eye is at the --target, so it looks nowhere");
}
