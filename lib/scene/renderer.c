#include "scene/renderer.h"

#include "scene/lighting.h"

/* A frame of more rows than this gets a shadow map of twice the side. */
enum { SHADOW_SIDE = 1024, TALLEST_FOR_SMALL_SHADOWS = 900 };

/* The copies of a crowd that are taken to be in view, when memory is estimated. */
enum { COPIES_IN_VIEW = 2000 };

static bool casts_shadows(const rfx_scene *scene)
{
    return scene->lit && scene->options.look.shadow_distance > 0;
}

static bool open_canvas(rfx_scene_renderer *hand, const rfx_picture *shape, rfx_gpu *gpu,
                        rfx_error *error)
{
    const rfx_scene *scene = hand->scene;
    const rfx_canvas_plan plan = {scene, shape->width, shape->height,
                                  scene->lit ? scene->options.look.antialias : 0,
                                  hand->shadow_side};
    if (!(hand->canvas = rfx_canvas_create(gpu, plan, error)))
        return false;
    hand->picture = (rfx_picture){
        .pixels = rfx_canvas_pixels(hand->canvas), .width = shape->width, .height = shape->height};
    return true;
}

bool rfx_scene_renderer_init(rfx_scene_renderer *hand, const rfx_scene *scene,
                             const rfx_picture *shape, rfx_gpu *gpu, rfx_cpu cpu,
                             rfx_threads threads, rfx_error *error)
{
    hand->scene = scene;
    const int side = hand->shadow_side = !casts_shadows(scene) ? 0
                                         : shape->height > TALLEST_FOR_SMALL_SHADOWS
                                             ? 2 * SHADOW_SIDE
                                             : SHADOW_SIDE;
    if (!rfx_troupe_init(&hand->troupe, &scene->world, error))
        return false;
    if (gpu)
        return open_canvas(hand, shape, gpu, error);
    return rfx_picture_alloc(&hand->picture, shape->width, shape->height, error) &&
           (hand->rasterizer = rfx_rasterizer_create(cpu, threads, error)) &&
           (!scene->lit || rfx_darkroom_init(&hand->darkroom, shape, scene->options.look.antialias,
                                             cpu, threads, error)) &&
           (!side ||
            ((hand->shadow_rasterizer = rfx_rasterizer_create(cpu, threads, error)) &&
             rfx_planes_alloc(&hand->shadows, 1, side, side, &hand->darkroom.arena, error)));
}

void rfx_scene_renderer_free(rfx_scene_renderer *hand)
{
    if (!hand->canvas)
        rfx_picture_free(&hand->picture);
    rfx_canvas_free(hand->canvas);
    rfx_troupe_free(&hand->troupe);
    rfx_rasterizer_free(hand->rasterizer);
    rfx_rasterizer_free(hand->shadow_rasterizer);
    rfx_arena_free(&hand->darkroom.arena);
    rfx_arena_free(&hand->texture_memory);
}

static size_t bytes_for(const rfx_shape *shapes, size_t count)
{
    size_t bytes = 0;
    for (size_t i = 0; i < count; i++)
        bytes += rfx_raster_bytes(shapes[i].mesh);
    return bytes;
}

size_t rfx_scene_renderer_bytes(const rfx_scene *scene, const rfx_picture *shape, bool on_gpu)
{
    if (on_gpu)
        return rfx_picture_area(shape) * sizeof(rfx_pixel);
    const rfx_world *world = &scene->world;
    size_t geometry = bytes_for(world->fixtures.items, world->fixtures.count);
    RFX_EACH (crowd, world->crowds.items, world->crowds.count)
        geometry += bytes_for(crowd->shapes, crowd->shape_count) *
                    RFX_MIN(crowd->place_count, COPIES_IN_VIEW);
    RFX_EACH (actor, world->actors.items, world->actors.count) {
        geometry += bytes_for(actor->shapes, actor->shape_count);
        for (uint32_t i = 0; actor->model && i < actor->model->instance_count; i++)
            geometry += rfx_raster_bytes(&actor->model->meshes[actor->model->instances[i].mesh]);
    }
    const size_t side = (size_t)scene->options.look.antialias;
    const size_t planes =
        scene->lit ? (RFX_LIGHT_PLANES + 1) * (1 + (side > 1 ? side * side : 0)) : 0;
    return geometry * (1 + casts_shadows(scene)) +
           rfx_picture_area(shape) * (1 + planes) * sizeof(float);
}

