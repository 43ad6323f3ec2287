#include "scene/camera/camera.h"

#include "base/maths.h"

#include <stdlib.h>

#define USUAL_FOV 60.0
#define SIDE_FOV 12.0

/* In turns: a three-quarter view, from a little above. */
#define AZIMUTH (28.0 / 360)
#define ELEVATION (17.0 / 360)
#define SWING (25.0 / 360)

/* A camera that keeps with a walker smooths over this much of the route. */
#define FOLLOW_REACH 2.5

#define UP ((rfx_vec){0, 1, 0})

enum { ORBIT_SIDES = 12 };

static const char *const MOVE_NAMES[] = {[RFX_CAMERA_APPROACH] = "approach",
                                         [RFX_CAMERA_ORBIT] = "orbit",
                                         [RFX_CAMERA_FIXED] = "fixed",
                                         [RFX_CAMERA_FOLLOW] = "follow",
                                         [RFX_CAMERA_SIDE] = "side"};

static rfx_vec turned_about_y(rfx_vec v, double turns)
{
    const double c = rfx_cos(turns), s = rfx_sin(turns);
    return (rfx_vec){v.x * c + v.z * s, v.y, v.z * c - v.x * s};
}

static double zoom_for(double fov)
{
    return rfx_cos(fov / 720) / rfx_sin(fov / 720);
}

rfx_view rfx_view_along(rfx_vec eye, rfx_vec forward, rfx_vec up, double zoom)
{
    rfx_view view = {.eye = eye,
                     .forward =
                         rfx_length(forward) > 0 ? rfx_normalize(forward) : (rfx_vec){0, 0, -1},
                     .zoom = zoom};
    view.right = rfx_cross(view.forward, rfx_normalize(up));
    /* Straight up or down, any heading will do. */
    view.right = rfx_length(view.right) > 1e-9 ? rfx_normalize(view.right) : (rfx_vec){1, 0, 0};
    view.up = rfx_cross(view.right, view.forward);
    return view;
}

/* Starts gently, so that the shreds are seen, and comes to rest. */
static double eased_share(double progress)
{
    return progress * (0.3 + progress * progress * (3.1 - 2.4 * progress));
}

double rfx_progress_for(double share)
{
    double low = 0, high = 1;
    for (int i = 0; i < 30; i++)
        *(eased_share((low + high) / 2) < share ? &low : &high) = (low + high) / 2;
    return low;
}

/* For `follow`, -Z is the way that the walker heads. */
static rfx_matrix walkers_frame(const rfx_camera *camera, double seconds)
{
    const double distance = rfx_route_distance(camera->route, seconds);
    rfx_matrix frame = RFX_IDENTITY;
    if (camera->move == RFX_CAMERA_FOLLOW) {
        frame = rfx_route_frame(camera->route, distance, FOLLOW_REACH);
        frame.x = rfx_scale(frame.x, -1);
        frame.z = rfx_scale(frame.z, -1);
    }
    frame.origin = rfx_route_glide(camera->route, distance, FOLLOW_REACH);
    return frame;
}

static rfx_vec point_or(rfx_point_option point, rfx_vec otherwise)
{
    return point.given ? rfx_vec_of_numbers(point.coordinates) : otherwise;
}

static void place_by_walker(const rfx_camera *camera, rfx_vec *target, rfx_vec *offset)
{
    const rfx_scene_options *options = camera->options;
    const bool side = camera->move == RFX_CAMERA_SIDE;
    *target = point_or(options->camera_aim, side ? (rfx_vec){0, 2, 0} : (rfx_vec){0, 1.6, -4});
    *offset = rfx_subtract(
        point_or(options->camera_offset, side ? (rfx_vec){0, 2.5, 45} : (rfx_vec){1.2, 2, 5.5}),
        *target);
}

static rfx_vec keyed_or(const rfx_keyframes *frames, double seconds, rfx_vec otherwise)
{
    if (!frames->count)
        return otherwise;
    const rfx_keyframe key = rfx_keyframes_at(frames, seconds);
    return rfx_vec_of_numbers(key.values);
}

rfx_view rfx_view_at(const rfx_camera *camera, const rfx_troupe *troupe, double seconds,
                     double progress)
{
    const rfx_scene_options *options = camera->options;
    const double zoom = options->fov_keys.count
                            ? zoom_for(rfx_keyframes_at(&options->fov_keys, seconds).values[0])
                            : camera->zoom;
    if (camera->move == RFX_CAMERA_FROM_MODEL) {
        const rfx_matrix *node = &troupe->poses[0].nodes[camera->own->node];
        return rfx_view_along(node->origin, rfx_turn(node, camera->own->forward),
                              rfx_turn(node, camera->own->up), zoom);
    }
    rfx_vec target = camera->target, offset = camera->offset;
    if (camera->route) {
        const rfx_matrix frame = walkers_frame(camera, seconds);
        place_by_walker(camera, &target, &offset);
        target = rfx_move(&frame, target);
        offset = rfx_turn(&frame, offset);
    } else if (camera->move == RFX_CAMERA_ORBIT) {
        offset = turned_about_y(offset, progress);
    } else if (camera->move == RFX_CAMERA_APPROACH && progress < 1) {
        const double left = 1 - eased_share(progress);
        offset = rfx_scale(turned_about_y(offset, left * camera->swing),
                           1 + left * (camera->start_distance / rfx_length(offset) - 1));
    }
    const rfx_vec eye = keyed_or(&options->eye_keys, seconds, rfx_add(target, offset));
    return rfx_view_along(eye, rfx_subtract(keyed_or(&options->target_keys, seconds, target), eye),
                          UP, zoom);
}

