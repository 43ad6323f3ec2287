#include "scene/gpu/heap.h"

#include <stdlib.h>
#include <string.h>

/* No driver asks a binding for more alignment. */
enum { BINDING_ALIGNMENT = 256, SMALLEST_BUFFER = 1 << 20, SMALLEST_TABLE = 64 };

typedef struct rfx_gpu_heap_entry {
    const void *key;
    Address address;
} heap_entry;

static heap_entry *entry_for(heap_entry *table, size_t size, const void *key)
{
    size_t at = (size_t)((uintptr_t)key * 0x9e3779b97f4a7c15ull >> 32);
    while (table[at & (size - 1)].key && table[at & (size - 1)].key != key)
        at++;
    return &table[at & (size - 1)];
}

Address rfx_gpu_heap_find(const rfx_gpu_heap *heap, const void *key)
{
    const heap_entry *entry = heap->table ? entry_for(heap->table, heap->table_size, key) : NULL;
    return entry && entry->key ? entry->address : GPU_NULL;
}

static bool remember(rfx_gpu_heap *heap, heap_entry added, rfx_error *error)
{
    if (2 * heap->entries >= heap->table_size) {
        const size_t size = RFX_MAX(2 * heap->table_size, SMALLEST_TABLE);
        heap_entry *table = rfx_alloc(size, sizeof *table, error);
        if (!table)
            return false;
        RFX_EACH (entry, heap->table, heap->table_size)
            if (entry->key)
                *entry_for(table, size, entry->key) = *entry;
        free(heap->table);
        heap->table = table;
        heap->table_size = size;
    }
    *entry_for(heap->table, heap->table_size, added.key) = added;
    heap->entries++;
    return true;
}

static bool grow(const rfx_gl *gl, rfx_gpu_heap *heap, size_t needed, rfx_error *error)
{
    const size_t ample =
        RFX_MIN(needed + needed / 2 + SMALLEST_BUFFER, (size_t)gl->max_buffer_size);
    const size_t capacity = RFX_MAX(ample, needed);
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
    return !key || remember(heap, (heap_entry){key, *address}, error);
}

void rfx_gpu_heap_reset(rfx_gpu_heap *heap)
{
    heap->used = heap->entries = 0;
    if (heap->table)
        memset(heap->table, 0, heap->table_size * sizeof *heap->table);
}

void rfx_gpu_heap_free(const rfx_gl *gl, rfx_gpu_heap *heap)
{
    gl->glDeleteBuffers(1, &heap->buffer);
    free(heap->table);
}
