/* Chooses a scene's camera, unit and mirage distances where its options do not. */
#include "param/value_formula.h"
#include "scene/scene.h"

#include <stdlib.h>

/* A model's default size in units, at which about a dozen of the dissolve's holes span it. */
#define MODEL_RADIUS 10.0
#define PICTURE_HEIGHT 12.0

/* The wobble's wavelength is 3.6 units at the default zoom; this gives it a dozen edges. */
#define LONGEST_EDGE_AT_UNIT_ZOOM 0.5

/* The subject's depth, in dissolve distances: when an approach starts, when it looks half formed,
 * and for any other camera. */
#define APPROACH_START_DEPTH 1.05
#define HALF_FORMED_DEPTH 0.72
#define STATIC_SUBJECT_DEPTH 0.7

/* The wobble's amplitude at the subject, in clip space: as an approach starts, and otherwise. */
#define APPROACH_START_SWAY 2.0
#define STATIC_SUBJECT_SWAY 0.35

/* By default an approach starts this many times as far away as it ends. */
#define APPROACH_RATIO 2.4

/* Defaults for scene files, which are in metres. They suit a world about 90 m deep. */
#define WORLD_WOBBLE 28.0
#define WORLD_DISSOLVE 30.0

/* With a side camera, the mirage starts this far in front of the subject. */
#define SIDE_LEAD 4.0

enum { HOLD_SECONDS = 1, MAX_ORIGIN_DISTANCE = 4096 };

/* How far past its start the wobble reaches `amplitude`. */
static double depth_for_sway(double amplitude)
{
    return sqrt(amplitude / RFX_WOBBLE_GROWTH);
}

/* How much nearer than its centre a model's visible surface is, roughly. */
static double front_of(double centre, double farthest)
{
    return fmax(farthest - centre, 0) * 0.4;
}

/* An approach starts deep in the mirage, and ends just in front of it. */
static void plan_approach(rfx_scene *scene, const rfx_scene_options *options, double farthest)
{
    const double end = rfx_vec3_length(scene->camera.offset) / scene->unit - scene->mirage_start;
    const double clear = fmax(farthest, 1) * 1.001, default_dissolve = clear / RFX_DISSOLVE_START;
    scene->dissolve = rfx_rational_double_or(options->dissolve, default_dissolve);
    const double reach = scene->dissolve > 0 ? scene->dissolve : default_dissolve;
    const double front = front_of(end, farthest);
    const double start =
        fmax(front + reach * APPROACH_START_DEPTH, end + (end + scene->mirage_start) / 2);
    scene->wobble = rfx_rational_double_or(
        options->wobble, fmax(start - depth_for_sway(APPROACH_START_SWAY), clear));
    scene->camera.start_distance = (start + scene->mirage_start) * scene->unit;
    scene->half_formed =
        rfx_approach_progress((start - front - reach * HALF_FORMED_DEPTH) / (start - end));
    scene->ends_undistorted =
        options->keyed.count == 0 && (scene->wobble == 0 || scene->wobble >= farthest) &&
        (scene->dissolve == 0 || scene->dissolve * RFX_DISSOLVE_START >= farthest);
}

/* Moves the mirage's start away from the eye, or the model would begin as a distant speck. */
static double start_for_approach(const rfx_scene *scene, double farthest)
{
    const double gain = APPROACH_START_DEPTH / RFX_DISSOLVE_START;
    const double end = rfx_vec3_length(scene->camera.offset) / scene->unit;
    const double start = APPROACH_RATIO * end - front_of(end, farthest);
    return fmax((gain * farthest - start) / (gain - 1), 0);
}

static void plan_mirage(rfx_scene *scene, bool wanted, double centre, double farthest)
{
    const rfx_scene_options *options = &scene->options;
    const bool approaches = scene->camera.move == RFX_CAMERA_APPROACH,
               from_file = scene->origin == RFX_FROM_SCENE_FILE;
    double start = 0;
    if (scene->camera.move == RFX_CAMERA_SIDE)
        start = fmax(rfx_vec3_length(scene->camera.offset) / scene->unit -
                         (from_file ? SIDE_LEAD : 2 * MODEL_RADIUS),
                     0);
    else if (approaches && !rfx_rational_is_set(options->dissolve) &&
             !rfx_rational_is_set(options->wobble) && !options->eye.given)
        start = start_for_approach(scene, farthest);
    scene->mirage_start = rfx_rational_double_or(options->mirage_start, start);
    if (approaches) {
        plan_approach(scene, options, farthest - scene->mirage_start);
        return;
    }
    const double middle =
        fmax(fmax(centre - scene->mirage_start, (farthest - scene->mirage_start) / 2), 1);
    const double dissolve = from_file ? WORLD_DISSOLVE : middle / STATIC_SUBJECT_DEPTH;
    const double wobble =
        from_file ? WORLD_WOBBLE : fmax(middle - depth_for_sway(STATIC_SUBJECT_SWAY), middle / 4);
    scene->dissolve = rfx_rational_double_or(options->dissolve, wanted ? dissolve : 0);
    scene->wobble = rfx_rational_double_or(options->wobble, wanted ? wobble : 0);
}

