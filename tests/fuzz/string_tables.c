/* The text as a translator's CSV. */
#include "fuzz.h"

#include "param/string_table.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    rfx_error error;
    rfx_string_table *table = rfx_string_table_open(data, size, "a.csv", &error);
    if (!table)
        return 0;
    rfx_arena arena = {0};
    for (const char *const *key = rfx_string_table_keys(table); *key; key++) {
        if (!rfx_string_table_has(table, *key))
            abort();
        for (size_t column = 0; rfx_string_table_columns(table)[column]; column++)
            rfx_string_table_get(table, *key, column, "a.csv", &arena, &error);
    }
    rfx_arena_free(&arena);
    rfx_string_table_close(table);
    return 0;
}
