/* A scene at one time: its keyframed options, its pose, its camera and its mirage. */
#include "scene/scene.h"

/* `multiple` * T modulo 2 pi, so that a float holds it precisely however large T is. */
static float phase_of(double cycle, double multiple)
{
    const double turns = cycle * RFX_MIRAGE_PERIOD * multiple / (2 * M_PI);
    return (float)((turns - floor(turns)) * 2 * M_PI);
}

static Mirage mirage_at(const rfx_scene *scene, double cycle)
{
    return (Mirage){
        .start = (float)scene->mirage_start,
        .wobble = (float)scene->wobble,
        .decay = scene->dissolve > 0 ? (float)(1 / scene->dissolve) : 0,
        .sway_phase = phase_of(cycle, 3),
        .depth_phase = phase_of(cycle, 2),
        .drift_x_phase = phase_of(cycle, 1.5),
        .drift_z_phase = phase_of(cycle, 1),
    };
}

/* Makes `now` a shallow copy of `scene`, with the keyframed options' values at that time. */
static void apply_keyframes(rfx_scene *now, const rfx_scene *scene, rfx_scene_time time)
{
    *now = *scene;
    RFX_EACH_SETTING (setting, &scene->options.keyed) {
        const rfx_keyframe key = rfx_scene_value_at(&setting->value, &time);
        rfx_param_store_components(setting->param, key.values, &now->options);
    }
    now->camera.options = &now->options;
    now->wobble = rfx_rational_double_or(now->options.wobble, scene->wobble);
    now->dissolve = rfx_rational_double_or(now->options.dissolve, scene->dissolve);
    now->mirage_start = rfx_rational_double_or(now->options.mirage_start, scene->mirage_start);
    now->shadow_start = now->mirage_start;
}

rfx_render_pass rfx_scene_seek(const rfx_scene *scene, rfx_scene_time time, rfx_posed_world *posed,
                               rfx_scene *now)
{
    apply_keyframes(now, scene, time);
    rfx_posed_world_seek(posed, time.seconds,
                         now->clip ? time.clip * now->clip->seconds : time.seconds);
    const double progress = now->camera.move == RFX_CAMERA_ORBIT
                                ? time.orbit
                                : time.seconds / rfx_rational_to_double(now->options.camera_time);
    return (rfx_render_pass){
        .kind = now->lit ? RFX_PASS_LIT : RFX_PASS_PLAIN,
        .shapes = posed->shapes.items,
        .shape_count = posed->shapes.count,
        .instanced = now->world.instanced.items,
        .instanced_count = now->world.instanced.count,
        .view = rfx_camera_view_at(&now->camera, posed, &time, progress),
        .near = RFX_NEAR_PLANE,
        .far = RFX_FAR_PLANE,
        .unit = now->unit,
        .origin = now->shading_origin,
        .mirage = mirage_at(now, time.mirage),
        .has_sky = now->has_sky,
    };
}
