/* An imported model that several worlds use, so that an edit to a scene file, or another camera,
 * does not read it again. */
#ifndef RFX_SCENE_WORLD_SHARED_MODEL_H
#define RFX_SCENE_WORLD_SHARED_MODEL_H

#include "graph/asset_cache.h"
#include "scene/model/model.h"

/* How a world gets its models. */
typedef struct rfx_model_loader {
    rfx_texture_options textures;
    const rfx_monitor *monitor;
    rfx_asset_cache *cache; /* or NULL, if no other world will want them */
    /* With a cache: the version of a file and of all that it leads to, or 0 if that is not known.
     * Ask before the file is read. */
    uint64_t (*version_of)(void *files, const char *path);
    void *files;
} rfx_model_loader;

static inline uint64_t rfx_model_loader_get_version(const rfx_model_loader *loader,
                                                    const char *path)
{
    return loader->cache ? loader->version_of(loader->files, path) : 0;
}

typedef struct rfx_shared_model {
    rfx_asset asset;
    rfx_model model;
} rfx_shared_model;

/* Imports the file unless the cache has that version of it, and frees `file`. Release its asset. */
rfx_shared_model *rfx_shared_model_acquire(const rfx_model_loader *loader, rfx_bytes file,
                                           const char *path, uint64_t version, rfx_error *error);

/* The copy has meshes of its own, to subdivide and cluster, and borrows the rest. */
bool rfx_shared_model_copy(const rfx_shared_model *shared, rfx_model *copy, rfx_error *error);

#endif
