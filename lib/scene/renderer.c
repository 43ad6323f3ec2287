#include "scene/renderer.h"

#include "scene/cascades.h"
#include "scene/lighting.h"

/* The memory estimate assumes that at most this many of a set of instances are in view. */
enum { INSTANCES_IN_VIEW = 2000 };

static bool casts_shadows(const rfx_scene *scene)
{
    return scene->lit && scene->options.look.shadow_distance > 0;
}

static int shadow_side_for(const rfx_scene *scene, int height)
{
    return casts_shadows(scene) ? rfx_shadow_side(height) : 0;
}

static bool init_shadows(rfx_scene_renderer *renderer, rfx_cpu cpu, rfx_threads threads,
                         rfx_error *error)
{
    const int side = renderer->shadow_side;
    bool ok = (renderer->shadow_rasterizer = rfx_rasterizer_create(cpu, threads, error)) &&
              rfx_planes_alloc(&renderer->shadows, 1, side, RFX_SHADOW_MAPS * side,
                               &renderer->plane_memory, error);
    for (int i = 0; ok && i < RFX_SHADOW_MAPS; i++)
        ok = rfx_shadow_map_init(&renderer->shadow_maps[i],
                                 (rfx_plane){rfx_plane_row(&renderer->shadows, i * side), side,
                                             side, renderer->shadows.stride},
                                 error);
    return ok;
}

static bool blurs(const rfx_scene *scene)
{
    return scene->lit &&
           (scene->options.aperture > 0 || rfx_settings_find(&scene->options.keyed, "aperture"));
}

static rfx_size mirror_size_for(const rfx_scene *scene, const rfx_picture *shape)
{
    const int side = RFX_MAX(scene->options.look.antialias, 1);
    return scene->lit
               ? rfx_water_image_size(&scene->water, shape->width * side, shape->height * side)
               : (rfx_size){0};
}

static bool init_mirror(rfx_scene_renderer *renderer, rfx_cpu cpu, rfx_threads threads,
                        rfx_error *error)
{
    const rfx_size size = renderer->mirror_size;
    if (!rfx_planes_alloc(&renderer->mirror, 1, 4 * size.width, size.height,
                          &renderer->plane_memory, error))
        return false;
    renderer->mirror.width = size.width;
    return (renderer->mirror_rasterizer = rfx_rasterizer_create(cpu, threads, error));
}

bool rfx_scene_renderer_init(rfx_scene_renderer *renderer, const rfx_scene *scene,
                             const rfx_picture *shape, rfx_gpu *gpu, rfx_cpu cpu,
                             rfx_threads threads, rfx_error *error)
{
    const int width = shape->width, height = shape->height, side = shadow_side_for(scene, height);
    const int antialias = scene->lit ? scene->options.look.antialias : 0;
    *renderer = (rfx_scene_renderer){
        .scene = scene, .shadow_side = side, .mirror_size = mirror_size_for(scene, shape)};
    if (!rfx_posed_world_init(&renderer->posed, &scene->world, error))
        return false;
    if (gpu) {
        const rfx_gpu_target_params params = {
            scene, width, height, antialias, side, renderer->mirror_size, blurs(scene)};
        return (renderer->gpu_target =
                    rfx_gpu_target_create(gpu, params, &renderer->picture, error));
    }
    rfx_arena *arena = &renderer->plane_memory;
    return rfx_picture_alloc(&renderer->picture, width, height, error) &&
           (renderer->rasterizer = rfx_rasterizer_create(cpu, threads, error)) &&
           (!scene->lit || rfx_postprocess_init(&renderer->postprocess, shape, antialias, cpu,
                                                threads, arena, error)) &&
           (!blurs(scene) || rfx_postprocess_add_focus(&renderer->postprocess, arena, error)) &&
           (!renderer->mirror_size.width || init_mirror(renderer, cpu, threads, error)) &&
           (!side || init_shadows(renderer, cpu, threads, error));
}

void rfx_scene_renderer_free(rfx_scene_renderer *renderer)
{
    if (!renderer->gpu_target)
        rfx_picture_free(&renderer->picture);
    rfx_gpu_target_free(renderer->gpu_target);
    rfx_posed_world_free(&renderer->posed);
    rfx_rasterizer_free(renderer->rasterizer);
    rfx_rasterizer_free(renderer->shadow_rasterizer);
    rfx_rasterizer_free(renderer->mirror_rasterizer);
    RFX_EACH (map, renderer->shadow_maps, RFX_SHADOW_MAPS)
        rfx_shadow_map_free(map);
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
        scene->lit ? (RFX_FULL_PLANES + 1) * (1 + (side > 1 ? side * side : 0)) : 0;
    const size_t shadow_side = (size_t)shadow_side_for(scene, shape->height);
    const size_t shadow_maps = scene->model ? 1 : RFX_SHADOW_MAPS;
    const rfx_size mirror = mirror_size_for(scene, shape);
    const size_t focus_planes =
        blurs(scene) ? (RFX_UNBLURRED_PLANES + RFX_BLURRED_PLANES + 3) / 4 : 0;
    return geometry * (1u + casts_shadows(scene) + (mirror.width > 0)) +
           (rfx_picture_area(shape) * (1 + planes + focus_planes) +
            4 * (size_t)mirror.width * (size_t)mirror.height +
            shadow_maps * shadow_side * shadow_side) *
               sizeof(float);
}

