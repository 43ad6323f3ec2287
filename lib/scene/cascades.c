#include "scene/cascades.h"

#include "scene/lighting.h"

/* How many units of depth the finest map covers, and the most that two maps do. */
#define NEAR_DEPTH 14.0
#define TWO_MAPS_DEPTH 60.0

/* A finer map is worth drawing only if its radius is under this share of the next one's. */
#define WORTHWHILE_RADIUS 0.6

/* A moving map serves a sphere of this share of its width, and moves in steps of this share. */
#define SERVED_SHARE 0.8
#define STEP_SHARE (3.0 / 16)

/* The floor's map has this many texels across the scene, which makes its shadow soft. */
#define SOFT_TEXELS 72.0

enum { FAR_MAP, NEAR_MAP, MIDDLE_OR_SOFT_MAP };

typedef struct sphere {
    rfx_vec3 centre;
    double radius;
    bool follows_camera;
} sphere;

typedef struct placement {
    const rfx_scene *scene;
    rfx_raster_view sun;
    int side;
    rfx_shadow_view *views;
} placement;

int rfx_shadow_side(int height)
{
    return height <= 200 ? 512 : height <= 540 ? 1024 : height <= 900 ? 1536 : 2048;
}

/* Holds most of what the camera sees from the shadows' start to `depth` units past it. */
static sphere sphere_in_view(const rfx_scene *scene, const rfx_raster_view *camera, double aspect,
                             double depth)
{
    const double middle = (scene->shadow_start + depth / 2) * scene->unit;
    const double half_height =
        (camera->ortho_distance > 0 ? camera->ortho_distance : middle) / camera->zoom;
    return (sphere){rfx_vec3_add_scaled(camera->eye, camera->forward, middle),
                    fmax(0.62 * depth * scene->unit, half_height * sqrt(1 + aspect * aspect)),
                    true};
}

/* Rounds up to three significant bits, so that a zoom seldom resizes a map. */
static double coarsened(double length)
{
    int exponent;
    const double fraction = frexp(length, &exponent);
    return ldexp(ceil(fraction * 8) / 8, exponent);
}

/* Steps are whole texels, or shadows' edges would shift as the map moves. */
static rfx_vec3 snapped(const rfx_raster_view *axes, rfx_vec3 point, double step)
{
    const rfx_vec3 along = rfx_raster_view_rotate(axes, point);
    return rfx_vec3_add_scaled(
        rfx_vec3_add_scaled(rfx_vec3_scale(axes->right, round(along.x / step) * step), axes->up,
                            round(along.y / step) * step),
        axes->forward, round(along.z / step) * step);
}

static Cascade place_map(const placement *all, int index, sphere served, double half_width)
{
    const rfx_scene *scene = all->scene;
    rfx_shadow_view *map = &all->views[index];
    *map = (rfx_shadow_view){all->sun, half_width};
    map->view.ortho_distance = half_width;
    map->view.eye = served.follows_camera
                        ? snapped(&all->sun, served.centre, 2 * half_width * STEP_SHARE)
                        : served.centre;

    const double half_side = all->side / 2.0;
    const rfx_vec3 origin = rfx_vec3_scale(
        rfx_raster_view_rotate(&all->sun, rfx_vec3_sub(scene->shading_origin, map->view.eye)),
        1 / half_width);
    return (Cascade){
        .centre = rfx_vec3_to_float3(rfx_vec3_scale(
            rfx_raster_view_rotate(&all->sun, rfx_vec3_sub(served.centre, scene->shading_origin)),
            1 / scene->unit)),
        .per_radius = (float)(scene->unit / served.radius),
        .origin = rfx_vec3_to_float3((rfx_vec3){
            half_side * (1 + origin.x), half_side * (1 - origin.y), RFX_SHADOW_FAR - origin.z}),
        .scale = rfx_vec3_to_float3(
            rfx_vec3_scale((rfx_vec3){half_side, -half_side, -1}, scene->unit / half_width)),
        .texel = (float)(half_width / half_side / scene->unit),
        .first_row = (float)(index * all->side),
    };
}

static Cascade place_cascade(const placement *all, int index, sphere served)
{
    return place_map(all, index, served,
                     served.follows_camera ? coarsened(served.radius / SERVED_SHARE)
                                           : served.radius);
}

SunView rfx_cascades_place(const rfx_scene *scene, const rfx_raster_view *camera, double aspect,
                           int side, rfx_shadow_view views[RFX_SHADOW_MAPS])
{
    const rfx_look_options *look = &scene->options.look;
    const rfx_vec3 forward = rfx_vec3_scale(rfx_look_to_sun(look), -1);
    const placement all = {
        scene, rfx_raster_view_make((rfx_vec3){0}, forward, (rfx_vec3){0, 1, 0}, 1), side, views};
    SunView sun = {rfx_vec3_to_float3(all.sun.right), rfx_vec3_to_float3(all.sun.up),
                   rfx_vec3_to_float3(all.sun.forward), .side = (float)side};
    memset(views, 0, RFX_SHADOW_MAPS * sizeof *views);

    /* The bounds leave out where walkers go. The margin is for the map's faded border. */
    const sphere whole = {rfx_bounds_centre(&scene->bounds),
                          1.2 * rfx_bounds_radius(&scene->bounds), false};
    const double reach = look->shadow_distance;
    sphere coarser = sphere_in_view(scene, camera, aspect, reach);
    if (whole.radius < coarser.radius && !rfx_world_may_leave_bounds(&scene->world))
        coarser = whole;
    sun.far = place_cascade(&all, FAR_MAP, coarser);

    const sphere middle = sphere_in_view(scene, camera, aspect, sqrt(NEAR_DEPTH * reach)),
                 near = sphere_in_view(scene, camera, aspect, fmin(NEAR_DEPTH, reach / 2));
    if (look->floor_shadow > 0) {
        placement above = all;
        above.sun = (rfx_raster_view){
            .right = {1, 0, 0}, .up = {0, 0, -1}, .forward = {0, -1, 0}, .zoom = 1};
        sun.soft = place_map(&above, MIDDLE_OR_SOFT_MAP, whole, whole.radius * side / SOFT_TEXELS);
    } else if (reach > TWO_MAPS_DEPTH && middle.radius < WORTHWHILE_RADIUS * coarser.radius) {
        sun.middle = place_cascade(&all, MIDDLE_OR_SOFT_MAP, middle);
        coarser = middle;
    }
    if (near.radius < WORTHWHILE_RADIUS * coarser.radius)
        sun.near = place_cascade(&all, NEAR_MAP, near);
    return sun;
}
