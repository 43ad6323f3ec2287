#include "scene/gpu/heap.h"

#include <stdlib.h>

/* No driver requires a bound range to be aligned more strictly than this. */
enum { BINDING_ALIGNMENT = 256, SMALLEST_BUFFER = 1 << 20 };

/* Mixes the bits reversibly, so no two keys collide. */
static uint64_t hash_of(const void *key)
{
    return __builtin_bswap64((uintptr_t)key * UINT64_C(0x9e3779b97f4a7c15));
}

Address rfx_gpu_heap_find(const rfx_gpu_heap *heap, const void *key)
{
    const Address *address = rfx_map_get(&heap->addresses, hash_of(key));
    return address ? *address : GPU_NULL;
}

static bool grow(const rfx_gl *gl, rfx_gpu_heap *heap, size_t needed, rfx_error *error)
{
    const size_t with_slack =
        RFX_MIN(needed + needed / 2 + SMALLEST_BUFFER, (size_t)gl->max_buffer_size);
    const size_t capacity = RFX_MAX(with_slack, needed);
    const GLuint larger = rfx_gl_create_buffer(gl, capacity, NULL, GL_DYNAMIC_STORAGE_BIT, error);
    if (!larger)
        return false;
    if (heap->used)
        gl->glCopyNamedBufferSubData(heap->buffer, larger, 0, 0, (GLsizeiptr)heap->used);
    gl->glDeleteBuffers(1, &heap->buffer);
    heap->buffer = larger;
    heap->capacity = capacity;
    return true;
}

bool rfx_gpu_heap_add(const rfx_gl *gl, rfx_gpu_heap *heap, const void *key, const void *bytes,
                      size_t size, Address *address, rfx_error *error)
{
    const size_t alignment = key ? sizeof(Float4) : BINDING_ALIGNMENT;
    const size_t start = RFX_CEIL_DIV(heap->used, alignment) * alignment;
    if (start + size + sizeof(Float4) > heap->capacity &&
        !grow(gl, heap, start + size + sizeof(Float4), error))
        return false;
    if (size)
        gl->glNamedBufferSubData(heap->buffer, (GLintptr)start, (GLsizeiptr)size, bytes);
    heap->used = start + size;
    *address = (Address)(start / sizeof(Float4));
    Address *saved = key ? rfx_arena_copy(&heap->arena, address, sizeof *address, error) : NULL;
    return !key || (saved && rfx_map_put(&heap->addresses, hash_of(key), saved, error));
}

void rfx_gpu_heap_reset(rfx_gpu_heap *heap)
{
    free(heap->addresses.slots);
    rfx_arena_free(&heap->arena);
    *heap = (rfx_gpu_heap){.buffer = heap->buffer, .capacity = heap->capacity};
}

void rfx_gpu_heap_free(const rfx_gl *gl, rfx_gpu_heap *heap)
{
    gl->glDeleteBuffers(1, &heap->buffer);
    rfx_gpu_heap_reset(heap);
}
