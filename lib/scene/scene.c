#include "scene/scene.h"

#include "base/error.h"
#include "scene/cluster.h"
#include "scene/subdivide.h"

#include <stdlib.h>
#include <strings.h>

/* In units. A model is this large by default, so that about a dozen shreds span it. */
#define MODEL_RADIUS 10.0
#define PICTURE_HEIGHT 12.0

/* The wobble's wave is 3.6 units tall at the usual lens; this gives it a dozen edges. */
#define LONGEST_EDGE_AT_UNIT_ZOOM 0.5

/* In dissolve distances: where an approach starts, where it looks half formed, and where a camera
 * that stays has its subject. */
#define SHREDDED_DEPTH 1.05
#define HALF_FORMED_DEPTH 0.72
#define FRAYED_DEPTH 0.7

/* The wobble's amplitude at the subject, in clip space, where an approach starts and where a
 * camera stays. */
#define STARTING_SWAY 2.0
#define STEADY_SWAY 0.35

/* How many times farther off an approach starts than it ends, if the options leave that to us. */
#define APPROACH_RATIO 2.4

#define LONGEST_CLIP_SECONDS 1e6

static bool choose_clip(rfx_scene *scene, const char *wanted, rfx_error *error)
{
    const rfx_model *model = &scene->model;
    const char **names = rfx_alloc(model->clip_count + 2, sizeof *names, error);
    if (!names)
        return false;
    size_t chosen = model->clip_count ? 1 : 0;
    names[0] = "none";
    for (uint32_t i = model->clip_count; i-- > 0;) {
        names[1 + i] = model->clips[i].name;
        if (strcasecmp(names[1 + i], "idle") == 0)
            chosen = 1 + i;
    }
    const bool found = !wanted || rfx_choose_by_name("animation", wanted, names, 1, &chosen, error);
    free(names);
    scene->clip = found && chosen > 0 ? &model->clips[chosen - 1] : NULL;
    return found &&
           (!scene->clip ||
            (scene->clip->seconds >= 0 && scene->clip->seconds <= LONGEST_CLIP_SECONDS) ||
            rfx_fail(error, "the animation '%s' is damaged: it lasts %g s; try --animation none",
                     scene->clip->name, scene->clip->seconds));
}

static double given_or(rfx_rational option, double fallback)
{
    return rfx_is_given(option) ? rfx_to_double(option) : fallback;
}

/* How far past its start the wobble reaches an amplitude. */
static double depth_for_sway(double amplitude)
{
    return sqrt(amplitude / RFX_WOBBLE_GROWTH);
}

/* What shows of a model lies about this much nearer than its centre. */
static double front_of(double centre, double farthest)
{
    return fmax(farthest - centre, 0) * 0.4;
}

/* An approach ends just clear of the mirage, and starts deep inside it. */
static void plan_approach(rfx_scene *scene, const rfx_scene_options *options, double farthest)
{
    const double end = rfx_length(scene->camera.offset) / scene->unit - scene->mirage_start;
    const double clear = fmax(farthest, 1) * 1.001, usual_dissolve = clear / RFX_UNTOUCHED_DEPTH;
    scene->dissolve = given_or(options->dissolve, usual_dissolve);
    const double reach = scene->dissolve > 0 ? scene->dissolve : usual_dissolve;
    const double front = front_of(end, farthest);
    const double start =
        fmax(front + reach * SHREDDED_DEPTH, end + (end + scene->mirage_start) / 2);
    scene->wobble = given_or(options->wobble, fmax(start - depth_for_sway(STARTING_SWAY), clear));
    scene->camera.start_distance = (start + scene->mirage_start) * scene->unit;
    scene->half_formed =
        rfx_progress_for((start - front - reach * HALF_FORMED_DEPTH) / (start - end));
    scene->ends_whole = (scene->wobble == 0 || scene->wobble >= farthest) &&
                        (scene->dissolve == 0 || scene->dissolve * RFX_UNTOUCHED_DEPTH >= farthest);
}

