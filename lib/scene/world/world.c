#include "scene/world/world.h"

#include "scene/cluster.h"
#include "scene/import/import.h"
#include "scene/subdivide.h"
#include "scene/world/troupe.h"

#include <stdlib.h>

#define LONGEST_CLIP_SECONDS 1e6

/* Of a crowd, about this many copies are in view and wavering at once. */
enum { COPIES_IN_VIEW = 120 };

rfx_model *rfx_world_import(rfx_world *world, rfx_bytes file, const char *path,
                            const rfx_watch *watch, rfx_error *error)
{
    rfx_model *model;
    if (!RFX_NEW(&world->arena, model, 1, error)) {
        free(file.data);
        return NULL;
    }
    bool imported = rfx_import_model(file, path, watch, model, error) &&
                    rfx_texts_append(&world->files, path, error);
    rfx_arena_adopt(&world->arena, &model->arena);
    for (uint32_t i = 0; imported && i < model->image_count; i++)
        imported =
            !model->images[i].path || rfx_texts_append(&world->files, model->images[i].path, error);
    return imported ? model : NULL;
}

bool rfx_choose_clip(const rfx_model *model, const char *wanted, const char *usual,
                     const rfx_clip **clip, rfx_error *error)
{
    const char **names = rfx_alloc(model->clip_count + 2, sizeof *names, error);
    if (!names)
        return false;
    size_t chosen = model->clip_count ? 1 : 0, shortest = SIZE_MAX;
    names[0] = "none";
    for (uint32_t i = 0; i < model->clip_count; i++) {
        const char *name = names[1 + i] = model->clips[i].name;
        /* Idle, rather than 2H_Melee_Idle. */
        if (strcasestr(name, usual) && strlen(name) < shortest) {
            shortest = strlen(name);
            chosen = 1 + i;
        }
    }
    const bool found = !wanted || rfx_choose_by_name("animation", wanted, names, 1, &chosen, error);
    free(names);
    *clip = found && chosen > 0 ? &model->clips[chosen - 1] : NULL;
    return found &&
           (!*clip || ((*clip)->seconds >= 0 && (*clip)->seconds <= LONGEST_CLIP_SECONDS) ||
            rfx_fail(error, "the animation '%s' is damaged: it lasts %g s", (*clip)->name,
                     (*clip)->seconds));
}

bool rfx_world_of_model(rfx_world *world, const rfx_model *model, const rfx_clip *clip,
                        rfx_error *error)
{
    return RFX_APPEND(world->actors,
                      (rfx_actor){.model = model, .clip = clip, .place = RFX_IDENTITY}) ||
           rfx_out_of_memory(error);
}

const rfx_actor *rfx_walker_of(const rfx_world *world)
{
    for (size_t i = 0; i < world->actors.count; i++)
        if (world->actors.items[i].route.count)
            return &world->actors.items[i];
    return NULL;
}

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
    for (const rfx_crowd *crowd = world->crowds.items;
         room && crowd && crowd < world->crowds.items + world->crowds.count; crowd++) {
        const rfx_matrix typical = rfx_matrix_of_place(crowd->places[0]);
        for (size_t i = 0; room && i < crowd->shape_count; i++)
            room = note_use(uses, crowd->shapes[i].mesh,
                            rfx_compose(&typical, &crowd->shapes[i].place),
                            RFX_MIN(crowd->place_count, COPIES_IN_VIEW));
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

void rfx_world_free(rfx_world *world)
{
    rfx_arena_free(&world->arena);
    rfx_texts_free(&world->files);
    free(world->fixtures.items);
    free(world->crowds.items);
    free(world->actors.items);
}