/* `multiple` times T, less whole turns, so that a float holds it well at any time. */
static float phase_of(double lap, double multiple)
{
    const double turns = lap * RFX_MIRAGE_PERIOD * multiple / (2 * M_PI);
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

/* Shadows ignore the mirage. */
static rfx_exposure aim_sun(const rfx_scene_renderer *hand, const rfx_scene *scene,
                            rfx_exposure *exposure)
{
    rfx_exposure suns = *exposure;
    suns.pass = RFX_SHADOW_PASS;
    suns.mirage = (Mirage){0};
    suns.has_sky = false;
    exposure->look.sun =
        rfx_sun_view(scene, &exposure->view, hand->shadow_side, &suns.view, &suns.unit);
    exposure->shadows = &hand->shadows;
    return suns;
}

static bool expose(rfx_scene_renderer *hand, const rfx_exposure *exposure, const rfx_exposure *suns,
                   rfx_error *error)
{
    if (hand->canvas)
        return rfx_canvas_draw(hand->canvas, exposure, suns, hand->changed.texture, error);
    if (exposure->pass == RFX_PLAIN_PASS)
        return rfx_rasterize(hand->rasterizer, exposure, (rfx_target){.picture = &hand->picture},
                             error);
    return (!suns || rfx_rasterize(hand->shadow_rasterizer, suns,
                                   (rfx_target){.planes = &hand->shadows}, error)) &&
           rfx_rasterize(hand->rasterizer, exposure, (rfx_target){.planes = hand->darkroom.samples},
                         error) &&
           rfx_darkroom_print(&hand->darkroom, &exposure->look, &hand->picture, error);
}

bool rfx_scene_renderer_set_picture(rfx_scene_renderer *hand, const rfx_picture *picture,
                                    rfx_error *error)
{
    rfx_material *material = &hand->changed;
    *material = hand->scene->model->materials[0];
    rfx_arena_free(&hand->texture_memory);
    return (material->texture = rfx_make_texture(&hand->texture_memory, picture, material->style,
                                                 material->alpha == RFX_OPAQUE, error));
}

/* A shallow copy, as its keyframes leave it. */
static void copy_at(rfx_scene *now, const rfx_scene *scene, double seconds)
{
    *now = *scene;
    rfx_store_keyed(&scene->options.keyed, &now->options, seconds);
    now->camera.options = &now->options;
    now->wobble = rfx_given_or(now->options.wobble, scene->wobble);
    now->dissolve = rfx_given_or(now->options.dissolve, scene->dissolve);
    now->mirage_start = rfx_given_or(now->options.mirage_start, scene->mirage_start);
}

bool rfx_scene_renderer_draw(rfx_scene_renderer *hand, rfx_scene_time moment, rfx_error *error)
{
    rfx_scene scene[1];
    copy_at(scene, hand->scene, moment.seconds);
    rfx_troupe_seek(&hand->troupe, moment.seconds,
                    scene->clip ? moment.clip * scene->clip->seconds : moment.seconds);
    RFX_EACH (shape, hand->troupe.shapes.items,
              hand->changed.texture ? hand->troupe.shapes.count : 0)
        shape->material = &hand->changed;
    const double progress = scene->camera.move == RFX_CAMERA_ORBIT
                                ? moment.orbit
                                : moment.seconds / rfx_to_double(scene->options.camera_time);
    rfx_exposure exposure = {
        .pass = scene->lit ? RFX_LIT_PASS : RFX_PLAIN_PASS,
        .shapes = hand->troupe.shapes.items,
        .shape_count = hand->troupe.shapes.count,
        .crowds = scene->world.crowds.items,
        .crowd_count = scene->world.crowds.count,
        .view = rfx_view_at(&scene->camera, &hand->troupe, moment.seconds, progress),
        .unit = scene->unit,
        .origin = scene->anchor,
        .mirage = mirage_at(scene, moment.mirage),
        .has_sky = scene->has_sky,
    };
    if (scene->lit)
        exposure.look = rfx_look_of(scene, &exposure.view);
    if (!hand->shadow_side || !casts_shadows(scene))
        return expose(hand, &exposure, NULL, error);
    const rfx_exposure suns = aim_sun(hand, scene, &exposure);
    return expose(hand, &exposure, &suns, error);
}
