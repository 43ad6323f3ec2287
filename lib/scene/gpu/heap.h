/* A GPU buffer that grows at its end, and remembers which arrays it already holds. */
#ifndef RFX_SCENE_GPU_HEAP_H
#define RFX_SCENE_GPU_HEAP_H

#include "base/arena.h"
#include "base/map.h"
#include "scene/gpu/gl.h"
#include "scene/gpu/records.h"

/* All zero is an empty heap. */
typedef struct rfx_gpu_heap {
    GLuint buffer;
    size_t used, capacity; /* in bytes */
    rfx_map addresses;     /* by key; the values are in `arena` */
    rfx_arena arena;
} rfx_gpu_heap;

/* The address of the array that was added under `key`, or GPU_NULL. */
Address rfx_gpu_heap_find(const rfx_gpu_heap *heap, const void *key);

/* Appends an array, which may replace `buffer`. One with no `key` is aligned for binding. */
bool rfx_gpu_heap_add(const rfx_gl *gl, rfx_gpu_heap *heap, const void *key, const void *bytes,
                      size_t size, Address *address, rfx_error *error);

void rfx_gpu_heap_reset(rfx_gpu_heap *heap);
void rfx_gpu_heap_free(const rfx_gl *gl, rfx_gpu_heap *heap);

#endif
