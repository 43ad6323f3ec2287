#include "scene/lighting.h"

#include "base/maths.h"

/* The rasterizer knows only perspective, so the sun stands this many map radii away. */
#define SUN_DISTANCE 500.0

/* How much brighter the sun's disc is than white. */
#define DISC_BRIGHTNESS 3.0

static Triple light(rfx_color_option color, double strength)
{
    return rfx_triple_of(rfx_scale(rfx_linear_color(color.color), strength));
}

static Ramp ramp_over(double from, double to)
{
    return (Ramp){(float)from, (float)(1 / fmax(to - from, 1e-9))};
}

/* The squared distance between two directions that are this many degrees apart. */
static double squared_gap(double degrees)
{
    return 2 - 2 * rfx_cos(degrees / 360);
}

static rfx_vec to_sun(const rfx_look_options *look)
{
    const double level = rfx_cos(look->sun_elevation / 360);
    return (rfx_vec){level * rfx_sin(look->sun_azimuth / 360), rfx_sin(look->sun_elevation / 360),
                     level * rfx_cos(look->sun_azimuth / 360)};
}

Look rfx_look_of(const rfx_scene *scene, const rfx_view *view)
{
    const rfx_look_options *look = &scene->options.look;
    const double start = scene->mirage_start, disc = squared_gap(look->sun_size / 2);
    return (Look){
        .eye = rfx_triple_of(rfx_scale(rfx_subtract(view->eye, scene->anchor), 1 / scene->unit)),
        .forward = rfx_triple_of(view->forward),
        .tint = light(look->tint, 1),
        .saturation = (float)look->saturation,
        .to_sun = rfx_triple_of(to_sun(look)),
        .sunlight = light(look->sun_color, look->sun_strength),
        .shadow_color = light(look->shadow_color, 1),
        .toon_steps = (float)look->toon,
        .ambient = light(look->ambient, 1),
        .bounce = light(look->bounce, 1),
        .rim = light(look->rim, 1),
        .glow = light(look->glow_color, look->glow),
        .sky_top = light(look->sky_top, 1),
        .sky_horizon = light(look->sky_horizon, 1),
        .sky_bottom = light(look->sky_bottom, 1),
        .sky_rate = (float)(0.6 / rfx_sin(look->sky_height / 360)),
        .halo = light(look->sun_color, look->halo),
        .halo_rate = (float)(1 / squared_gap(look->halo_size)),
        .disc = light(look->sun_color, look->sun_size > 0 ? DISC_BRIGHTNESS : 0),
        .disc_edge = ramp_over(0.9 * disc, 1.1 * disc),
        .mist = ramp_over(look->mist.from, look->mist.to),
        .fog = ramp_over(start + look->fog.from, start + look->fog.to),
        .far_fog = look->far_fog.given
                       ? ramp_over(start + look->far_fog.from, start + look->far_fog.to)
                       : (Ramp){0},
        .mist_color = light(look->mist_color, 1),
        .fog_color = light(look->fog_color, 1),
        .far_fog_color = light(look->far_fog_color, 1),
        .mist_strength = (float)look->mist_strength,
        .fog_strength = (float)look->fog_strength,
        .far_fog_is_sky = look->far_fog_color.given ? 0.0f : 1.0f,
        .bloom = (float)look->bloom,
        .bloom_threshold = (float)rfx_srgb_to_linear(look->bloom_threshold),
    };
}

SunView rfx_sun_view(const rfx_scene *scene, const rfx_view *cameras, int side, rfx_view *view,
                     double *unit)
{
    /* The map covers the near part of the view, or all of a lone model, inside the rim that fades.
     */
    double radius = scene->options.look.shadow_distance * scene->unit / 2;
    rfx_vec centre =
        rfx_add(cameras->eye,
                rfx_scale(cameras->forward, scene->mirage_start * scene->unit + 0.75 * radius));
    if (scene->model && rfx_radius_of(&scene->bounds) < radius) {
        radius = 1.2 * rfx_radius_of(&scene->bounds);
        centre = rfx_centre_of(&scene->bounds);
    }
    const rfx_vec sunward = to_sun(&scene->options.look);
    *view = rfx_view_along(rfx_add(centre, rfx_scale(sunward, SUN_DISTANCE * radius)),
                           rfx_scale(sunward, -1), (rfx_vec){0, 1, 0}, SUN_DISTANCE);
    *unit = radius;

    /* It moves by whole texels, or the shadows' edges would crawl. */
    const double texel = 2 * radius / side;
    const rfx_vec axes[] = {view->right, view->up};
    for (int i = 0; i < 2; i++) {
        const double along = rfx_dot(view->eye, axes[i]);
        view->eye = rfx_add(view->eye, rfx_scale(axes[i], floor(along / texel) * texel - along));
    }
    const double per_length = SUN_DISTANCE * side / 2 / radius;
    const rfx_vec x = rfx_scale(view->right, per_length), y = rfx_scale(view->up, -per_length),
                  depth = rfx_scale(view->forward, 1 / radius);
    const rfx_vec from_sun = rfx_subtract(scene->anchor, view->eye);
    return (SunView){
        .x = rfx_triple_of(rfx_scale(x, scene->unit)),
        .y = rfx_triple_of(rfx_scale(y, scene->unit)),
        .depth = rfx_triple_of(rfx_scale(depth, scene->unit)),
        .origin = rfx_triple_of(
            (rfx_vec){rfx_dot(x, from_sun), rfx_dot(y, from_sun), rfx_dot(depth, from_sun)}),
        .half_size = (float)side / 2,
        .texel = (float)(texel / scene->unit),
    };
}
