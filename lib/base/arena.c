#include "base/arena.h"

#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct rfx_arena_block {
    struct rfx_arena_block *older, *newer;
    _Alignas(16) char memory[];
} block;

void *rfx_arena_alloc(rfx_arena *arena, size_t count, size_t size, rfx_error *error)
{
    const size_t bytes = count <= SIZE_MAX / 4 / size ? count * size : SIZE_MAX / 4;
    block *fresh = rfx_alloc(1, sizeof *fresh + bytes, error);
    if (!fresh)
        return NULL;
    fresh->older = arena->newest;
    if (fresh->older)
        fresh->older->newer = fresh;
    arena->newest = fresh;
    arena->bytes += bytes;
    return fresh->memory;
}

void *rfx_arena_copy(rfx_arena *arena, const void *bytes, size_t size, rfx_error *error)
{
    void *copy = rfx_arena_alloc(arena, size, 1, error);
    return copy && size ? memcpy(copy, bytes, size) : copy;
}

char *rfx_arena_strdup(rfx_arena *arena, const char *text, rfx_error *error)
{
    return rfx_arena_copy(arena, text, strlen(text) + 1, error);
}

char *rfx_arena_printf(rfx_arena *arena, rfx_error *error, const char *format, ...)
{
    char *text;
    va_list arguments;
    va_start(arguments, format);
    const int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    if (length < 0) {
        rfx_error_set(error, "out of memory");
        return NULL;
    }
    char *kept = rfx_arena_strdup(arena, text, error);
    free(text);
    return kept;
}

void rfx_arena_adopt(rfx_arena *arena, rfx_arena *other)
{
    block *oldest = other->newest;
    if (!oldest)
        return;
    while (oldest->older)
        oldest = oldest->older;
    oldest->older = arena->newest;
    if (arena->newest)
        arena->newest->newer = oldest;
    arena->newest = other->newest;
    arena->bytes += other->bytes;
    *other = (rfx_arena){0};
}

void rfx_arena_release(rfx_arena *arena, void *memory)
{
    if (!memory)
        return;
    block *released = (block *)((char *)memory - offsetof(block, memory));
    if (released->older)
        released->older->newer = released->newer;
    *(released->newer ? &released->newer->older : &arena->newest) = released->older;
    free(released);
}

void rfx_arena_free(rfx_arena *arena)
{
    while (arena->newest) {
        block *older = arena->newest->older;
        free(arena->newest);
        arena->newest = older;
    }
    arena->bytes = 0;
}

bool rfx_arena_copy_names(rfx_arena *arena, rfx_names names, rfx_names *copy, rfx_error *error)
{
    const char **kept = NULL;
    bool going = RFX_NEW(arena, kept, names.count, error);
    for (size_t i = 0; going && i < names.count; i++)
        going = (kept[i] = rfx_arena_strdup(arena, names.items[i], error));
    *copy = (rfx_names){kept, names.count};
    return going;
}
