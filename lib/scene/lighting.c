#include "scene/lighting.h"

#include "base/maths.h"

/* The reach of ambient occlusion: a share of a model's radius, and in a scene file a length. */
#define MODEL_OCCLUSION_RADIUS 0.2
#define WORLD_OCCLUSION_RADIUS 0.7

/* How much brighter the sun's disc is than white. */
#define DISC_BRIGHTNESS 6.0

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

rfx_vec3 rfx_look_to_sun(const rfx_look_options *look)
{
    const double horizontal = rfx_cos(look->sun_elevation / 360);
    return (rfx_vec3){horizontal * rfx_sin(look->sun_azimuth / 360),
                      rfx_sin(look->sun_elevation / 360),
                      horizontal * rfx_cos(look->sun_azimuth / 360)};
}

Look rfx_scene_look(const rfx_scene *scene, int height)
{
    const rfx_look_options *look = &scene->options.look;
    const double start = scene->mirage_start, disc = squared_chord(look->sun_size / 2);
    const double radius = rfx_bounds_radius(&scene->bounds);
    return (Look){
        .tint = linear_light(look->tint, 1),
        .saturation = (float)look->saturation,
        .to_sun = rfx_vec3_to_float3(rfx_look_to_sun(look)),
        .across_sun = {(float)rfx_cos(look->sun_azimuth / 360), 0,
                       (float)-rfx_sin(look->sun_azimuth / 360)},
        .sunlight = linear_light(look->sun_color, look->sun_strength),
        .shadow_color = linear_light(look->shadow_color, 1),
        .toon_steps = (float)look->toon,
        /* A little lower, or the floor would tie in depth with what lies on it. */
        .floor_height =
            (float)((scene->bounds.low.y - scene->shading_origin.y - radius / 1000) / scene->unit),
        .floor_shadow = (float)look->floor_shadow,
        .occlusion = (float)look->occlusion,
        .occlusion_radius =
            (float)(scene->model ? fmin(MODEL_OCCLUSION_RADIUS * radius / scene->unit,
                                        3 * WORLD_OCCLUSION_RADIUS)
                                 : WORLD_OCCLUSION_RADIUS),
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
        .focus = (float)scene->focus,
        .blur = (float)(scene->options.aperture * height / 4),
    };
}
