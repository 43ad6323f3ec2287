/* A scene at one time: its keyframed options, its pose, its camera and its mirage. */
#include "base/maths.h"
#include "scene/camera/clearance.h"
#include "scene/maths/scalar.h"
#include "scene/scene.h"

/* The radius of the dissolve's largest holes where most of a surface is left, in units. */
#define LARGEST_HOLE 1.5

/* `multiple` * T modulo 2 pi, so that a float holds it precisely however large T is. */
static float phase_of(double cycle, double multiple)
{
    const double turns = cycle * RFX_MIRAGE_PERIOD * multiple / (2 * M_PI);
    return (float)(rfx_fract(turns) * 2 * M_PI);
}

static Mirage mirage_at(rfx_mirage_depths depths, double cycle)
{
    return (Mirage){
        .start = (float)depths.start,
        .wobble = (float)depths.wobble,
        .decay = depths.dissolve > 0 ? (float)(1 / depths.dissolve) : 0,
        .wobble_phase = phase_of(cycle, 3),
        .depth_phase = phase_of(cycle, 2),
        .drift_x_phase = phase_of(cycle, 1.5),
        .drift_z_phase = phase_of(cycle, 1),
    };
}

/* Makes `now` a shallow copy of `scene`, with the keyframed options' values at that time. */
static void apply_keyframes(rfx_scene *now, const rfx_scene *scene, rfx_scene_time time)
{
    *now = *scene;
    rfx_scene_settings_store_at(&scene->options.keyed, &now->options, &time);
    now->camera.options = &now->options;
    now->wobble = rfx_rational_double_or(now->options.wobble, scene->wobble);
    now->dissolve = rfx_rational_double_or(now->options.dissolve, scene->dissolve);
    now->mirage_start = rfx_rational_double_or(now->options.mirage_start, scene->mirage_start);
}

static double farness_of(const rfx_scene *scene, const rfx_depth_start *start,
                         const rfx_posed_world *posed, const rfx_camera_pose *pose)
{
    const double unit = scene->unit;
    if (pose->target_depth <= start->lead * unit)
        return 0;
    const rfx_depth_range range = {start->clearances.nearest * unit,
                                   start->clearances.farthest * unit};
    const double clearance = rfx_clearance(posed, &pose->view, scene->aspect, range);
    /* Dividing by the unit could round either end into the range. */
    return clearance <= range.nearest    ? 0
           : clearance >= range.farthest ? 1
                                         : rfx_depth_start_farness(start, clearance / unit);
}

/* Whether one of the default dissolve's holes could cover all that the camera sees. */
static bool could_vanish(const rfx_scene *scene, const rfx_camera_pose *pose)
{
    const double radius =
        fmin(pose->target_depth / pose->view.zoom,
             scene->camera.stays_in_bounds ? rfx_bounds_radius(&scene->bounds) : INFINITY);
    return scene->dissolve > 0 && !rfx_rational_is_set(scene->options.dissolve) &&
           radius < LARGEST_HOLE * scene->unit &&
           pose->target_depth > scene->dissolve * RFX_DISSOLVE_START * scene->unit;
}

/* Moves the depths that the mirage, the fog and the shadows count from. */
static void follow_target(rfx_scene *now, const rfx_posed_world *posed, const rfx_camera_pose *pose)
{
    const double target = pose->target_depth / now->unit;
    if (now->is_start_fitted) {
        now->mirage_start = fmax(target - now->fitted_lead, 0);
    } else if (!now->is_start_fixed) {
        const rfx_depth_start start =
            rfx_depth_start_for_mirage(&now->options, now->wobble, now->dissolve);
        const double farness =
            now->is_far || could_vanish(now, pose) ? 1 : farness_of(now, &start, posed, pose);
        now->is_far = farness == 1;
        now->mirage_start = rfx_depth_start_at(&start, target, farness);
    }
    const rfx_depth_start shadows = rfx_depth_start_for_shadows(now->options.look.shadow_distance);
    if (now->lit && shadows.lead > 0)
        now->shadow_start =
            fmax(rfx_depth_start_at(&shadows, target, farness_of(now, &shadows, posed, pose)),
                 now->is_start_fixed ? fmin(now->mirage_start, target) : 0);
}

