/* Turns a look's options into shader uniforms, and places the shadow map. */
#include "scene/scene.h"

#include "base/maths.h"

/* The rasterizer has no orthographic mode, so the sun is put this many map radii away. */
#define SUN_DISTANCE 500.0

/* How much brighter the sun's disc is than white. */
#define DISC_BRIGHTNESS 3.0

static Float3 linear_light(rfx_color_option color, double strength)
{
    return rfx_vec3_to_float3(rfx_vec3_scale(rfx_vec3_from_srgb(color.color), strength));
}

static Ramp ramp_over(double from, double to)
{
    return (Ramp){(float)from, (float)(1 / fmax(to - from, 1e-9))};
}

/* The squared distance between two directions that are this many degrees apart. */
static double squared_chord(double degrees)
{
    return 2 - 2 * rfx_cos(degrees / 360);
}

static rfx_vec3 to_sun(const rfx_look_options *look)
{
    const double horizontal = rfx_cos(look->sun_elevation / 360);
    return (rfx_vec3){horizontal * rfx_sin(look->sun_azimuth / 360),
                      rfx_sin(look->sun_elevation / 360),
                      horizontal * rfx_cos(look->sun_azimuth / 360)};
}

Look rfx_scene_look(const rfx_scene *scene, const rfx_raster_view *view)
{
    const rfx_look_options *look = &scene->options.look;
    const double start = scene->mirage_start, disc = squared_chord(look->sun_size / 2);
    return (Look){
        .eye = rfx_vec3_to_float3(
            rfx_vec3_scale(rfx_vec3_sub(view->eye, scene->shading_origin), 1 / scene->unit)),
        .forward = rfx_vec3_to_float3(view->forward),
        .tint = linear_light(look->tint, 1),
        .saturation = (float)look->saturation,
        .to_sun = rfx_vec3_to_float3(to_sun(look)),
        .sunlight = linear_light(look->sun_color, look->sun_strength),
        .shadow_color = linear_light(look->shadow_color, 1),
        .toon_steps = (float)look->toon,
        .ambient = linear_light(look->ambient, 1),
        .bounce = linear_light(look->bounce, 1),
        .rim = linear_light(look->rim, 1),
        .glow = linear_light(look->glow_color, look->glow),
        .sky_top = linear_light(look->sky_top, 1),
        .sky_horizon = linear_light(look->sky_horizon, 1),
        .sky_bottom = linear_light(look->sky_bottom, 1),
        .sky_rate = (float)(0.6 / rfx_sin(look->sky_height / 360)),
        .halo = linear_light(look->sun_color, look->halo),
        .halo_rate = (float)(1 / squared_chord(look->halo_size)),
        .disc = linear_light(look->sun_color, look->sun_size > 0 ? DISC_BRIGHTNESS : 0),
        .disc_edge = ramp_over(0.9 * disc, 1.1 * disc),
        .mist = ramp_over(look->mist.from, look->mist.to),
        .fog = ramp_over(start + look->fog.from, start + look->fog.to),
        .far_fog = look->far_fog.given
                       ? ramp_over(start + look->far_fog.from, start + look->far_fog.to)
                       : (Ramp){0},
        .mist_color = linear_light(look->mist_color, 1),
        .fog_color = linear_light(look->fog_color, 1),
        .far_fog_color = linear_light(look->far_fog_color, 1),
        .mist_strength = (float)look->mist_strength,
        .fog_strength = (float)look->fog_strength,
        .far_fog_is_sky = look->far_fog_color.given ? 0.0f : 1.0f,
        .bloom = (float)look->bloom,
        .bloom_threshold = (float)rfx_srgb_to_linear(look->bloom_threshold),
    };
}

SunView rfx_scene_sun_view(const rfx_scene *scene, const rfx_raster_view *camera_view, int side,
                           rfx_raster_view *view, double *unit)
{
    /* The map covers the near part of the view, or all of a single model plus a faded border. */
    double radius = scene->options.look.shadow_distance * scene->unit / 2;
    rfx_vec3 centre = rfx_vec3_add_scaled(camera_view->eye, camera_view->forward,
                                          scene->shadow_start * scene->unit + 0.75 * radius);
    if (scene->model && rfx_bounds_radius(&scene->bounds) < radius) {
        radius = 1.2 * rfx_bounds_radius(&scene->bounds);
        centre = rfx_bounds_centre(&scene->bounds);
    }
    const rfx_vec3 sunward = to_sun(&scene->options.look);
    *view = rfx_raster_view_make(rfx_vec3_add_scaled(centre, sunward, SUN_DISTANCE * radius),
                                 rfx_vec3_scale(sunward, -1), (rfx_vec3){0, 1, 0}, SUN_DISTANCE);
    *unit = radius;

    /* Snap the map to whole texels, or shadow edges would shimmer as the camera moves. */
    const double texel = 2 * radius / side;
    const rfx_vec3 axes[] = {view->right, view->up};
    for (int i = 0; i < 2; i++) {
        const double along = rfx_vec3_dot(view->eye, axes[i]);
        view->eye = rfx_vec3_add_scaled(view->eye, axes[i], floor(along / texel) * texel - along);
    }
    const double per_length = SUN_DISTANCE * side / 2 / radius;
    const rfx_vec3 x = rfx_vec3_scale(view->right, per_length),
                   y = rfx_vec3_scale(view->up, -per_length),
                   depth = rfx_vec3_scale(view->forward, 1 / radius);
    const rfx_vec3 from_sun = rfx_vec3_sub(scene->shading_origin, view->eye);
    return (SunView){
        .x = rfx_vec3_to_float3(rfx_vec3_scale(x, scene->unit)),
        .y = rfx_vec3_to_float3(rfx_vec3_scale(y, scene->unit)),
        .depth = rfx_vec3_to_float3(rfx_vec3_scale(depth, scene->unit)),
        .origin = rfx_vec3_to_float3((rfx_vec3){
            rfx_vec3_dot(x, from_sun), rfx_vec3_dot(y, from_sun), rfx_vec3_dot(depth, from_sun)}),
        .half_size = (float)side / 2,
        .texel = (float)(texel / scene->unit),
    };
}