/* Counted from the eye, the shreds would lie so far off that the model were a speck. */
static double start_for_approach(const rfx_scene *scene, double farthest)
{
    const double gain = SHREDDED_DEPTH / RFX_UNTOUCHED_DEPTH;
    const double end = rfx_length(scene->camera.offset) / scene->unit;
    const double start = APPROACH_RATIO * end - front_of(end, farthest);
    return fmax((gain * farthest - start) / (gain - 1), 0);
}

static void plan_mirage(rfx_scene *scene, const rfx_staging *staging, const rfx_subject *subject,
                        double farthest)
{
    const rfx_scene_options *options = staging->options;
    const bool left_to_us = scene->camera.move == RFX_APPROACH &&
                            !rfx_is_given(options->dissolve) && !rfx_is_given(options->wobble) &&
                            !options->eye.given;
    scene->mirage_start =
        given_or(options->mirage_start, left_to_us ? start_for_approach(scene, farthest) : 0);
    farthest -= scene->mirage_start;
    if (scene->camera.move == RFX_APPROACH) {
        plan_approach(scene, options, farthest);
        return;
    }
    const rfx_view view = rfx_view_at(&scene->camera, subject->pose, 0);
    const double centre =
        rfx_dot(rfx_subtract(rfx_centre_of(&subject->bounds), view.eye), view.forward) /
            scene->unit -
        scene->mirage_start;
    const double middle = fmax(fmax(centre, farthest / 2), 1);
    scene->dissolve = given_or(options->dissolve, staging->mirage ? middle / FRAYED_DEPTH : 0);
    scene->wobble =
        given_or(options->wobble,
                 staging->mirage ? fmax(middle - depth_for_sway(STEADY_SWAY), middle / 4) : 0);
}

/* The clipping planes count in units too, so a camera inside a large model, or far from a small
 * one, needs another unit than the usual. The far plane leaves room for an approach. */
static double unit_that_shows(double usual, rfx_depths depths)
{
    return fmax(fmin(usual, depths.nearest / (2 * RFX_NEAR)), depths.farthest * 3 / RFX_FAR);
}

static bool plan_shot(rfx_scene *scene, const rfx_staging *staging, rfx_pose *pose,
                      rfx_error *error)
{
    const rfx_scene_options *options = staging->options;
    const rfx_subject subject = {pose, rfx_bounds_of(pose), staging->aspect, staging->billboard};
    const double radius = rfx_radius_of(&subject.bounds);
    if (!(radius > 1e-30 && radius < 1e30))
        return rfx_fail(error, "the model is damaged: it has no size, or an endless one");
    if (!rfx_plan_camera(options, staging->mirage ? RFX_APPROACH : RFX_FIXED, &subject,
                         &scene->camera, error))
        return false;
    const rfx_depths depths = rfx_depths_of(&scene->camera, &subject);
    scene->unit = given_or(
        options->unit,
        unit_that_shows(staging->billboard ? 1 / PICTURE_HEIGHT : radius / MODEL_RADIUS, depths));
    plan_mirage(scene, staging, &subject, depths.farthest / scene->unit);
    return scene->wobble == 0 || !(scene->lit || staging->billboard) ||
           rfx_subdivide(&scene->model, pose,
                         LONGEST_EDGE_AT_UNIT_ZOOM / scene->camera.zoom * scene->unit, error);
}

bool rfx_stage_scene(rfx_scene *scene, const rfx_staging *staging, rfx_error *error)
{
    const rfx_scene_options *options = staging->options;
    rfx_model *model = &scene->model;
    if (options->up != RFX_UP_AUTO)
        model->z_up = options->up == RFX_UP_Z;
    scene->camera_time = options->camera_time;
    scene->lit = options->look != RFX_LOOK_PLAIN && !staging->billboard;
    scene->has_sky = scene->lit && staging->wants_sky;

    rfx_pose pose = {0};
    bool staged = choose_clip(scene, options->animation, error) &&
                  rfx_pose_init(&pose, model, scene->clip, error) &&
                  plan_shot(scene, staging, &pose, error);
    rfx_pose_free(&pose);
    for (uint32_t i = 0; staged && i < model->mesh_count; i++)
        staged = rfx_cluster_mesh(&model->meshes[i], &model->arena, error);
    return staged;
}

void rfx_scene_free(rfx_scene *scene)
{
    rfx_arena_free(&scene->model.arena);
}
