#include "scene/mirage_plan.h"

/* The subject's depth, in dissolve distances: when an approach through given depths starts, and for
 * any other camera. */
#define APPROACH_START_DEPTH 1.05
#define STATIC_SUBJECT_DEPTH 0.7

/* The wobble's amplitude at the subject, in clip space: as an approach starts, and otherwise. */
#define APPROACH_START_AMPLITUDE 2.0
#define STATIC_SUBJECT_AMPLITUDE 0.35

/* A mirage that is fitted to its subject starts at most this many radii before the target. */
#define FITTED_LEAD_RADII 3.0

/* Defaults for scene files, which are in metres. They suit a world about 90 m deep. */
#define WORLD_WOBBLE 28.0
#define WORLD_DISSOLVE 30.0

/* With a side camera, the mirage starts this far in front of the subject. */
#define SIDE_LEAD 4.0

/* How much nearer than its centre a model's visible surface is, roughly. */
static double front_of(double centre, double farthest)
{
    return fmax(farthest - centre, 0) * 0.4;
}

/* Whether an option sets that depth, other than to turn it off. */
static bool is_given(const rfx_scene_options *options, const char *name, rfx_rational depth)
{
    return rfx_rational_double_or(depth, 0) > 0 || rfx_settings_find(&options->keyed, name);
}

static void fix_start(rfx_scene *scene, double start)
{
    scene->mirage_start = rfx_rational_double_or(scene->options.mirage_start, start);
    scene->is_start_fixed = true;
}

/* Starts the mirage near the subject, so that its depths suit a long lens as they do a short one.
 */
static void fit_start(rfx_scene *scene, const rfx_subject_depths *depths)
{
    if (scene->is_start_fixed)
        return;
    scene->is_start_fitted = true;
    scene->fitted_lead = FITTED_LEAD_RADII * rfx_bounds_radius(&scene->bounds) / scene->unit;
    scene->mirage_start = fmax(depths->target - scene->fitted_lead, 0);
}

/* A depth past the mirage's start that is just behind all of the subject. */
static double clear_depth(const rfx_scene *scene, const rfx_subject_depths *depths)
{
    return fmax(depths->range.farthest - scene->mirage_start, 1) * 1.001;
}

/* Given depths stay where they are, so the camera starts deep in the mirage and leaves it. */
static void plan_long_approach(rfx_scene *scene, const rfx_subject_depths *depths)
{
    const rfx_scene_options *options = &scene->options;
    const rfx_depth_start far_camera =
        rfx_depth_start_for_mirage(options, rfx_rational_double_or(options->wobble, 0),
                                   rfx_rational_double_or(options->dissolve, 0));
    const double farness =
        rfx_depth_start_farness(&far_camera, fmin(depths->range.nearest, depths->target));
    fix_start(scene, rfx_depth_start_at(&far_camera, depths->target, farness));
    const double farthest = depths->range.farthest - scene->mirage_start;
    const double end = rfx_vec3_length(scene->camera.offset) / scene->unit - scene->mirage_start;
    const double clear = clear_depth(scene, depths), default_dissolve = clear / RFX_DISSOLVE_START;
    scene->dissolve = rfx_rational_double_or(options->dissolve, default_dissolve);
    const double reach = scene->dissolve > 0 ? scene->dissolve : default_dissolve;
    const double front = front_of(end, farthest);
    /* Under a long lens, half as far again would be far beyond the dissolve's end. */
    const double start = fmax(
        front + reach * APPROACH_START_DEPTH,
        end + fmin((end + scene->mirage_start) / 2, scene->mirage_start > 0 ? reach : INFINITY));
    scene->wobble = rfx_rational_double_or(
        options->wobble, fmax(start - rfx_depth_for_amplitude(APPROACH_START_AMPLITUDE), clear));
    rfx_camera_start_from(&scene->camera, (start + scene->mirage_start) * scene->unit,
                          scene->origin == RFX_FROM_PICTURE);
    scene->half_formed =
        rfx_approach_progress((start - front - reach * RFX_HALF_FORMED_DEPTH) / (start - end));
    scene->ends_undistorted =
        options->keyed.count == 0 && (scene->wobble == 0 || scene->wobble >= farthest) &&
        (scene->dissolve == 0 || scene->dissolve * RFX_DISSOLVE_START >= farthest);
}

/* Gives the scene the least wobble and dissolve depths that leave the last view undistorted. */
static void plan_reveal(rfx_scene *scene, const rfx_subject_depths *depths)
{
    const rfx_scene_options *options = &scene->options;
    fit_start(scene, depths);
    scene->reveal = (rfx_reveal){
        .sweeps_wobble = !rfx_rational_is_set(options->wobble),
        .sweeps_dissolve = !rfx_rational_is_set(options->dissolve),
        .depths = {depths->range.nearest - depths->target, depths->range.farthest - depths->target},
        .first_amplitude = rfx_reveal_first_amplitude(
            rfx_bounds_radius(&scene->bounds) / scene->unit, scene->aspect),
    };
    const double clear = clear_depth(scene, depths);
    scene->wobble = scene->reveal.sweeps_wobble ? clear : 0;
    scene->dissolve = scene->reveal.sweeps_dissolve ? clear / RFX_DISSOLVE_START : 0;
    scene->half_formed = rfx_reveal_half_formed();
    scene->ends_undistorted = options->keyed.count == 0;
}

/* The mirage of any camera but an approach. */
static void plan_steady_mirage(rfx_scene *scene, bool wanted, const rfx_subject_depths *depths)
{
    const rfx_scene_options *options = &scene->options;
    double wobble = WORLD_WOBBLE, dissolve = WORLD_DISSOLVE;
    if (wanted && scene->origin != RFX_FROM_SCENE_FILE) {
        if (!rfx_rational_is_set(options->dissolve))
            fit_start(scene, depths);
        const double start = scene->mirage_start;
        const double middle =
            fmax(fmax(depths->centre - start, (depths->range.farthest - start) / 2), 1);
        /* A camera that backs away takes the mirage with it. */
        scene->fitted_lead = fmax(depths->target - start, start > 0 ? 0 : middle);
        dissolve = middle / STATIC_SUBJECT_DEPTH;
        wobble = fmax(middle - rfx_depth_for_amplitude(STATIC_SUBJECT_AMPLITUDE), middle / 4);
    }
    scene->dissolve = rfx_rational_double_or(options->dissolve, wanted ? dissolve : 0);
    scene->wobble = rfx_rational_double_or(options->wobble, wanted ? wobble : 0);
}

void rfx_scene_plan_mirage(rfx_scene *scene, bool wanted, const rfx_subject_depths *depths)
{
    const rfx_scene_options *options = &scene->options;
    const rfx_camera_move move = scene->camera.move;
    const double side_lead =
        scene->origin == RFX_FROM_SCENE_FILE ? SIDE_LEAD : 2 * RFX_MODEL_RADIUS;
    if (move == RFX_CAMERA_SIDE)
        fix_start(scene, fmax(rfx_vec3_length(scene->camera.offset) / scene->unit - side_lead, 0));
    else if (move == RFX_CAMERA_FOLLOW || rfx_rational_is_set(options->mirage_start))
        fix_start(scene, 0);

    if (move != RFX_CAMERA_APPROACH)
        plan_steady_mirage(scene, wanted && move != RFX_CAMERA_TURNTABLE, depths);
    else if (is_given(options, "wobble", options->wobble) ||
             is_given(options, "dissolve", options->dissolve) ||
             scene->mirage_start >= depths->range.nearest)
        plan_long_approach(scene, depths);
    else
        plan_reveal(scene, depths);
}
