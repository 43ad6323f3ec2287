#include "scene/world/posed_world.h"

#include <stdlib.h>

/* A walker faces along the chord from this far behind it to this far ahead. */
#define FACING_REACH 0.4

static size_t shapes_in(const rfx_actor *actor)
{
    return actor->model ? actor->model->instance_count : actor->shape_count;
}

bool rfx_troupe_init(rfx_troupe *troupe, const rfx_world *world, rfx_error *error)
{
    troupe->world = world;
    if (!(troupe->poses = rfx_alloc(world->actors.count, sizeof *troupe->poses, error)))
        return false;
    size_t count = world->fixtures.count;
    for (size_t i = 0; i < world->actors.count; i++) {
        const rfx_actor *actor = &world->actors.items[i];
        if (actor->model && !rfx_pose_init(&troupe->poses[i], actor->model, actor->clip, error))
            return false;
        count += shapes_in(actor);
    }
    if (!RFX_RESERVE(troupe->shapes, count))
        return rfx_out_of_memory(error);
    troupe->shapes.count = count;
    for (size_t i = 0; i < world->fixtures.count; i++)
        troupe->shapes.items[i] = world->fixtures.items[i];
    rfx_troupe_seek(troupe, 0, 0);
    return true;
}

void rfx_troupe_free(rfx_troupe *troupe)
{
    for (size_t i = 0; troupe->poses && i < troupe->world->actors.count; i++)
        rfx_pose_free(&troupe->poses[i]);
    free(troupe->poses);
    free(troupe->shapes.items);
}

void rfx_troupe_seek(rfx_troupe *troupe, double seconds, double clip_seconds)
{
    const rfx_world *world = troupe->world;
    size_t next = world->fixtures.count;
    for (size_t i = 0; i < world->actors.count; i++) {
        const rfx_actor *actor = &world->actors.items[i];
        const double distance = rfx_route_distance(&actor->route, seconds);
        rfx_matrix place = actor->place;
        if (actor->route.count) {
            const rfx_matrix on_route = rfx_route_frame(&actor->route, distance, FACING_REACH);
            place = rfx_compose(&on_route, &place);
        }
        /* A clip that goes by distance keeps each foot where it was put down. */
        if (actor->clip && actor->clip->seconds > 0)
            rfx_pose_seek(&troupe->poses[i],
                          fmod(actor->stride > 0 ? distance / actor->stride * actor->clip->seconds
                                                 : clip_seconds,
                               actor->clip->seconds));

        const rfx_shape *own = actor->model ? troupe->poses[i].shapes : actor->shapes;
        for (size_t k = 0; k < shapes_in(actor); k++) {
            rfx_shape *shape = &troupe->shapes.items[next++];
            *shape = rfx_moved_shape(own[k], &place);
            if (actor->material)
                shape->material = actor->material;
        }
    }
}
