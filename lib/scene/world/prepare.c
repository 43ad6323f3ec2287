/* Subdivides and clusters a world's meshes for the rasterizer. */
#include "scene/model/cluster.h"
#include "scene/model/subdivide.h"
#include "scene/world/posed_world.h"

#include <stdlib.h>

/* The subdivision budget assumes that at most this many of a set of instances wobble at once. */
enum { WOBBLING_INSTANCES = 120 };

typedef RFX_LIST(rfx_mesh_use) mesh_uses;

static bool note_use(mesh_uses *uses, const rfx_shape *shape, rfx_mat4 transform, size_t copies)
{
    rfx_mesh *mesh = shape->mesh;
    const double longest_bent = rfx_modifier_longest_edge(shape->modifiers, &transform);
    if (!mesh->use_index) {
        mesh->use_index = (uint32_t)uses->count + 1;
        return RFX_APPEND(*uses, (rfx_mesh_use){mesh, transform, copies, longest_bent});
    }
    rfx_mesh_use *use = &uses->items[mesh->use_index - 1];
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): the index is of a listed use
    use->copies += copies;
    use->longest_bent = fmin(use->longest_bent, longest_bent);
    if (rfx_mat4_max_scale(&transform) > rfx_mat4_max_scale(&use->transform))
        use->transform = transform;
    return true;
}

static bool find_uses(const rfx_world *world, const rfx_posed_world *posed, mesh_uses *uses)
{
    bool ok = true;
    for (size_t i = 0; ok && i < posed->shapes.count; i++) {
        const rfx_shape *shape = &posed->shapes.items[i];
        ok = note_use(uses, shape, rfx_shape_rough_transform(shape), 1);
    }
    RFX_EACH (instances, world->instanced.items, world->instanced.count) {
        const rfx_mat4 typical = rfx_trs_to_mat4(instances->transforms[0]);
        for (size_t i = 0; ok && i < instances->shape_count; i++)
            ok = note_use(uses, &instances->shapes[i],
                          rfx_mat4_mul(&typical, &instances->shapes[i].transform),
                          RFX_MIN(instances->count, WOBBLING_INSTANCES));
    }
    return ok;
}

bool rfx_world_prepare_meshes(rfx_world *world, double longest_edge, double horizontal_weight,
                              rfx_error *error)
{
    rfx_posed_world posed = {0};
    mesh_uses uses = {0};
    bool ready = rfx_posed_world_init(&posed, world, error) &&
                 (find_uses(world, &posed, &uses) || rfx_out_of_memory(error));
    rfx_posed_world_free(&posed);
    ready = ready && ((longest_edge == 0 && !world->has_ambient_motion) ||
                      rfx_meshes_subdivide(uses.items, uses.count,
                                           longest_edge > 0 ? longest_edge : INFINITY,
                                           horizontal_weight, &world->arena, error));
    for (size_t i = 0; ready && i < uses.count; i++)
        ready = rfx_mesh_build_clusters(uses.items[i].mesh, &world->arena, error);
    free(uses.items);
    return ready;
}
