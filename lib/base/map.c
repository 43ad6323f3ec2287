#include "base/map.h"

#include "base/error.h"

#include <stdlib.h>

enum { FIRST_CAPACITY = 16 };

/* Where the key is, or where it would go. The capacity is a power of two. */
static rfx_map_slot *slot_of(const rfx_map *map, uint64_t key)
{
    size_t index = key & (map->capacity - 1);
    while (map->slots[index].value && map->slots[index].key != key)
        index = (index + 1) & (map->capacity - 1);
    return &map->slots[index];
}

void *rfx_map_get(const rfx_map *map, uint64_t key)
{
    return map->count ? slot_of(map, key)->value : NULL;
}

static bool grow(rfx_map *map, rfx_error *error)
{
    rfx_map larger = {.count = map->count, .capacity = RFX_MAX(2 * map->capacity, FIRST_CAPACITY)};
    if (!(larger.slots = rfx_alloc(larger.capacity, sizeof *larger.slots, error)))
        return false;
    RFX_EACH (slot, map->slots, map->capacity)
        if (slot->value)
            *slot_of(&larger, slot->key) = *slot;
    free(map->slots);
    *map = larger;
    return true;
}

bool rfx_map_put(rfx_map *map, uint64_t key, void *value, rfx_error *error)
{
    if (2 * map->count >= map->capacity && !grow(map, error))
        return false;
    *slot_of(map, key) = (rfx_map_slot){key, value};
    map->count++;
    return true;
}

/* Linear probing may have pushed later keys past this slot, so they are reinserted. */
void rfx_map_remove(rfx_map *map, uint64_t key)
{
    size_t index = (size_t)(slot_of(map, key) - map->slots);
    map->slots[index].value = NULL;
    map->count--;
    while (map->slots[index = (index + 1) & (map->capacity - 1)].value) {
        const rfx_map_slot moved = map->slots[index];
        map->slots[index].value = NULL;
        *slot_of(map, moved.key) = moved;
    }
}
