/* Allocations that are freed together. */
#ifndef RFX_BASE_ARENA_H
#define RFX_BASE_ARENA_H

#include "base/common.h"
#include "rasterfx.h"

/* All zero is an empty arena. */
typedef struct rfx_arena {
    struct rfx_arena_block *newest;
    size_t bytes; /* allocated, with any that were released early */
} rfx_arena;

/* Zeroed, and aligned to 16 bytes. */
void *rfx_arena_alloc(rfx_arena *arena, size_t count, size_t size, rfx_error *error);
void *rfx_arena_copy(rfx_arena *arena, const void *bytes, size_t size, rfx_error *error);
char *rfx_arena_strdup(rfx_arena *arena, const char *text, rfx_error *error);
char *rfx_arena_printf(rfx_arena *arena, rfx_error *error, const char *format, ...)
    RFX_PRINTF(3, 4);
bool rfx_arena_copy_names(rfx_arena *arena, rfx_names names, rfx_names *copy, rfx_error *error);

/* Moves all of `other`'s allocations into `arena`. */
void rfx_arena_adopt(rfx_arena *arena, rfx_arena *other);

/* Frees one allocation early. It may be NULL. */
void rfx_arena_release(rfx_arena *arena, void *memory);
void rfx_arena_free(rfx_arena *arena);

/* Allocates `count` items into `pointer`. False if out of memory. */
// NOLINTBEGIN(bugprone-sizeof-expression): the items may be pointers
#define RFX_NEW(arena, pointer, count, error) \
    (((pointer) = rfx_arena_alloc(arena, count, sizeof *(pointer), error)) != NULL)
// NOLINTEND(bugprone-sizeof-expression)

#endif
