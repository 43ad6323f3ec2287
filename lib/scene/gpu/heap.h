/* A buffer on the GPU that grows at its end, and knows which arrays it already holds. */
#ifndef RFX_SCENE_GPU_HEAP_H
#define RFX_SCENE_GPU_HEAP_H

#include "base/arena.h"
#include "base/map.h"
#include "scene/gpu/gl.h"
#include "scene/gpu/records.h"

/* All zero is an empty store. */
typedef struct rfx_gpu_heap {
    GLuint buffer;
    size_t used, capacity; /* in bytes */
    rfx_map addresses;     /* by key; the values are in `arena` */
    rfx_arena arena;
} rfx_gpu_heap;

/* Its address, if an array was added under this key; else GPU_NULL. */
Address rfx_gpu_heap_find(const rfx_gpu_heap *heap, const void *key);

/* With no `key`, it is aligned so that it can be bound alone. This may replace the buffer. */
bool rfx_gpu_heap_add(const rfx_gl *gl, rfx_gpu_heap *heap, const void *key, const void *bytes,
                      size_t size, Address *address, rfx_error *error);

void rfx_gpu_heap_reset(rfx_gpu_heap *heap);
void rfx_gpu_heap_free(const rfx_gl *gl, rfx_gpu_heap *heap);

#endif
