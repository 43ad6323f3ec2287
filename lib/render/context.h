/* What renders share: threads, decoded inputs, encoded frames and a GPU. */
#ifndef RFX_RENDER_CONTEXT_H
#define RFX_RENDER_CONTEXT_H

#include "graph/graph.h"
#include "output/common/packet_store.h"

#include <pthread.h>

struct rfx_context {
    rfx_thread_pool *pool;
    rfx_asset_cache *cache;
    rfx_packet_store *store;
    rfx_monitor monitor; /* the parent of each of its renders' */
    pthread_mutex_t lock;
    struct rfx_gpu *gpu;
};

/* A context for one job, which keeps less of what is not on screen. */
rfx_context *rfx_context_create_private(rfx_error *error);

/* Opens it on the first call. From any thread. */
struct rfx_gpu *rfx_context_gpu(rfx_context *context, rfx_error *error);

#endif
