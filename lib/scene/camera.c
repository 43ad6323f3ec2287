#include "scene/camera.h"

#include "base/error.h"
#include "base/number.h"

#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#define USUAL_FOV 60.0
#define FRAME_FILLED 0.86

/* In turns: a three-quarter view, from a little above. */
#define AZIMUTH (28.0 / 360)
#define ELEVATION (17.0 / 360)
#define SWING (25.0 / 360)

enum { POSES_SAMPLED = 12, ORBIT_SIDES = 12 };

static const char *const MOVE_NAMES[] = {
    [RFX_APPROACH] = "approach", [RFX_ORBIT] = "orbit", [RFX_FIXED] = "fixed"};

/* Calls `visit` for each vertex in the world, at moments spread over the clip. */
static inline void visit_points(rfx_pose *pose, void (*visit)(void *context, rfx_vec point),
                                void *context)
{
    const int moments = pose->clip ? POSES_SAMPLED + 1 : 1;
    for (int moment = moments - 1; moment >= 0; moment--) {
        if (pose->clip)
            rfx_pose_seek(pose, pose->clip->seconds * moment / POSES_SAMPLED);
        for (uint32_t i = 0; i < pose->model->instance_count; i++) {
            const rfx_shape *shape = &pose->shapes[i];
            for (uint32_t k = 0; k < shape->mesh->vertex_count - shape->mesh->midpoint_count; k++)
                visit(context, rfx_move(&shape->place, rfx_vec_of(shape->positions[k])));
        }
    }
}

static void include_point(void *context, rfx_vec point)
{
    rfx_include(context, point);
}

rfx_bounds rfx_bounds_of(rfx_pose *pose)
{
    rfx_bounds bounds = RFX_NO_BOUNDS;
    visit_points(pose, include_point, &bounds);
    return bounds;
}

static rfx_vec turned_about_y(rfx_vec v, double turns)
{
    const double c = rfx_cosine(turns), s = rfx_sine(turns);
    return (rfx_vec){v.x * c + v.z * s, v.y, v.z * c - v.x * s};
}

static rfx_view view_along(rfx_vec eye, rfx_vec forward, rfx_vec up, double zoom)
{
    rfx_view view = {.eye = eye, .forward = rfx_normalize(forward), .zoom = zoom};
    view.right = rfx_cross(view.forward, rfx_normalize(up));
    /* Straight up or down, any heading will do. */
    view.right = rfx_length(view.right) > 1e-9 ? rfx_normalize(view.right) : (rfx_vec){1, 0, 0};
    view.up = rfx_cross(view.right, view.forward);
    return view;
}

