/* Decoded inputs, shared among layers, threads and jobs. One that nobody holds is kept for a while,
 * in case it is wanted again, so a long film holds little more than what is on screen. */
#ifndef RFX_GRAPH_ASSET_CACHE_H
#define RFX_GRAPH_ASSET_CACHE_H

#include "base/list.h"
#include "base/map.h"
#include "base/monitor.h"

typedef struct rfx_asset_cache rfx_asset_cache;

/* Each kind of asset is a struct that starts with this. Its loader sets the first four fields. */
typedef struct rfx_asset {
    void (*free_contents)(struct rfx_asset *asset); /* after a failed load too */
    size_t bytes;
    bool is_pinned;     /* it cannot be read again, as a pipe cannot */
    bool is_of_variant; /* it suits only requests with the same `variant` */

    rfx_strings notes; /* those of its load, for each job that uses it */
    rfx_asset_cache *cache;
    uint64_t key;
    size_t holders;
    struct rfx_asset *older, *newer; /* among those that nobody holds */
} rfx_asset;

/* A loader's own request is a struct that starts with this. */
typedef struct rfx_asset_request {
    uint64_t key; /* of the files' versions too, so that a changed file is loaded afresh */
    uint64_t variant;
    /* Allocates *asset, which the cache frees even if this fails. */
    bool (*load)(const struct rfx_asset_request *request, rfx_asset **asset,
                 const rfx_monitor *monitor, rfx_error *error);
} rfx_asset_request;

/* One that is shared among jobs keeps more of what nobody holds. */
rfx_asset_cache *rfx_asset_cache_create(bool is_shared, rfx_error *error);
void rfx_asset_cache_free(rfx_asset_cache *cache);

bool rfx_asset_cache_is_shared(const rfx_asset_cache *cache);

/* From any thread. The monitor only cancels a load. */
rfx_asset *rfx_asset_acquire(rfx_asset_cache *cache, const rfx_asset_request *request,
                             const rfx_monitor *monitor, rfx_error *error);

/* `asset` may be NULL. */
void rfx_asset_release(rfx_asset *asset);

#endif
