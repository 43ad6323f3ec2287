#include "scene/world/shared_model.h"

#include "base/hash.h"
#include "scene/import/import.h"

#include <stdlib.h>

typedef struct model_request {
    rfx_asset_request base;
    rfx_bytes *file; /* emptied if it is imported */
    const char *path;
    rfx_texture_options textures;
} model_request;

static void free_asset(rfx_asset *asset)
{
    rfx_arena_free(&((rfx_shared_model *)asset)->model.arena);
}

static bool load(const rfx_asset_request *base, rfx_asset **loaded, const rfx_monitor *monitor,
                 rfx_error *error)
{
    const model_request *request = (const model_request *)base;
    rfx_shared_model *shared = rfx_alloc(1, sizeof *shared, error);
    if (!shared)
        return false;
    *loaded = &shared->asset;
    shared->asset.free_contents = free_asset;
    const rfx_bytes file = *request->file;
    *request->file = (rfx_bytes){0};
    const bool imported =
        rfx_model_import(file, request->path, request->textures, monitor, &shared->model, error);
    shared->asset.bytes = shared->model.arena.bytes;
    return imported;
}

rfx_shared_model *rfx_shared_model_acquire(const rfx_model_loader *loader, rfx_bytes file,
                                           const char *path, uint64_t version, rfx_error *error)
{
    const bool options[] = {loader->textures.color_only, loader->textures.blocky};
    const uint64_t key = rfx_hash_bytes(rfx_hash_text(rfx_hash_text(version, "model"), path),
                                        options, sizeof options);
    const model_request request = {{key, .load = load}, &file, path, loader->textures};
    rfx_asset *asset = rfx_asset_acquire(loader->cache, &request.base, loader->monitor, error);
    free(file.data);
    if (!asset)
        return NULL;
    RFX_EACH (note, asset->notes.items, asset->notes.count)
        rfx_monitor_note(loader->monitor, "%s", *note);
    return (rfx_shared_model *)asset;
}

bool rfx_shared_model_copy(const rfx_shared_model *shared, rfx_model *copy, rfx_error *error)
{
    *copy = shared->model;
    copy->arena = (rfx_arena){0};
    copy->meshes =
        rfx_arena_copy(&copy->arena, copy->meshes, copy->mesh_count * sizeof *copy->meshes, error);
    bool ok = copy->meshes != NULL;
    for (uint32_t i = 0; ok && i < copy->mesh_count; i++)
        ok = rfx_mesh_copy_arrays(&copy->meshes[i], &copy->arena, error);
    return ok;
}
