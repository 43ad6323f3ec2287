#include "base/list.h"

#include "base/error.h"

#include <stdlib.h>
#include <string.h>

bool rfx_list_grow(void *items, size_t *capacity, size_t needed, size_t size)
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

bool rfx_strings_append(rfx_strings *list, const char *text, rfx_error *error)
{
    char *copy = strdup(text);
    if (copy && RFX_APPEND(*list, copy))
        return true;
    free(copy);
    return rfx_out_of_memory(error);
}

void rfx_strings_free(rfx_strings *list)
{
    for (size_t i = 0; i < list->count; i++)
        free(list->items[i]);
    free(list->items);
}

rfx_names rfx_names_until_null(const char *const *names)
{
    size_t count = 0;
    while (names[count])
        count++;
    return (rfx_names){names, count};
}
