/* --cache: whether a render uses it, and how its inputs are known in the keys of its frames. */
#ifndef RFX_RENDER_CACHE_H
#define RFX_RENDER_CACHE_H

#include "base/disk_cache.h"
#include "graph/graph.h"
#include "output/common/format.h"

typedef struct rfx_render_cache {
    rfx_disk_cache *disk; /* NULL if none is used */
    uint64_t salt;
    rfx_map inputs;         /* those in its keys, by path */
    rfx_map copies;         /* the first of them with some contents, by those */
    bool has_unknown_input; /* a pipe, or a file that cannot be read */
    rfx_arena arena;
} rfx_render_cache;

/* Before the tree is planned, this gives the graph its `hash_file`. */
bool rfx_render_open_cache(rfx_render *render, rfx_error *error);

/* Once it is planned, the cache that an output uses; or NULL. */
rfx_disk_cache *rfx_render_cache_for(const rfx_render *render, const rfx_format *format);

/* Keeps what was added, even by a render that failed, and notes any trouble. */
void rfx_render_flush_cache(rfx_render *render);

void rfx_render_cache_free(rfx_render_cache *cache);

#endif