/* Points `pass` at the shadow maps, and lists the passes that draw them: still shapes, and moving
 * shapes over those. Shadows ignore the scene's mirage, but not a shape's own. */
static int list_shadow_passes(rfx_scene_renderer *renderer, const rfx_scene *scene,
                              rfx_render_pass *pass, rfx_render_pass out[RFX_MAX_SHADOW_PASSES])
{
    rfx_shadow_view views[RFX_SHADOW_MAPS];
    pass->look.sun = rfx_cascades_place(scene, &pass->view,
                                        (double)renderer->picture.width / renderer->picture.height,
                                        renderer->shadow_side, views);
    pass->shadows = &renderer->shadows;
    int count = 0;
    for (int i = 0; i < RFX_SHADOW_MAPS; i++) {
        if (views[i].unit == 0)
            continue;
        rfx_render_pass shadow = {.kind = RFX_PASS_SHADOW,
                                  .shapes = pass->shapes,
                                  .shape_count = pass->shape_count,
                                  .instanced = pass->instanced,
                                  .instanced_count = pass->instanced_count,
                                  .view = views[i].view,
                                  .near = RFX_SHADOW_NEAR,
                                  .far = RFX_SHADOW_FAR,
                                  .unit = views[i].unit,
                                  .origin = pass->origin,
                                  .mirage = {.drift_x_phase = pass->mirage.drift_x_phase,
                                             .drift_z_phase = pass->mirage.drift_z_phase},
                                  .noise_scale = views[i].unit / pass->unit,
                                  .ambient = pass->ambient,
                                  .materials = pass->materials,
                                  .reveals = pass->reveals,
                                  .shadow_map = i};
        out[count++] = shadow;
        shadow.is_overlay = true;
        if (scene->has_moving_shadows)
            out[count++] = shadow;
    }
    return count;
}

static bool draw_passes(rfx_scene_renderer *renderer, const rfx_frame_passes *passes,
                        rfx_error *error)
{
    const rfx_render_pass *pass = &passes->camera;
    if (renderer->gpu_target)
        return rfx_gpu_target_draw(renderer->gpu_target, passes,
                                   renderer->picture_material.maps[RFX_MAP_COLOR].texture, error);
    if (pass->kind == RFX_PASS_PLAIN)
        return rfx_rasterizer_draw(renderer->rasterizer, pass,
                                   (rfx_render_target){.picture = &renderer->picture}, error);
    RFX_EACH (shadow, passes->shadows, passes->shadow_count)
        if (rfx_shadow_pass_is_needed(shadow, &renderer->drawn_views[shadow->shadow_map]) &&
            !rfx_rasterizer_draw(
                renderer->shadow_rasterizer, shadow,
                (rfx_render_target){.shadow_map = &renderer->shadow_maps[shadow->shadow_map]},
                error))
            return false;
    if (passes->has_mirror &&
        !rfx_rasterizer_draw(renderer->mirror_rasterizer, &passes->mirror,
                             (rfx_render_target){.mirror = &renderer->mirror}, error))
        return false;
    const Lens lens = rfx_render_pass_lens(pass, renderer->picture.width, renderer->picture.height);
    return rfx_rasterizer_draw(renderer->rasterizer, pass,
                               (rfx_render_target){.planes = renderer->postprocess.samples},
                               error) &&
           rfx_postprocess_run(&renderer->postprocess, &pass->look, &lens, &renderer->picture,
                               error);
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
    rfx_frame_passes passes = {.camera =
                                   rfx_scene_seek(renderer->scene, time, &renderer->posed, scene)};
    rfx_render_pass *pass = &passes.camera;
    RFX_EACH (shape, renderer->posed.shapes.items,
              renderer->picture_material.maps[RFX_MAP_COLOR].texture ? renderer->posed.shapes.count
                                                                     : 0)
        shape->material = &renderer->picture_material;
    if (scene->lit)
        pass->look = rfx_scene_look(scene, renderer->picture.height);
    pass->multisampled = scene->lit && scene->options.look.antialias == 1;
    pass->mirror = &renderer->mirror;
    if (renderer->shadow_side && casts_shadows(scene))
        passes.shadow_count = list_shadow_passes(renderer, scene, pass, passes.shadows);
    passes.has_mirror =
        scene->lit && rfx_water_prepare(&scene->water, renderer->mirror_size, pass, &passes.mirror);
    if (draw_passes(renderer, &passes, error))
        return true;
    memset(renderer->drawn_views, 0, sizeof renderer->drawn_views);
    return false;
}