static rfx_vec framing_offset(const rfx_camera *camera, const rfx_subject *subject)
{
    if (subject->head_on)
        return (rfx_vec){0, 0, camera->zoom / 2};
    const rfx_vec direction =
        camera->move == RFX_CAMERA_SIDE
            ? (rfx_vec){0, 0, 1}
            : turned_about_y((rfx_vec){0, rfx_sin(ELEVATION), rfx_cos(ELEVATION)}, AZIMUTH);
    double distance = 0;
    for (int side = 0; side < (camera->move == RFX_CAMERA_ORBIT ? ORBIT_SIDES : 1); side++) {
        const rfx_view view = rfx_view_along(
            camera->target, rfx_scale(turned_about_y(direction, (double)side / ORBIT_SIDES), -1),
            UP, camera->zoom);
        distance = fmax(distance, rfx_framing_distance(subject->outline, camera->target, &view,
                                                       subject->aspect));
    }
    return rfx_scale(direction, distance);
}

static bool choose_move(const char *name, const rfx_model *model, rfx_camera *camera,
                        rfx_error *error)
{
    const size_t moves = RFX_COUNT(MOVE_NAMES), own_count = model ? model->camera_count : 0;
    const char **names = rfx_alloc(moves + own_count + 1, sizeof *names, error);
    if (!names)
        return false;
    memcpy(names, MOVE_NAMES, sizeof MOVE_NAMES);
    for (size_t i = 0; i < own_count; i++)
        names[moves + i] = model->cameras[i].name;
    size_t chosen;
    const bool found = rfx_choose_by_name("camera", name, names, moves, &chosen, error);
    free(names);
    if (!found)
        return false;
    camera->move = chosen < moves ? (rfx_camera_move)chosen : RFX_CAMERA_FROM_MODEL;
    camera->own = chosen < moves || !model ? NULL : &model->cameras[chosen - moves];
    return !camera->own || (camera->own->fov > 0 && camera->own->fov < 180) ||
           rfx_fail(error,
                    "--camera: '%s' is orthographic, and the mirage needs perspective; try --eye "
                    "with a narrow --fov",
                    name);
}

static bool keep_with_walker(const rfx_actor *walker, rfx_camera *camera, rfx_error *error)
{
    if (!walker)
        return rfx_fail(error, "--camera: follow needs a scene in which an object has a path");
    camera->route = &walker->route;
    place_by_walker(camera, &camera->target, &camera->offset);
    return true;
}

bool rfx_plan_camera(const rfx_scene_options *options, rfx_camera_move usual,
                     const rfx_subject *subject, rfx_camera *camera, rfx_error *error)
{
    const rfx_actor *walker = rfx_walker_of(subject->world);
    const bool eye_given = options->eye.given || options->eye_keys.count;
    *camera = (rfx_camera){.move = eye_given ? RFX_CAMERA_FIXED
                                   : walker  ? RFX_CAMERA_FOLLOW
                                             : usual,
                           .options = options,
                           .swing = subject->head_on ? 0 : SWING};
    if (options->camera && !choose_move(options->camera, subject->model, camera, error))
        return false;
    const double usual_fov = camera->own                       ? camera->own->fov
                             : camera->move == RFX_CAMERA_SIDE ? SIDE_FOV
                                                               : USUAL_FOV;
    camera->zoom = zoom_for(rfx_given_or(options->fov, usual_fov));

    if (camera->own || camera->move == RFX_CAMERA_FOLLOW ||
        (camera->move == RFX_CAMERA_SIDE && walker)) {
        if (eye_given || options->target.given || options->target_keys.count)
            return rfx_fail(error, "--eye and --target cannot move the camera '%s'%s",
                            options->camera ? options->camera : "follow",
                            camera->own ? "" : "; --camera-offset and --camera-aim can");
        return camera->own || keep_with_walker(walker, camera, error);
    }
    camera->target =
        point_or(options->target,
                 subject->head_on ? (rfx_vec){0, 0, 0} : rfx_centre_of(&subject->outline->bounds));
    camera->offset = options->eye.given ? rfx_subtract(rfx_vec_of_numbers(options->eye.coordinates),
                                                       camera->target)
                                        : framing_offset(camera, subject);
    return rfx_length(camera->offset) > 0 ||
           rfx_fail(error, "--eye is at the --target, so it looks nowhere");
}
