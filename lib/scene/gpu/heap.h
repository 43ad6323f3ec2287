/* A buffer on the GPU that grows at its end, and knows which arrays it already holds. */
#ifndef RFX_SCENE_GPU_HEAP_H
#define RFX_SCENE_GPU_HEAP_H

#include "scene/gpu/gl.h"
#include "scene/gpu/records.h"

/* All zero is an empty store. */
typedef struct rfx_store {
    GLuint buffer;
    size_t used, capacity; /* in bytes */
    struct rfx_stored *table;
    size_t entries, table_size;
} rfx_store;

/* Its address, if an array was added under this key; else GPU_NOWHERE. */
Address rfx_store_find(const rfx_store *store, const void *key);

/* With no `key`, it is aligned so that it can be bound alone. This may replace the buffer. */
bool rfx_store_add(const rfx_gl *gl, rfx_store *store, const void *key, const void *bytes,
                   size_t size, Address *address, rfx_error *error);

void rfx_store_empty(rfx_store *store);
void rfx_store_free(const rfx_gl *gl, rfx_store *store);

#endif
