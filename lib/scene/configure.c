/* Chooses a scene's camera, unit and length where its options do not. */
#include "scene/mirage_plan.h"

#include <stdlib.h>

/* A picture's default height, in units. */
#define PICTURE_HEIGHT 12.0

/* The wobble's wavelength is 3.6 units at the default zoom; this gives it a dozen edges. */
#define LONGEST_EDGE_AT_UNIT_ZOOM 0.5

/* In units, the depths between which a default unit tries to keep what a camera sees. */
#define LEAST_NEAREST_DEPTH 0.6
#define MOST_FARTHEST_DEPTH (1000.0 / 3)

enum { HOLD_SECONDS = 1, MAX_ORIGIN_DISTANCE = 4096 };

/* A camera inside a large model needs a smaller unit, or one shred would fill its view. */
static double default_unit(const rfx_scene *scene, rfx_depth_range depths)
{
    if (scene->origin == RFX_FROM_SCENE_FILE && scene->camera.move != RFX_CAMERA_APPROACH)
        return 1;
    const double preferred = scene->origin == RFX_FROM_PICTURE
                                 ? 1 / PICTURE_HEIGHT
                                 : rfx_bounds_radius(&scene->bounds) / RFX_MODEL_RADIUS;
    return fmin(preferred,
                fmax(depths.nearest / LEAST_NEAREST_DEPTH, depths.farthest / MOST_FARTHEST_DEPTH));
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

    const rfx_scene_time start = rfx_scene_time_at(0);
    const rfx_camera_pose pose = rfx_camera_pose_at(&scene->camera, posed, &start, 1);
    *view = pose.view;
    const rfx_depth_range range = rfx_point_cloud_depth_range(cloud, view, config->aspect);
    const rfx_vec3 centre = rfx_bounds_centre(&scene->bounds);
    const double unit = scene->unit =
        rfx_rational_double_or(scene->options.unit, default_unit(scene, range));
    /* Far from the origin floats are too coarse for the noise, so shade relative to the model. */
    if (scene->model && rfx_vec3_length(centre) > MAX_ORIGIN_DISTANCE * unit)
        scene->shading_origin = centre;
    const rfx_subject_depths depths = {
        .target = pose.target_depth / unit,
        .centre = rfx_raster_view_depth(view, centre) / unit,
        /* A close view of a coarse mesh may hold no vertex. */
        .range = {(isfinite(range.nearest) ? range.nearest : pose.target_depth) / unit,
                  range.farthest / unit}};
    rfx_scene_plan_mirage(scene, config->mirage, &depths);
    return true;
}

/* Whether a scene file's only motion is clips of one length. If so, sets `clip` to one, if any. */
static bool find_only_clip(const rfx_scene *scene, const rfx_animation **clip)
{
    const rfx_animation *found = NULL;
    RFX_EACH (actor, scene->world.actors.items, scene->world.actors.count) {
        if (actor->script.count || (found && actor->clip && actor->clip->seconds != found->seconds))
            return false;
        found = found ? found : actor->clip;
    }
    if (rfx_scene_options_last_key_time(&scene->options) > 0)
        return false;
    *clip = found;
    return true;
}

/* A turntable loops if it can. Otherwise it still makes a whole turn. */
static void plan_length(rfx_scene *scene)
{
    const rfx_rational move = scene->options.camera_time;
    if (!rfx_rational_is_set(scene->length)) {
        if (scene->camera.move == RFX_CAMERA_APPROACH)
            scene->length = rfx_rational_add(move, rfx_rational_int(HOLD_SECONDS));
    } else if (scene->camera.move == RFX_CAMERA_TURNTABLE && !scene->options.duration_given) {
        if (find_only_clip(scene, &scene->clip))
            scene->length = (rfx_rational){0};
        else if (rfx_rational_less(scene->length, move))
            scene->length = move;
    }
}

/* If a camera that flies in from afar came to count as near, its target would dissolve on the way.
 * This needs the meshes' clusters. It also sets the first start, for a plan to report. */
static bool find_far_camera(rfx_scene *scene, rfx_error *error)
{
    if (scene->is_start_fixed || scene->is_start_fitted)
        return true;
    rfx_posed_world posed;
    const bool ok = rfx_posed_world_init(&posed, &scene->world, error);
    const double ends[] = {rfx_scene_options_last_key_time(&scene->options), 0};
    for (size_t i = 0; ok && i < RFX_COUNT(ends); i++) {
        rfx_scene then;
        rfx_scene_seek(scene, rfx_scene_time_at(ends[i]), &posed, &then);
        scene->is_far = then.is_far;
        scene->mirage_start = then.mirage_start;
    }
    rfx_posed_world_free(&posed);
    return ok;
}

static bool has_moving_shadows(const rfx_posed_world *posed)
{
    bool has_any = false;
    RFX_EACH (shape, posed->shapes.items, posed->shapes.count)
        has_any |= rfx_shape_moves(shape) && !shape->material->shadowless;
    RFX_EACH (instances, posed->world->instanced.items, posed->world->instanced.count)
        has_any |= instances->has_moving;
    return has_any;
}

bool rfx_scene_configure(rfx_scene *scene, const rfx_scene_config *config, rfx_error *error)
{
    const bool plain = scene->options.look.name == RFX_LOOK_PLAIN,
               picture = scene->origin == RFX_FROM_PICTURE;
    scene->aspect = config->aspect;
    scene->lit = !plain && !picture;
    scene->has_sky = scene->lit && config->wants_sky;
    if (config->has_big_pixels && !scene->options.antialias_given)
        scene->options.look.antialias = 0;

    rfx_posed_world posed = {0};
    rfx_point_cloud cloud = {0};
    rfx_raster_view view;
    const bool planned = rfx_posed_world_init(&posed, &scene->world, error) &&
                         rfx_point_cloud_init(&cloud, &posed, error) &&
                         plan_camera(scene, config, &posed, &cloud, &view, error);
    if (planned) {
        scene->water = rfx_water_find(&posed);
        scene->has_moving_shadows = has_moving_shadows(&posed);
    }
    free(cloud.points.items);
    rfx_posed_world_free(&posed);
    if (!planned)
        return false;
    plan_length(scene);

    const bool subdivides = scene->wobble > 0 && (picture || !plain);
    const double horizontal_weight = scene->model ? 1 : fmin(fabs(view.forward.y) + 0.03, 1);
    return rfx_world_prepare_meshes(
               &scene->world, subdivides ? LONGEST_EDGE_AT_UNIT_ZOOM / view.zoom * scene->unit : 0,
               horizontal_weight, error) &&
           find_far_camera(scene, error);
}
