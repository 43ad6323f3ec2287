#include "scene/world/prepare.h"

#include "scene/model/cluster.h"
#include "scene/model/subdivide.h"
#include "scene/world/posed_world.h"

#include <stdlib.h>

/* Of a crowd, about this many copies are in view and wavering at once. */
enum { COPIES_WAVERING = 120 };

typedef RFX_LIST(rfx_mesh_use) mesh_uses;

static bool note_use(mesh_uses *uses, rfx_mesh *mesh, rfx_matrix place, size_t copies)
{
    if (!mesh->use_number) {
        mesh->use_number = (uint32_t)uses->count + 1;
        return RFX_APPEND(*uses, (rfx_mesh_use){mesh, place, copies});
    }
    rfx_mesh_use *use = &uses->items[mesh->use_number - 1];
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a number means a use
    use->copies += copies;
    if (rfx_greatest_stretch(&place) > rfx_greatest_stretch(&use->place))
        use->place = place;
    return true;
}

static bool find_uses(const rfx_world *world, const rfx_troupe *troupe, mesh_uses *uses)
{
    bool room = true;
    for (size_t i = 0; room && i < troupe->shapes.count; i++) {
        const rfx_shape *shape = &troupe->shapes.items[i];
        room = note_use(uses, shape->mesh, rfx_compose(&shape->place, &shape->skin), 1);
    }
    RFX_EACH (crowd, world->crowds.items, world->crowds.count) {
        const rfx_matrix typical = rfx_matrix_of_place(crowd->places[0]);
        for (size_t i = 0; room && i < crowd->shape_count; i++)
            room = note_use(uses, crowd->shapes[i].mesh,
                            rfx_compose(&typical, &crowd->shapes[i].place),
                            RFX_MIN(crowd->place_count, COPIES_WAVERING));
    }
    return room;
}

bool rfx_prepare_meshes(rfx_world *world, double longest_edge, double level_weight,
                        rfx_error *error)
{
    rfx_troupe troupe = {0};
    mesh_uses uses = {0};
    bool ready = rfx_troupe_init(&troupe, world, error) &&
                 (find_uses(world, &troupe, &uses) || rfx_out_of_memory(error));
    rfx_troupe_free(&troupe);
    ready = ready && (longest_edge == 0 || rfx_subdivide(uses.items, uses.count, longest_edge,
                                                         level_weight, &world->arena, error));
    for (size_t i = 0; ready && i < uses.count; i++)
        ready = rfx_cluster_mesh(uses.items[i].mesh, &world->arena, error);
    free(uses.items);
    return ready;
}
