#include "scene/world/posed_world.h"

#include <stdlib.h>

/* A walker faces along the chord from this far behind it to this far ahead. */
#define HEADING_SMOOTHING 0.4

static size_t shapes_in(const rfx_actor *actor)
{
    return actor->model ? actor->model->instance_count : actor->shape_count;
}

bool rfx_posed_world_init(rfx_posed_world *posed, const rfx_world *world, rfx_error *error)
{
    *posed = (rfx_posed_world){.world = world};
    if (!(posed->poses = rfx_alloc(world->actors.count, sizeof *posed->poses, error)))
        return false;
    size_t count = world->static_shapes.count;
    for (size_t i = 0; i < world->actors.count; i++) {
        const rfx_actor *actor = &world->actors.items[i];
        if (actor->model && !rfx_pose_init(&posed->poses[i], actor->model, actor->clip, error))
            return false;
        count += shapes_in(actor);
    }
    if (!RFX_RESERVE(posed->shapes, count))
        return rfx_out_of_memory(error);
    posed->shapes.count = count;
    for (size_t i = 0; i < world->static_shapes.count; i++)
        posed->shapes.items[i] = world->static_shapes.items[i];
    rfx_posed_world_seek(posed, 0, 0);
    return true;
}

void rfx_posed_world_free(rfx_posed_world *posed)
{
    for (size_t i = 0; posed->poses && i < posed->world->actors.count; i++)
        rfx_pose_free(&posed->poses[i]);
    free(posed->poses);
    free(posed->shapes.items);
}

void rfx_posed_world_seek(rfx_posed_world *posed, double seconds, double clip_seconds)
{
    const rfx_world *world = posed->world;
    size_t next = world->static_shapes.count;
    for (size_t i = 0; i < world->actors.count; i++) {
        const rfx_actor *actor = &world->actors.items[i];
        const double distance = rfx_route_distance(&actor->route, seconds);
        rfx_mat4 transform = actor->transform;
        if (actor->route.count) {
            const rfx_mat4 on_route = rfx_route_frame(&actor->route, distance, HEADING_SMOOTHING);
            transform = rfx_mat4_mul(&on_route, &transform);
        }
        /* With a stride, the clip advances with distance walked, so the feet do not slide. */
        if (actor->clip && actor->clip->seconds > 0)
            rfx_pose_seek(&posed->poses[i],
                          fmod(actor->stride > 0 ? distance / actor->stride * actor->clip->seconds
                                                 : clip_seconds,
                               actor->clip->seconds));

        const rfx_shape *own = actor->model ? posed->poses[i].shapes : actor->shapes;
        for (size_t k = 0; k < shapes_in(actor); k++) {
            rfx_shape *shape = &posed->shapes.items[next++];
            *shape = rfx_shape_transformed(own[k], &transform);
            if (actor->material)
                shape->material = actor->material;
        }
    }
}
