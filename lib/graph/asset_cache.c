#include "graph/asset_cache.h"

#include "base/hash.h"

#include <pthread.h>
#include <stdlib.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

/* Before each load, the assets that nobody holds are cut down to about this. */
#define PRIVATE_IDLE_BYTES ((size_t)32 << 20)
#define SHARED_IDLE_BYTES ((size_t)256 << 20)

/* Returning memory to the system walks the whole heap, so it waits until this much is free. */
#define FREED_BYTES_TO_RETURN ((size_t)8 << 20)

struct rfx_asset_cache {
    pthread_mutex_t lock;
    pthread_cond_t loaded;
    rfx_map assets;
    rfx_asset loading; /* stands in the map for each that is being loaded */
    rfx_asset *oldest_idle, *newest_idle;
    size_t idle_bytes, freed_bytes;
    bool is_shared;
};

rfx_asset_cache *rfx_asset_cache_create(bool is_shared, rfx_error *error)
{
    rfx_asset_cache *cache = rfx_alloc(1, sizeof *cache, error);
    if (cache)
        *cache = (rfx_asset_cache){PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER,
                                   .is_shared = is_shared};
    return cache;
}

bool rfx_asset_cache_is_shared(const rfx_asset_cache *cache)
{
    return cache->is_shared;
}

static void free_asset(rfx_asset *asset)
{
    if (!asset)
        return;
    asset->free_contents(asset);
    rfx_strings_free(&asset->notes);
    free(asset);
}

static void add_idle(rfx_asset_cache *cache, rfx_asset *asset)
{
    asset->older = cache->newest_idle;
    asset->newer = NULL;
    *(asset->older ? &asset->older->newer : &cache->oldest_idle) = cache->newest_idle = asset;
    cache->idle_bytes += asset->bytes;
}

static void remove_idle(rfx_asset_cache *cache, rfx_asset *asset)
{
    *(asset->older ? &asset->older->newer : &cache->oldest_idle) = asset->newer;
    *(asset->newer ? &asset->newer->older : &cache->newest_idle) = asset->older;
    cache->idle_bytes -= asset->bytes;
}

/* Gives up the lock while it frees an asset, since that may release others. */
static void evict(rfx_asset_cache *cache, size_t most_bytes)
{
    while (cache->oldest_idle && cache->idle_bytes >= most_bytes) {
        rfx_asset *oldest = cache->oldest_idle;
        remove_idle(cache, oldest);
        cache->freed_bytes += oldest->bytes;
        rfx_map_remove(&cache->assets, oldest->key);
        pthread_mutex_unlock(&cache->lock);
        free_asset(oldest);
        pthread_mutex_lock(&cache->lock);
    }
}

static void make_room(rfx_asset_cache *cache)
{
    evict(cache, cache->is_shared ? SHARED_IDLE_BYTES : PRIVATE_IDLE_BYTES);
#ifdef __GLIBC__
    /* Otherwise each thread's heap keeps what it has freed. */
    if (cache->freed_bytes > FREED_BYTES_TO_RETURN) {
        malloc_trim(0);
        cache->freed_bytes = 0;
    }
#endif
}

void rfx_asset_cache_free(rfx_asset_cache *cache)
{
    if (!cache)
        return;
    pthread_mutex_lock(&cache->lock);
    evict(cache, 0);
    pthread_mutex_unlock(&cache->lock);
    /* These are pinned, and hold no others. */
    RFX_EACH (slot, cache->assets.slots, cache->assets.capacity)
        free_asset(slot->value);
    free(cache->assets.slots);
    free(cache);
}

static uint64_t key_of_variant(const rfx_asset_request *request)
{
    return rfx_hash_number(request->key, request->variant);
}

/* What is being loaded for another variant may turn out to suit all of them. */
static rfx_asset *hold_loaded(rfx_asset_cache *cache, const rfx_asset_request *request)
{
    rfx_asset *found;
    while (!(found = rfx_map_get(&cache->assets, key_of_variant(request))) &&
           (found = rfx_map_get(&cache->assets, request->key)) == &cache->loading)
        pthread_cond_wait(&cache->loaded, &cache->lock);
    if (found && found->holders++ == 0 && !found->is_pinned)
        remove_idle(cache, found);
    return found;
}

/* Gives up the lock while it reads. */
static rfx_asset *hold_new(rfx_asset_cache *cache, const rfx_asset_request *request,
                           const rfx_monitor *monitor, rfx_error *error)
{
    if (!rfx_map_put(&cache->assets, request->key, &cache->loading, error))
        return NULL;
    make_room(cache);
    pthread_mutex_unlock(&cache->lock);
    rfx_strings notes = {0};
    rfx_asset *asset = NULL;
    const bool loaded = request->load(
        request, &asset,
        &(rfx_monitor){{.note = rfx_collect_note, .context = &notes}, .parent = monitor}, error);
    pthread_mutex_lock(&cache->lock);

    rfx_map_remove(&cache->assets, request->key);
    pthread_cond_broadcast(&cache->loaded);
    const uint64_t key = loaded && asset->is_of_variant ? key_of_variant(request) : request->key;
    if (!loaded || !rfx_map_put(&cache->assets, key, asset, error)) {
        rfx_strings_free(&notes);
        pthread_mutex_unlock(&cache->lock);
        free_asset(asset);
        pthread_mutex_lock(&cache->lock);
        return NULL;
    }
    asset->notes = notes;
    asset->cache = cache;
    asset->key = key;
    asset->holders = 1;
    return asset;
}

rfx_asset *rfx_asset_acquire(rfx_asset_cache *cache, const rfx_asset_request *request,
                             const rfx_monitor *monitor, rfx_error *error)
{
    pthread_mutex_lock(&cache->lock);
    rfx_asset *asset = hold_loaded(cache, request);
    if (!asset)
        asset = hold_new(cache, request, monitor, error);
    pthread_mutex_unlock(&cache->lock);
    return asset;
}

void rfx_asset_release(rfx_asset *asset)
{
    if (!asset)
        return;
    rfx_asset_cache *cache = asset->cache;
    pthread_mutex_lock(&cache->lock);
    if (--asset->holders == 0 && !asset->is_pinned)
        add_idle(cache, asset);
    pthread_mutex_unlock(&cache->lock);
}