static rfx_mirage_depths mirage_depths(const rfx_scene *now, const rfx_camera_pose *pose,
                                       double progress)
{
    if (now->reveal.sweeps_wobble || now->reveal.sweeps_dissolve)
        return rfx_reveal_at(&now->reveal, now->mirage_start, pose->target_depth / now->unit,
                             progress);
    return (rfx_mirage_depths){now->mirage_start, now->wobble, now->dissolve};
}

static rfx_depth_range clipping_planes(const rfx_scene *scene, const rfx_camera_pose *pose)
{
    const double extent =
        rfx_vec3_length(rfx_vec3_sub(rfx_bounds_centre(&scene->bounds), pose->view.eye)) +
        rfx_bounds_radius(&scene->bounds);
    return rfx_clipping_planes(&scene->options, pose->target_depth / scene->unit,
                               extent / scene->unit);
}

/* A model's camera moves with the model, and an actor may face any other. */
static rfx_camera_pose pose_world_and_camera(const rfx_scene *now, rfx_posed_world *posed,
                                             const rfx_scene_time *time, double progress)
{
    const double clip_seconds = now->clip ? time->clip * now->clip->seconds : time->seconds;
    const bool is_in_model = now->camera.move == RFX_CAMERA_FROM_MODEL;
    if (is_in_model)
        rfx_posed_world_seek(posed, time, clip_seconds, (rfx_vec3){0});
    const rfx_camera_pose pose = rfx_camera_pose_at(&now->camera, posed, time, progress);
    if (!is_in_model)
        rfx_posed_world_seek(posed, time, clip_seconds, pose.view.eye);
    return pose;
}

/* In degrees. The sun goes round with these cameras, so that it is the model that seems to turn. */
static double sun_turn(const rfx_scene *now, double progress)
{
    const rfx_scene_options *options = &now->options;
    const double placed =
        now->model && !options->sun_given
            ? rfx_rational_double_or(options->azimuth, RFX_USUAL_AZIMUTH) - RFX_USUAL_AZIMUTH
            : 0;
    return placed + (now->camera.move == RFX_CAMERA_TURNTABLE ? 360 * progress : 0);
}

static double focus_of(const rfx_scene *now, const rfx_camera_pose *pose, double seconds)
{
    const rfx_actor *walker = rfx_world_find_walker(&now->world);
    const rfx_raster_view *view = &pose->view;
    const double walker_depth =
        walker ? rfx_raster_view_depth(view,
                                       rfx_script_frame(&walker->script, seconds, view->eye).origin)
               : 0;
    return rfx_rational_double_or(now->options.focus,
                                  walker_depth > 0 ? walker_depth : pose->target_depth);
}

rfx_render_pass rfx_scene_seek(const rfx_scene *scene, rfx_scene_time time, rfx_posed_world *posed,
                               rfx_scene *now)
{
    apply_keyframes(now, scene, time);
    const double progress = rfx_camera_circles(&now->camera)
                                ? time.orbit
                                : time.seconds / rfx_rational_to_double(now->options.camera_time);
    const rfx_camera_pose pose = pose_world_and_camera(now, posed, &time, progress);
    now->options.look.sun_azimuth += sun_turn(now, progress);
    now->focus = focus_of(now, &pose, time.seconds) / now->unit;
    follow_target(now, posed, &pose);
    const rfx_depth_range planes = clipping_planes(now, &pose);
    return (rfx_render_pass){
        .kind = now->lit ? RFX_PASS_LIT : RFX_PASS_PLAIN,
        .shapes = posed->shapes.items,
        .shape_count = posed->shapes.count,
        .instanced = now->world.instanced.items,
        .instanced_count = now->world.instanced.count,
        .view = pose.view,
        .near = (float)planes.nearest,
        .far = (float)planes.farthest,
        .unit = now->unit,
        .origin = now->shading_origin,
        .mirage = mirage_at(mirage_depths(now, &pose, progress), time.mirage),
        .some_ignore_mirage = now->world.some_ignore_mirage,
        .ambient = {time.ambient,
                    time.ambient_seconds,
                    {rfx_sin(now->options.wind / 360), 0, rfx_cos(now->options.wind / 360)}},
        .materials = posed->materials,
        .reveals = posed->reveals,
        .has_sky = now->has_sky,
    };
}
