#include "scene/scene.h"

bool rfx_stagehand_init(rfx_stagehand *hand, const rfx_scene *scene, rfx_cpu cpu, int threads,
                        rfx_error *error)
{
    hand->scene = scene;
    return rfx_pose_init(&hand->pose, &scene->model, scene->clip, error) &&
           (hand->rasterizer = rfx_rasterizer_create(cpu, threads, error));
}

void rfx_stagehand_free(rfx_stagehand *hand)
{
    rfx_pose_free(&hand->pose);
    rfx_rasterizer_free(hand->rasterizer);
}

size_t rfx_stagehand_bytes(const rfx_scene *scene)
{
    size_t bytes = 0;
    for (uint32_t i = 0; i < scene->model.instance_count; i++)
        bytes += rfx_raster_bytes(&scene->model.meshes[scene->model.instances[i].mesh]);
    return bytes;
}

/* `multiple` times T, less whole turns, so that a float holds it well at any time. */
static float phase_of(double lap, double multiple)
{
    const double turns = lap * RFX_MIRAGE_LAP * multiple / (2 * M_PI);
    return (float)((turns - floor(turns)) * 2 * M_PI);
}

static Mirage mirage_at(const rfx_scene *scene, double lap)
{
    return (Mirage){
        .start = (float)scene->mirage_start,
        .wobble = (float)scene->wobble,
        .decay = scene->dissolve > 0 ? (float)(1 / scene->dissolve) : 0,
        .sway_phase = phase_of(lap, 3),
        .depth_phase = phase_of(lap, 2),
        .drift_x_phase = phase_of(lap, 1.5),
        .drift_z_phase = phase_of(lap, 1),
    };
}

static Triple triple_of(rfx_vec v)
{
    return (Triple){(float)v.x, (float)v.y, (float)v.z};
}

/* The sun keeps over the camera's left shoulder, so that every side of a model is lit well. */
static Look look_for(const rfx_view *view, double unit)
{
    const rfx_vec to_sun =
        rfx_add(rfx_add(rfx_scale(view->right, -0.6), rfx_scale(view->forward, -0.55)),
                (rfx_vec){0, 0.65, 0});
    return (Look){
        .eye = triple_of(rfx_scale(view->eye, 1 / unit)),
        .to_sun = triple_of(rfx_normalize(to_sun)),
        .sunlight = {0.95f, 0.83f, 0.68f},
        .skylight = {0.12f, 0.15f, 0.26f},
        .groundlight = {0.07f, 0.04f, 0.07f},
        .rim = {0.10f, 0.07f, 0.12f},
        .zenith = {0.008f, 0.010f, 0.045f},
        .horizon = {0.16f, 0.055f, 0.11f},
        .nadir = {0.008f, 0.007f, 0.022f},
    };
}

bool rfx_draw_scene(rfx_stagehand *hand, rfx_scene_moment moment, const rfx_picture *picture,
                    rfx_error *error)
{
    const rfx_scene *scene = hand->scene;
    if (scene->clip)
        rfx_pose_seek(&hand->pose, moment.clip * scene->clip->seconds);
    const double progress = scene->camera.move == RFX_ORBIT
                                ? moment.orbit
                                : moment.seconds / rfx_to_double(scene->camera_time);
    rfx_shot shot = {
        .shapes = hand->pose.shapes,
        .shape_count = scene->model.instance_count,
        .view = rfx_view_at(&scene->camera, &hand->pose, progress),
        .unit = scene->unit,
        .mirage = mirage_at(scene, moment.mirage),
        .lit = scene->lit,
        .has_sky = scene->has_sky,
    };
    shot.look = look_for(&shot.view, scene->unit);
    return rfx_rasterize(hand->rasterizer, &shot, picture, error);
}
