/* Chooses a camera's move and lens, and frames its subject. */
#include "scene/camera/offsets.h"

#include <stdlib.h>

#define DEFAULT_FOV 60.0
#define SIDE_FOV 12.0
#define TURNTABLE_FOV 20.0

/* In turns: from a little above. */
#define AZIMUTH (RFX_USUAL_AZIMUTH / 360)
#define ELEVATION (17.0 / 360)
#define SWING (25.0 / 360)

/* An approach keeps its subject this share of the frame tall, or nearly as tall as it ends. */
#define APPROACH_HEIGHT 0.68
#define NEARLY 0.97

/* An approach that would end with its subject less tall than this frames it more tightly. */
#define LEAST_FRAMED_HEIGHT 0.72

enum { ORBIT_SIDES = 12, CENTRING_STEPS = 4 };

static const char *const MOVE_NAMES[] = {[RFX_CAMERA_APPROACH] = "approach",
                                         [RFX_CAMERA_ORBIT] = "orbit",
                                         [RFX_CAMERA_TURNTABLE] = RFX_TURNTABLE_NAME,
                                         [RFX_CAMERA_FIXED] = "fixed",
                                         [RFX_CAMERA_FOLLOW] = "follow",
                                         [RFX_CAMERA_SIDE] = "side"};

static rfx_raster_view view_from(const rfx_camera *camera, rfx_vec3 offset)
{
    return rfx_raster_view_make(rfx_vec3_add(camera->target, offset), rfx_vec3_scale(offset, -1),
                                UP, camera->zoom);
}

static rfx_vec3 framing_offset(const rfx_camera *camera, const rfx_camera_subject *subject)
{
    if (subject->is_picture)
        return (rfx_vec3){0, 0, camera->zoom / 2};
    const rfx_vec3 direction =
        camera->move == RFX_CAMERA_SIDE
            ? (rfx_vec3){0, 0, 1}
            : rotate_y((rfx_vec3){0, rfx_sin(ELEVATION), rfx_cos(ELEVATION)}, AZIMUTH);
    /* With an azimuth it frames every side, so that views from several have one scale. */
    const rfx_scene_options *options = camera->options;
    const bool goes_round =
        camera->move == RFX_CAMERA_ORBIT || rfx_rational_is_set(options->azimuth);
    rfx_scene_options raised = {.elevation = options->elevation};
    double distance = 0;
    for (int side = 0; side < (goes_round ? ORBIT_SIDES : 1); side++) {
        const rfx_raster_view view = view_from(
            camera, rotate_y(placed_offset(&raised, direction), (double)side / ORBIT_SIDES));
        distance = fmax(distance, rfx_point_cloud_fit_distance(subject->cloud, camera->target,
                                                               &view, subject->aspect));
    }
    return rfx_vec3_scale(direction, distance);
}

static rfx_bounds seen_from(const rfx_camera *camera, const rfx_camera_subject *subject,
                            rfx_vec3 offset)
{
    const rfx_raster_view view = view_from(camera, offset);
    return rfx_point_cloud_project(subject->cloud, &view, subject->aspect);
}

/* Seen from above, a subject's near side hangs low. Aiming lower centres it, and lets the camera
 * come nearer. */
static void centre_in_frame(rfx_camera *camera, const rfx_camera_subject *subject)
{
    for (int step = 0; !camera->options->target.given && step < CENTRING_STEPS; step++) {
        const rfx_bounds seen = seen_from(camera, subject, camera->offset);
        /* The nearest points move most on the screen, so this does not overshoot. */
        camera->target.y += rfx_bounds_centre(&seen).y * seen.low.z / camera->zoom;
        camera->offset = framing_offset(camera, subject);
    }
}

/* Frames all that the subject sweeps as it turns. */
static bool frame_turntable(rfx_camera *camera, const rfx_camera_subject *subject, rfx_error *error)
{
    rfx_point_cloud swept;
    const bool ok = rfx_point_cloud_sweep(&swept, subject->cloud, camera->target, error);
    if (ok) {
        const rfx_camera_subject solid = {.cloud = &swept, .aspect = subject->aspect};
        camera->offset = framing_offset(camera, &solid);
        centre_in_frame(camera, &solid);
    }
    free(swept.points.items);
    return ok;
}

static double height_in_frame(rfx_bounds seen)
{
    return (fmin(seen.high.y, 1) - fmax(seen.low.y, -1)) / 2;
}

static bool is_in_frame(rfx_bounds seen)
{
    return fmax(fmax(seen.high.x, seen.high.y), -fmin(seen.low.x, seen.low.y)) <= 1;
}