static rfx_view view_from(const rfx_camera *camera, rfx_vec offset)
{
    return view_along(rfx_add(camera->target, offset), rfx_scale(offset, -1), (rfx_vec){0, 1, 0},
                      camera->zoom);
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

rfx_view rfx_view_at(const rfx_camera *camera, const rfx_pose *pose, double progress)
{
    if (camera->move == RFX_MODELS_OWN) {
        const rfx_matrix *node = &pose->nodes[camera->own->node];
        return view_along(node->origin, rfx_turn(node, camera->own->forward),
                          rfx_turn(node, camera->own->up), camera->zoom);
    }
    if (camera->move == RFX_ORBIT)
        return view_from(camera, turned_about_y(camera->offset, progress));
    if (camera->move == RFX_FIXED || progress >= 1)
        return view_from(camera, camera->offset);
    const double left = 1 - eased_share(progress);
    const double stretch = 1 + left * (camera->start_distance / rfx_length(camera->offset) - 1);
    return view_from(camera,
                     rfx_scale(turned_about_y(camera->offset, left * camera->swing), stretch));
}

/* How far back from the target some views must stand for every point to show. */
typedef struct framing {
    rfx_vec target;
    rfx_view views[ORBIT_SIDES];
    int view_count;
    double across, down; /* the distance needed, per unit off the axis */
    double least_gap, distance;
} framing;

static void frame_point(void *context, rfx_vec point)
{
    framing *fit = context;
    const rfx_vec offset = rfx_subtract(point, fit->target);
    for (int i = 0; i < fit->view_count; i++) {
        const rfx_view *view = &fit->views[i];
        const double across = fabs(rfx_dot(offset, view->right)) * fit->across,
                     down = fabs(rfx_dot(offset, view->up)) * fit->down;
        const double needed =
            RFX_MAX(RFX_MAX(across, down), fit->least_gap) - rfx_dot(offset, view->forward);
        fit->distance = RFX_MAX(fit->distance, needed);
    }
}

static rfx_vec framing_offset(const rfx_camera *camera, const rfx_subject *subject)
{
    if (subject->head_on)
        return (rfx_vec){0, 0, camera->zoom / 2};
    const rfx_vec direction =
        turned_about_y((rfx_vec){0, rfx_sine(ELEVATION), rfx_cosine(ELEVATION)}, AZIMUTH);
    framing fit = {
        .target = camera->target,
        .view_count = camera->move == RFX_ORBIT ? ORBIT_SIDES : 1,
        .across = camera->zoom / subject->aspect / FRAME_FILLED,
        .down = camera->zoom / FRAME_FILLED,
        .least_gap = rfx_radius_of(&subject->bounds) / 3,
    };
    for (int i = 0; i < fit.view_count; i++)
        fit.views[i] = view_from(camera, turned_about_y(direction, (double)i / ORBIT_SIDES));
    visit_points(subject->pose, frame_point, &fit);
    return rfx_scale(direction, fit.distance);
}

typedef struct depth_search {
    rfx_view view;
    double aspect;
    rfx_depths found;
} depth_search;

static void measure_depth(void *context, rfx_vec point)
{
    depth_search *search = context;
    const rfx_view *view = &search->view;
    const rfx_vec offset = rfx_subtract(point, view->eye);
    const double depth = rfx_dot(offset, view->forward);
    search->found.farthest = RFX_MAX(search->found.farthest, depth);
    if (depth < search->found.nearest && fabs(rfx_dot(offset, view->up)) * view->zoom < depth &&
        fabs(rfx_dot(offset, view->right)) * view->zoom < depth * search->aspect)
        search->found.nearest = depth;
}

rfx_depths rfx_depths_of(const rfx_camera *camera, const rfx_subject *subject)
{
    depth_search search = {rfx_view_at(camera, subject->pose, 1), subject->aspect, {INFINITY, 0}};
    visit_points(subject->pose, measure_depth, &search);
    return search.found;
}

static bool choose_move(const char *name, const rfx_model *model, rfx_camera *camera,
                        rfx_error *error)
{
    const size_t moves = RFX_COUNT(MOVE_NAMES);
    const char **names = rfx_alloc(moves + model->camera_count + 1, sizeof *names, error);
    if (!names)
        return false;
    memcpy(names, MOVE_NAMES, sizeof MOVE_NAMES);
    for (uint32_t i = 0; i < model->camera_count; i++)
        names[moves + i] = model->cameras[i].name;
    size_t chosen;
    const bool found = rfx_choose_by_name("camera", name, names, moves, &chosen, error);
    free(names);
    if (!found)
        return false;
    camera->move = chosen < moves ? (rfx_camera_move)chosen : RFX_MODELS_OWN;
    camera->own = chosen < moves ? NULL : &model->cameras[chosen - moves];
    return !camera->own || (camera->own->fov > 0 && camera->own->fov < 180) ||
           rfx_fail(error,
                    "--camera: '%s' is orthographic, and the mirage needs perspective; try --eye "
                    "with a narrow --fov",
                    name);
}

static rfx_vec vec_of_option(rfx_point_option point)
{
    return (rfx_vec){point.coordinates[0], point.coordinates[1], point.coordinates[2]};
}

bool rfx_plan_camera(const rfx_scene_options *options, rfx_camera_move usual,
                     const rfx_subject *subject, rfx_camera *camera, rfx_error *error)
{
    *camera = (rfx_camera){.move = options->eye.given ? RFX_FIXED : usual,
                           .swing = subject->head_on ? 0 : SWING};
    if (options->camera && !choose_move(options->camera, subject->pose->model, camera, error))
        return false;
    const double fov = rfx_is_given(options->fov) ? rfx_to_double(options->fov)
                       : camera->own              ? camera->own->fov
                                                  : USUAL_FOV;
    camera->zoom = rfx_cosine(fov / 720) / rfx_sine(fov / 720);
    if (camera->own)
        return (!options->eye.given && !options->target.given) ||
               rfx_fail(
                   error,
                   "--eye and --target cannot move the model's own camera; leave out --camera");

    camera->target = options->target.given ? vec_of_option(options->target)
                     : subject->head_on    ? (rfx_vec){0, 0, 0}
                                           : rfx_centre_of(&subject->bounds);
    camera->offset = options->eye.given ? rfx_subtract(vec_of_option(options->eye), camera->target)
                                        : framing_offset(camera, subject);
    return rfx_length(camera->offset) > 0 ||
           rfx_fail(error, "--eye is at the --target, so it looks nowhere");
}
