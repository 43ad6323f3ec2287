/* A translator's CSV: keys down the first column, and a column for each language. */
#ifndef RFX_PARAM_STRING_TABLE_H
#define RFX_PARAM_STRING_TABLE_H

#include "base/arena.h"
#include "base/error.h"

typedef struct rfx_string_table rfx_string_table;

/* `name` is for errors, here and below. The last few tables are kept and shared, since each job of
 * a batch reads the same ones. Any thread may call these. */
rfx_string_table *rfx_string_table_open(const uint8_t *bytes, size_t size, const char *name,
                                        rfx_error *error);
void rfx_string_table_close(rfx_string_table *table);

/* Each list ends with NULL. There is at least one column. */
const char *const *rfx_string_table_columns(const rfx_string_table *table);
const char *const *rfx_string_table_keys(const rfx_string_table *table);

bool rfx_string_table_has(const rfx_string_table *table, const char *key);

/* The text for a key that it has. An empty cell is an error. */
const char *rfx_string_table_get(const rfx_string_table *table, const char *key, size_t column,
                                 const char *name, rfx_arena *arena, rfx_error *error);

/* Letter case does not matter in the name of a column or a choice, and - and _ are alike. */
bool rfx_is_same_choice(const char *a, const char *b);

#endif
