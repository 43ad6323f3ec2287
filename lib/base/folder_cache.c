#include "base/folder_cache.h"

#include "base/error.h"
#include "base/file_info.h"

#include <dirent.h>
#include <stdlib.h>

typedef struct entry {
    const char *name;
    struct entry *next;
} entry;

static bool add_name(rfx_folder_cache *cache, uint64_t folder, const char *name, rfx_error *error)
{
    uint64_t key;
    for (size_t at = 0; rfx_pattern_next_key(name, &at, &key);) {
        entry *added, *first = rfx_map_get(&cache->numbered, folder ^ key);
        if (!RFX_NEW(&cache->arena, added, 1, error) ||
            !(added->name = rfx_arena_strdup(&cache->arena, name, error)) ||
            (!first && !rfx_map_put(&cache->numbered, folder ^ key, added, error)))
            return false;
        if (first) {
            added->next = first->next;
            first->next = added;
        }
    }
    return true;
}

static bool list_folder(rfx_folder_cache *cache, const char *path, uint64_t folder,
                        rfx_error *error)
{
    DIR *listing = opendir(path);
    bool ok = true;
    for (const struct dirent *file; ok && listing && (file = readdir(listing));)
        ok = add_name(cache, folder, file->d_name, error);
    if (listing)
        closedir(listing);
    return ok && rfx_map_put(&cache->listed, folder, cache, error);
}

static int by_number(const void *a, const void *b)
{
    return RFX_COMPARE(*(const int64_t *)a, *(const int64_t *)b);
}

bool rfx_folder_cache_find(rfx_folder_cache *cache, const rfx_pattern *pattern,
                           rfx_frame_numbers *frames, rfx_error *error)
{
    const uint64_t folder = rfx_file_info_of(pattern->folder).identity;
    pthread_mutex_lock(&cache->lock);
    bool ok =
        rfx_map_get(&cache->listed, folder) || list_folder(cache, pattern->folder, folder, error);
    for (const entry *file = rfx_map_get(&cache->numbered, folder ^ rfx_pattern_key(pattern));
         ok && file; file = file->next) {
        const int64_t frame = rfx_pattern_frame(pattern, file->name);
        ok = frame < 0 || RFX_APPEND(*frames, frame) || rfx_out_of_memory(error);
    }
    pthread_mutex_unlock(&cache->lock);
    if (frames->count)
        qsort(frames->items, frames->count, sizeof *frames->items, by_number);
    return ok;
}

void rfx_folder_cache_free(rfx_folder_cache *cache)
{
    free(cache->listed.slots);
    free(cache->numbered.slots);
    rfx_arena_free(&cache->arena);
}
