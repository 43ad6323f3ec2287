#include "scene/renderer.h"

/* Frames taller than this get a shadow map of twice the side. */
enum { SHADOW_SIDE = 1024, TALLEST_FOR_SMALL_SHADOWS = 900 };

/* The memory estimate assumes that at most this many of a set of instances are in view. */
enum { INSTANCES_IN_VIEW = 2000 };

static bool casts_shadows(const rfx_scene *scene)
{
    return scene->lit && scene->options.look.shadow_distance > 0;
}

static int shadow_side_for(const rfx_scene *scene, int height)
{
    return !casts_shadows(scene)                ? 0
           : height > TALLEST_FOR_SMALL_SHADOWS ? 2 * SHADOW_SIDE
                                                : SHADOW_SIDE;
}

bool rfx_scene_renderer_init(rfx_scene_renderer *renderer, const rfx_scene *scene,
                             const rfx_picture *shape, rfx_gpu *gpu, rfx_cpu cpu,
                             rfx_threads threads, rfx_error *error)
{
    const int width = shape->width, height = shape->height, side = shadow_side_for(scene, height);
    const int antialias = scene->lit ? scene->options.look.antialias : 0;
    *renderer = (rfx_scene_renderer){.scene = scene, .shadow_side = side};
    if (!rfx_posed_world_init(&renderer->posed, &scene->world, error))
        return false;
    if (gpu) {
        const rfx_gpu_target_params params = {scene, width, height, antialias, side};
        return (renderer->gpu_target =
                    rfx_gpu_target_create(gpu, params, &renderer->picture, error));
    }
    rfx_arena *arena = &renderer->plane_memory;
    return rfx_picture_alloc(&renderer->picture, width, height, error) &&
           (renderer->rasterizer = rfx_rasterizer_create(cpu, threads, error)) &&
           (!scene->lit || rfx_postprocess_init(&renderer->postprocess, shape, antialias, cpu,
                                                threads, arena, error)) &&
           (!side || ((renderer->shadow_rasterizer = rfx_rasterizer_create(cpu, threads, error)) &&
                      rfx_planes_alloc(&renderer->shadows, 1, side, side, arena, error)));
}

void rfx_scene_renderer_free(rfx_scene_renderer *renderer)
{
    if (!renderer->gpu_target)
        rfx_picture_free(&renderer->picture);
    rfx_gpu_target_free(renderer->gpu_target);
    rfx_posed_world_free(&renderer->posed);
    rfx_rasterizer_free(renderer->rasterizer);
    rfx_rasterizer_free(renderer->shadow_rasterizer);
    rfx_arena_free(&renderer->plane_memory);
    rfx_arena_free(&renderer->texture_memory);
}

static size_t shape_bytes(const rfx_shape *shapes, size_t count)
{
    size_t bytes = 0;
    for (size_t i = 0; i < count; i++)
        bytes += rfx_rasterizer_bytes(shapes[i].mesh);
    return bytes;
}

size_t rfx_scene_renderer_bytes(const rfx_scene *scene, const rfx_picture *shape, bool on_gpu)
{
    if (on_gpu)
        return rfx_picture_area(shape) * sizeof(rfx_pixel);
    const rfx_world *world = &scene->world;
    size_t geometry = shape_bytes(world->static_shapes.items, world->static_shapes.count);
    RFX_EACH (instances, world->instanced.items, world->instanced.count)
        geometry += shape_bytes(instances->shapes, instances->shape_count) *
                    RFX_MIN(instances->count, INSTANCES_IN_VIEW);
    RFX_EACH (actor, world->actors.items, world->actors.count) {
        geometry += shape_bytes(actor->shapes, actor->shape_count);
        for (uint32_t i = 0; actor->model && i < actor->model->instance_count; i++)
            geometry +=
                rfx_rasterizer_bytes(&actor->model->meshes[actor->model->instances[i].mesh]);
    }
    const size_t side = (size_t)scene->options.look.antialias;
    const size_t planes =
        scene->lit ? (RFX_LIGHT_PLANES + 1) * (1 + (side > 1 ? side * side : 0)) : 0;
    return geometry * (1 + casts_shadows(scene)) +
           rfx_picture_area(shape) * (1 + planes) * sizeof(float);
}

/* Also points `pass` at the shadow map. Shadows ignore the mirage. */
static rfx_render_pass make_shadow_pass(const rfx_scene_renderer *renderer, const rfx_scene *scene,
                                        rfx_render_pass *pass)
{
    rfx_render_pass shadow_pass = *pass;
    shadow_pass.kind = RFX_PASS_SHADOW;
    shadow_pass.mirage = (Mirage){0};
    shadow_pass.has_sky = false;
    pass->look.sun = rfx_scene_sun_view(scene, &pass->view, renderer->shadow_side,
                                        &shadow_pass.view, &shadow_pass.unit);
    pass->shadows = &renderer->shadows;
    return shadow_pass;
}

static bool draw_passes(rfx_scene_renderer *renderer, const rfx_render_pass *pass,
                        const rfx_render_pass *shadow_pass, rfx_error *error)
{
    if (renderer->gpu_target)
        return rfx_gpu_target_draw(renderer->gpu_target, pass, shadow_pass,
                                   renderer->picture_material.maps[RFX_MAP_COLOR].texture, error);
    if (pass->kind == RFX_PASS_PLAIN)
        return rfx_rasterizer_draw(renderer->rasterizer, pass,
                                   (rfx_render_target){.picture = &renderer->picture}, error);
    return (!shadow_pass ||
            rfx_rasterizer_draw(renderer->shadow_rasterizer, shadow_pass,
                                (rfx_render_target){.planes = &renderer->shadows}, error)) &&
           rfx_rasterizer_draw(renderer->rasterizer, pass,
                               (rfx_render_target){.planes = renderer->postprocess.samples},
                               error) &&
           rfx_postprocess_run(&renderer->postprocess, &pass->look, &renderer->picture, error);
}

bool rfx_scene_renderer_set_picture(rfx_scene_renderer *renderer, const rfx_picture *picture,
                                    rfx_error *error)
{
    rfx_material *material = &renderer->picture_material;
    *material = renderer->scene->model->materials[0];
    rfx_arena_free(&renderer->texture_memory);
    return (material->maps[RFX_MAP_COLOR].texture = rfx_texture_create(
                &renderer->texture_memory, picture, material->maps[RFX_MAP_COLOR].style,
                material->alpha == RFX_ALPHA_OPAQUE, error));
}

bool rfx_scene_renderer_draw(rfx_scene_renderer *renderer, rfx_scene_time time, rfx_error *error)
{
    rfx_scene scene[1];
    rfx_render_pass pass = rfx_scene_seek(renderer->scene, time, &renderer->posed, scene);
    RFX_EACH (shape, renderer->posed.shapes.items,
              renderer->picture_material.maps[RFX_MAP_COLOR].texture ? renderer->posed.shapes.count
                                                                     : 0)
        shape->material = &renderer->picture_material;
    if (scene->lit)
        pass.look = rfx_scene_look(scene, &pass.view);
    if (!renderer->shadow_side || !casts_shadows(scene))
        return draw_passes(renderer, &pass, NULL, error);
    const rfx_render_pass shadow_pass = make_shadow_pass(renderer, scene, &pass);
    return draw_passes(renderer, &pass, &shadow_pass, error);
}
