#include "render/context.h"

#include "scene/gpu/gpu.h"

#include <stdlib.h>

/* Of assets that no shot on screen holds. */
#define PRIVATE_IDLE_BYTES ((size_t)32 << 20)
#define SHARED_IDLE_BYTES ((size_t)256 << 20)

static rfx_context *create(size_t idle_bytes, rfx_error *error)
{
    rfx_context *context = rfx_alloc(1, sizeof *context, error);
    if (context)
        context->lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    if (context && !((context->pool = rfx_thread_pool_create(error)) &&
                     (context->store = rfx_packet_store_create(error)) &&
                     (context->cache = rfx_asset_cache_create(idle_bytes, error))))
        rfx_context_destroy(&context);
    return context;
}

rfx_context *rfx_context_create(rfx_error *error)
{
    return create(SHARED_IDLE_BYTES, error);
}

rfx_context *rfx_context_create_private(rfx_error *error)
{
    return create(PRIVATE_IDLE_BYTES, error);
}

void rfx_context_destroy(rfx_context **context)
{
    if (!*context)
        return;
    rfx_thread_pool_free((*context)->pool);
    rfx_gpu_free((*context)->gpu);
    rfx_asset_cache_free((*context)->cache);
    rfx_packet_store_free((*context)->store);
    free(*context);
    *context = NULL;
}

void rfx_context_cancel(rfx_context *context)
{
    context->monitor.cancelled = true;
}

void rfx_context_reset(rfx_context *context)
{
    context->monitor.cancelled = false;
}

rfx_gpu *rfx_context_gpu(rfx_context *context, rfx_error *error)
{
    pthread_mutex_lock(&context->lock);
    rfx_gpu *gpu = context->gpu ? context->gpu : (context->gpu = rfx_gpu_create(error));
    pthread_mutex_unlock(&context->lock);
    return gpu;
}
