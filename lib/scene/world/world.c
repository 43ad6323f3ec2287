#include "scene/world/world.h"

#include "scene/import/import.h"

#include <stdlib.h>

#define LONGEST_CLIP_SECONDS 1e6

rfx_model *rfx_world_import(rfx_world *world, const rfx_model_loader *loader, rfx_bytes file,
                            const char *path, uint64_t version, rfx_error *error)
{
    rfx_model *model;
    if (!RFX_NEW(&world->arena, model, 1, error) ||
        !(RFX_RESERVE(world->shared_models, 1) || rfx_out_of_memory(error))) {
        free(file.data);
        return NULL;
    }
    rfx_shared_model *shared =
        version ? rfx_shared_model_acquire(loader, file, path, version, error) : NULL;
    if (shared)
        world->shared_models.items[world->shared_models.count++] = shared;
    const bool imported =
        version ? shared && rfx_shared_model_copy(shared, model, error)
                : rfx_model_import(file, path, loader->textures, loader->monitor, model, error);
    rfx_arena_adopt(&world->arena, &model->arena);
    return imported ? model : NULL;
}

bool rfx_model_choose_clip(const rfx_model *model, const char *wanted, const char *preferred,
                           const rfx_animation **clip, rfx_error *error)
{
    const char **names = rfx_alloc(model->clip_count + 2, sizeof *names, error);
    if (!names)
        return false;
    size_t chosen = model->clip_count ? 1 : 0, shortest = SIZE_MAX;
    names[0] = "none";
    for (uint32_t i = 0; i < model->clip_count; i++) {
        const char *name = names[1 + i] = model->clips[i].name;
        /* The shortest match wins: Idle, not 2H_Melee_Idle. */
        if (strcasestr(name, preferred) && strlen(name) < shortest) {
            shortest = strlen(name);
            chosen = 1 + i;
        }
    }
    const bool found = !wanted || rfx_param_choose("animation", wanted, names, 1, &chosen, error);
    free(names);
    *clip = found && chosen > 0 ? &model->clips[chosen - 1] : NULL;
    return found &&
           (!*clip || ((*clip)->seconds >= 0 && (*clip)->seconds <= LONGEST_CLIP_SECONDS) ||
            rfx_fail(error, "the animation '%s' is damaged: it lasts %g s", (*clip)->name,
                     (*clip)->seconds));
}

const rfx_actor *rfx_world_find_walker(const rfx_world *world)
{
    for (size_t i = 0; i < world->actors.count; i++)
        if (world->actors.items[i].script.walks)
            return &world->actors.items[i];
    return NULL;
}

bool rfx_world_may_leave_bounds(const rfx_world *world)
{
    RFX_EACH (actor, world->actors.items, world->actors.count)
        if (actor->script.walks || rfx_settings_have_formula(&actor->placement.keyed))
            return true;
    return false;
}

size_t rfx_world_count_bytes(const rfx_world *world)
{
    size_t bytes = world->arena.bytes;
    RFX_EACH (shared, world->shared_models.items, world->shared_models.count)
        bytes += (*shared)->model.arena.bytes;
    return bytes;
}

void rfx_world_free(rfx_world *world)
{
    RFX_EACH (shared, world->shared_models.items, world->shared_models.count)
        rfx_asset_release(&(*shared)->asset);
    free((void *)world->shared_models.items);
    rfx_arena_free(&world->arena);
    free(world->static_shapes.items);
    free(world->instanced.items);
    free(world->actors.items);
    rfx_ground_free(&world->ground);
    free((void *)world->varying_materials.items);
    free(world->cues.items);
}