/* A flat subject may gain nothing, since a lower camera sees it more nearly edge on. */
static void frame_tightly(rfx_camera *camera, const rfx_camera_subject *subject)
{
    const double height = height_in_frame(seen_from(camera, subject, camera->offset));
    if (height >= LEAST_FRAMED_HEIGHT)
        return;
    rfx_camera centred = *camera;
    centre_in_frame(&centred, subject);
    if (height_in_frame(seen_from(&centred, subject, centred.offset)) * NEARLY > height)
        *camera = centred;
}

/* Takes the longest move that neither shrinks the subject too far nor swings it out of the frame.
 */
static void choose_approach(rfx_camera *camera, const rfx_camera_subject *subject)
{
    static const struct {
        double distance, swing;
    } moves[] = {{1.3, SWING},   {1.2, SWING},    {1.1, SWING}, {1.1, -SWING},
                 {1, SWING / 2}, {1, -SWING / 2}, {1, 0}};
    if (!camera->options->eye.given && !subject->is_picture && !is_placed(camera->options))
        frame_tightly(camera, subject);
    const rfx_bounds last = seen_from(camera, subject, camera->offset);
    for (size_t i = 0; i < RFX_COUNT(moves); i++) {
        camera->start_distance = moves[i].distance * rfx_vec3_length(camera->offset);
        camera->swing = subject->is_picture ? 0 : moves[i].swing;
        const rfx_bounds first =
            seen_from(camera, subject, approach_offset(camera, camera->offset, 1));
        if (height_in_frame(first) >= fmin(APPROACH_HEIGHT, NEARLY * height_in_frame(last)) &&
            (is_in_frame(first) || !is_in_frame(last)))
            return;
    }
}

void rfx_camera_start_from(rfx_camera *camera, double distance, bool is_picture)
{
    camera->start_distance = distance;
    camera->swing = is_picture ? 0 : SWING;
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
    const rfx_model_camera *own = camera->model_camera;
    return !own || (own->fov > 0 && own->fov < 180) || own->ortho_height > 0 ||
           rfx_fail(error, "--camera: '%s' has no field of view; try --eye and --fov", name);
}

/* An orthographic camera needs one too, for the sky and the wobble's waves. */
static double default_fov(const rfx_camera *camera)
{
    if (camera->model_camera && camera->model_camera->fov > 0)
        return camera->model_camera->fov;
    return camera->move == RFX_CAMERA_SIDE        ? SIDE_FOV
           : camera->move == RFX_CAMERA_TURNTABLE ? TURNTABLE_FOV
                                                  : DEFAULT_FOV;
}

static bool track_walker(const rfx_actor *walker, rfx_camera *camera, rfx_error *error)
{
    if (!walker)
        return rfx_fail(error,
                        "--camera: follow needs a scene in which an object has a path, or walks");
    camera->script = &walker->script;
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
                           .bounds = subject->cloud->bounds,
                           .stays_in_bounds = !walker};
    if (options->camera && !choose_move(options->camera, subject->model, camera, error))
        return false;
    camera->zoom = zoom_for(rfx_rational_double_or(options->fov, default_fov(camera)));
    if (camera->model_camera && !rfx_rational_is_set(options->fov) && !options->fov_keys.count)
        camera->ortho_height = camera->model_camera->ortho_height;

    if (is_placed(options) && (camera->model_camera || options->eye_keys.count))
        return rfx_fail(error, "--azimuth and --elevation cannot move %s",
                        camera->model_camera ? "a model's own camera"
                                             : "an `eye` that has keyframes");
    if (camera->model_camera || camera->move == RFX_CAMERA_FOLLOW ||
        (camera->move == RFX_CAMERA_SIDE && walker)) {
        if (eye_given || options->target.given || options->target_keys.count)
            return rfx_fail(error, "--eye and --target cannot move the camera '%s'%s",
                            options->camera ? options->camera : "follow",
                            camera->model_camera ? "" : "; --camera-offset and --camera-aim can");
        return camera->model_camera || track_walker(walker, camera, error);
    }
    camera->target =
        point_or(options->target, subject->is_picture ? (rfx_vec3){0, 0, 0}
                                                      : rfx_bounds_centre(&subject->cloud->bounds));
    if (options->eye.given)
        camera->offset =
            rfx_vec3_sub(rfx_vec3_from_array(options->eye.coordinates), camera->target);
    else if (camera->move != RFX_CAMERA_TURNTABLE)
        camera->offset = framing_offset(camera, subject);
    else if (!frame_turntable(camera, subject, error))
        return false;
    camera->offset = placed_offset(options, camera->offset);
    if (!(rfx_vec3_length(camera->offset) > 0))
        return rfx_fail(error, "--eye is at the --target, so it looks nowhere");
    if (camera->move == RFX_CAMERA_APPROACH)
        choose_approach(camera, subject);
    return true;
}
