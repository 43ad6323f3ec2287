/* Lists each folder once, however many image sequences it holds. */
#ifndef RFX_BASE_FOLDER_CACHE_H
#define RFX_BASE_FOLDER_CACHE_H

#include "base/arena.h"
#include "base/list.h"
#include "base/map.h"
#include "base/pattern.h"

#include <pthread.h>

/* Thread-safe. */
typedef struct rfx_folder_cache {
    pthread_mutex_t lock;
    rfx_arena arena;
    rfx_map listed;   /* by a folder's identity */
    rfx_map numbered; /* linked lists of file names, by folder identity ^ pattern key */
} rfx_folder_cache;

#define RFX_FOLDER_CACHE_INIT ((rfx_folder_cache){.lock = PTHREAD_MUTEX_INITIALIZER})

typedef RFX_LIST(int64_t) rfx_frame_numbers;

/* Fills the empty list with the frames that the pattern's folder held when it was first listed, in
 * order. A folder that cannot be listed holds none. */
bool rfx_folder_cache_find(rfx_folder_cache *cache, const rfx_pattern *pattern,
                           rfx_frame_numbers *frames, rfx_error *error);

void rfx_folder_cache_free(rfx_folder_cache *cache);

#endif
