/* A hash table from 64-bit hashes to pointers. */
#ifndef RFX_BASE_MAP_H
#define RFX_BASE_MAP_H

#include "rasterfx.h"

typedef struct rfx_map_slot {
    uint64_t key;
    void *value; /* NULL in an empty slot */
} rfx_map_slot;

/* All zero is an empty map. Free its `slots`. */
typedef struct rfx_map {
    rfx_map_slot *slots;
    size_t count, capacity;
} rfx_map;

/* NULL if the key is absent. */
void *rfx_map_get(const rfx_map *map, uint64_t key);

/* The key must be absent, and the value not NULL. */
bool rfx_map_put(rfx_map *map, uint64_t key, void *value, rfx_error *error);

/* The key must be present. */
void rfx_map_remove(rfx_map *map, uint64_t key);

#endif
