#include "scene/gpu/heap.h"

#include <stdlib.h>
#include <string.h>

/* No driver asks a binding for more alignment. */
enum { BINDING_ALIGNMENT = 256, SMALLEST_BUFFER = 1 << 20, SMALLEST_TABLE = 64 };

typedef struct rfx_stored {
    const void *key;
    Address address;
} stored;

static stored *entry_for(stored *table, size_t size, const void *key)
{
    size_t at = (size_t)((uintptr_t)key * 0x9e3779b97f4a7c15ull >> 32);
    while (table[at & (size - 1)].key && table[at & (size - 1)].key != key)
        at++;
    return &table[at & (size - 1)];
}

Address rfx_store_find(const rfx_store *store, const void *key)
{
    const stored *entry = store->table ? entry_for(store->table, store->table_size, key) : NULL;
    return entry && entry->key ? entry->address : GPU_NOWHERE;
}

static bool remember(rfx_store *store, stored added, rfx_error *error)
{
    if (2 * store->entries >= store->table_size) {
        const size_t size = RFX_MAX(2 * store->table_size, SMALLEST_TABLE);
        stored *table = rfx_alloc(size, sizeof *table, error);
        if (!table)
            return false;
        RFX_EACH (entry, store->table, store->table_size)
            if (entry->key)
                *entry_for(table, size, entry->key) = *entry;
        free(store->table);
        store->table = table;
        store->table_size = size;
    }
    *entry_for(store->table, store->table_size, added.key) = added;
    store->entries++;
    return true;
}

static bool grow(const rfx_gl *gl, rfx_store *store, size_t needed, rfx_error *error)
{
    const size_t ample = RFX_MIN(needed + needed / 2 + SMALLEST_BUFFER, (size_t)gl->largest_buffer);
    const size_t capacity = RFX_MAX(ample, needed);
    const GLuint larger = rfx_gl_buffer(gl, capacity, NULL, GL_DYNAMIC_STORAGE_BIT, error);
    if (!larger)
        return false;
    if (store->used)
        gl->glCopyNamedBufferSubData(store->buffer, larger, 0, 0, (GLsizeiptr)store->used);
    gl->glDeleteBuffers(1, &store->buffer);
    store->buffer = larger;
    store->capacity = capacity;
    return true;
}

bool rfx_store_add(const rfx_gl *gl, rfx_store *store, const void *key, const void *bytes,
                   size_t size, Address *address, rfx_error *error)
{
    const size_t alignment = key ? sizeof(Quad) : BINDING_ALIGNMENT;
    const size_t start = RFX_CEIL_DIV(store->used, alignment) * alignment;
    if (start + size + sizeof(Quad) > store->capacity &&
        !grow(gl, store, start + size + sizeof(Quad), error))
        return false;
    if (size)
        gl->glNamedBufferSubData(store->buffer, (GLintptr)start, (GLsizeiptr)size, bytes);
    store->used = start + size;
    *address = (Address)(start / sizeof(Quad));
    return !key || remember(store, (stored){key, *address}, error);
}

void rfx_store_empty(rfx_store *store)
{
    store->used = store->entries = 0;
    if (store->table)
        memset(store->table, 0, store->table_size * sizeof *store->table);
}

void rfx_store_free(const rfx_gl *gl, rfx_store *store)
{
    gl->glDeleteBuffers(1, &store->buffer);
    free(store->table);
}
