#include "scene/world/posed_world.h"

#include <stdlib.h>

bool rfx_posed_world_init(rfx_posed_world *posed, const rfx_world *world, rfx_error *error)
{
    *posed = (rfx_posed_world){.world = world};
    rfx_arena *arena = &posed->arena;
    if (!RFX_NEW(arena, posed->poses, world->actors.count, error) ||
        !RFX_NEW(arena, posed->transforms, world->actors.count, error) ||
        !RFX_NEW(arena, posed->materials, world->varying_materials.count, error) ||
        !RFX_NEW(arena, posed->gradients, world->varying_materials.count, error) ||
        (world->cues.count && !RFX_NEW(arena, posed->reveals, world->cues.count, error)))
        return false;
    size_t count = world->static_shapes.count;
    for (size_t i = 0; i < world->actors.count; i++) {
        const rfx_actor *actor = &world->actors.items[i];
        if (actor->model && !rfx_pose_init(&posed->poses[i], actor->model, actor->clip, error))
            return false;
        count += rfx_actor_count_shapes(actor);
    }
    if (!RFX_RESERVE(posed->shapes, count))
        return rfx_out_of_memory(error);
    posed->shapes.count = count;
    for (size_t i = 0; i < world->static_shapes.count; i++)
        posed->shapes.items[i] = world->static_shapes.items[i];
    rfx_posed_world_seek_alone(posed, 0, 0);
    return true;
}

void rfx_posed_world_free(rfx_posed_world *posed)
{
    for (size_t i = 0; posed->poses && i < posed->world->actors.count; i++)
        rfx_pose_free(&posed->poses[i]);
    rfx_arena_free(&posed->arena);
    free(posed->shapes.items);
}

static void pose_model(rfx_pose *pose, const rfx_actor *actor, double seconds, double clip_seconds,
                       rfx_vec3 eye)
{
    if (actor->script.count) {
        const rfx_clip_blend blend = rfx_script_blend(&actor->script, seconds, eye);
        rfx_pose_blend(pose, &blend);
    } else if (actor->clip && actor->clip->seconds > 0) {
        rfx_pose_seek(pose, fmod(clip_seconds + actor->clip_phase * actor->clip->seconds,
                                 actor->clip->seconds));
    }
}

static void place_shapes(rfx_shape *next, const rfx_actor *actor, const rfx_shape *own,
                         const rfx_mat4 *transform)
{
    const bool moves = rfx_actor_moves(actor) || actor->parents_before || actor->modifiers;
    for (size_t i = 0; i < rfx_actor_count_shapes(actor); i++, next++) {
        *next = rfx_shape_transformed(own[i], transform);
        next->material = actor->material ? actor->material : next->material;
        next->modifiers = actor->model ? actor->modifiers : next->modifiers;
        next->seed += actor->seed;
        next->moves |= moves;
    }
}

void rfx_posed_world_seek(rfx_posed_world *posed, const rfx_scene_time *time, double clip_seconds,
                          rfx_vec3 eye)
{
    const rfx_world *world = posed->world;
    for (size_t i = 0; i < world->varying_materials.count; i++)
        posed->materials[i] =
            rfx_material_at(world->varying_materials.items[i], time, posed->gradients[i]);
    for (size_t i = 0; i < world->cues.count; i++)
        posed->reveals[i] = (float)rfx_cue_reveal_at(&world->cues.items[i], time);
    for (size_t i = 0, next = world->static_shapes.count; i < world->actors.count; i++) {
        const rfx_actor *actor = &world->actors.items[i];
        rfx_mat4 *transform = &posed->transforms[i];
        *transform = rfx_actor_transform_at(actor, &world->ground, time, eye);
        *transform = rfx_mat4_mul(transform, &actor->fit);
        if (actor->parents_before)
            *transform = rfx_mat4_mul(transform - actor->parents_before, transform);
        if (actor->model)
            pose_model(&posed->poses[i], actor, time->seconds, clip_seconds, eye);
        if (rfx_actor_count_shapes(actor))
            place_shapes(&posed->shapes.items[next], actor,
                         actor->model ? posed->poses[i].shapes : actor->shapes, transform);
        next += rfx_actor_count_shapes(actor);
    }
}

void rfx_posed_world_seek_alone(rfx_posed_world *posed, double seconds, double clip_seconds)
{
    const rfx_scene_time time = rfx_scene_time_at(seconds);
    rfx_posed_world_seek(posed, &time, clip_seconds, (rfx_vec3){0, 0, 1});
}
