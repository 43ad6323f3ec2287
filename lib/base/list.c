#include "base/list.h"

#include <stdlib.h>
#include <string.h>

bool rfx_grow_list(void *items, size_t *capacity, size_t needed, size_t size)
{
    const size_t larger = needed + needed / 2 + 16;
    void *memory;
    memcpy(&memory, items, sizeof memory);
    memory = realloc(memory, larger * size);
    if (!memory)
        return false;
    memcpy(items, &memory, sizeof memory);
    *capacity = larger;
    return true;
}
