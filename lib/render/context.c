#include "render/context.h"

#include "scene/gpu/gpu.h"

#include <stdlib.h>

static rfx_context *create(bool is_shared, rfx_error *error)
{
    rfx_context *context = rfx_alloc(1, sizeof *context, error);
    if (context)
        context->lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    if (context && !((context->pool = rfx_thread_pool_create(error)) &&
                     (context->store = rfx_packet_store_create(error)) &&
                     (context->cache = rfx_asset_cache_create(is_shared, error))))
        rfx_context_destroy(&context);
    return context;
}

rfx_context *rfx_context_create(rfx_error *error)
{
    return create(true, error);
}

rfx_context *rfx_context_create_private(rfx_error *error)
{
    return create(false, error);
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