/* The clipping planes are in units, so a camera inside a large model, or far from a small one,
 * needs a different unit. The far plane leaves room for an approach. */
static double default_unit(const rfx_scene *scene, rfx_depth_range depths)
{
    if (scene->origin == RFX_FROM_SCENE_FILE && scene->camera.move != RFX_CAMERA_APPROACH)
        return 1;
    const double preferred = scene->origin == RFX_FROM_PICTURE
                                 ? 1 / PICTURE_HEIGHT
                                 : rfx_bounds_radius(&scene->bounds) / MODEL_RADIUS;
    return fmax(fmin(preferred, depths.nearest / (2 * RFX_NEAR_PLANE)),
                depths.farthest * 3 / RFX_FAR_PLANE);
}

/* Sets `view` to an approach's last view, or any other camera's first. */
static bool plan_camera(rfx_scene *scene, const rfx_scene_config *config,
                        const rfx_posed_world *posed, const rfx_point_cloud *cloud,
                        rfx_raster_view *view, rfx_error *error)
{
    const rfx_camera_subject subject = {&scene->world, scene->model, cloud, config->aspect,
                                        scene->origin == RFX_FROM_PICTURE};
    const double radius = rfx_bounds_radius(&cloud->bounds);
    if (!(radius > 1e-30 && radius < 1e30))
        return rfx_fail(error, "it is damaged: it has no size, or an endless one");
    scene->bounds = cloud->bounds;
    const bool approaches = config->mirage && !rfx_rational_is_set(scene->length);
    if (!rfx_camera_init(&scene->camera, &scene->options,
                         approaches ? RFX_CAMERA_APPROACH : RFX_CAMERA_FIXED, &subject, error))
        return false;

    const rfx_scene_time start = {.shot = rfx_clock_vars(&rfx_unplaced_clock, 0)};
    *view = rfx_camera_view_at(&scene->camera, posed, &start, 1);
    const rfx_depth_range depths = rfx_point_cloud_depth_range(cloud, view, config->aspect);
    const double centre =
        rfx_vec3_dot(rfx_vec3_sub(rfx_bounds_centre(&scene->bounds), view->eye), view->forward);
    scene->unit = rfx_rational_double_or(scene->options.unit, default_unit(scene, depths));
    if (scene->model && isfinite(depths.nearest) &&
        (depths.nearest > RFX_FAR_PLANE * scene->unit ||
         depths.farthest < RFX_NEAR_PLANE * scene->unit))
        return rfx_fail(error,
                        "--unit %g puts all of it outside the view, which runs from 0.3 to 1000 "
                        "units; try %.3g",
                        scene->unit, default_unit(scene, depths));
    /* Far from the origin floats are too coarse for the noise, so shade relative to the model. */
    if (scene->model &&
        rfx_vec3_length(rfx_bounds_centre(&scene->bounds)) > MAX_ORIGIN_DISTANCE * scene->unit)
        scene->shading_origin = rfx_bounds_centre(&scene->bounds);
    plan_mirage(scene, config->mirage, centre / scene->unit, depths.farthest / scene->unit);
    return true;
}

bool rfx_scene_configure(rfx_scene *scene, const rfx_scene_config *config, rfx_error *error)
{
    const bool plain = scene->options.look.name == RFX_LOOK_PLAIN,
               picture = scene->origin == RFX_FROM_PICTURE;
    scene->lit = !plain && !picture;
    scene->has_sky = scene->lit && config->wants_sky;

    rfx_posed_world posed = {0};
    rfx_point_cloud cloud = {0};
    rfx_raster_view view;
    const bool planned = rfx_posed_world_init(&posed, &scene->world, error) &&
                         rfx_point_cloud_init(&cloud, &posed, error) &&
                         plan_camera(scene, config, &posed, &cloud, &view, error);
    free(cloud.points.items);
    rfx_posed_world_free(&posed);
    if (!planned)
        return false;
    if (scene->camera.move == RFX_CAMERA_APPROACH && !rfx_rational_is_set(scene->length))
        scene->length =
            rfx_rational_add(scene->options.camera_time, rfx_rational_int(HOLD_SECONDS));

    const bool subdivides = scene->wobble > 0 && (picture || !plain);
    const double horizontal_weight = scene->model ? 1 : fmin(fabs(view.forward.y) + 0.03, 1);
    return rfx_world_prepare_meshes(
        &scene->world, subdivides ? LONGEST_EDGE_AT_UNIT_ZOOM / view.zoom * scene->unit : 0,
        horizontal_weight, error);
}
