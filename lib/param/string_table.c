#include "param/string_table.h"

#include "base/hash.h"
#include "base/map.h"
#include "base/path.h"
#include "param/csv_header.h"
#include "param/utf8_file.h"

#include <ctype.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <strings.h>

enum { MAX_FILE_SIZE = 256 << 20, MOST_ROWS = 1000000, MOST_COLUMNS = 1024, KEPT_TABLES = 4 };

typedef struct entry {
    const rfx_csv_row *row;
    const rfx_csv_row
        *other_context; /* another context of the key, if every one of its rows has one */
} entry;

struct rfx_string_table {
    atomic_int users;
    uint64_t hash;
    rfx_arena arena;
    rfx_csv_rows rows;
    const rfx_csv_row *header;
    size_t key_column, context_column; /* the latter is 0 if there is none */
    const char **columns;
    size_t *positions; /* of those columns in a row */
    bool has_unnamed_column;
    const char **keys;
    rfx_map entries; /* by key */
};

static int fold(char letter)
{
    return letter == '_' ? '-' : tolower((unsigned char)letter);
}

bool rfx_is_same_choice(const char *a, const char *b)
{
    for (; *a && fold(*a) == fold(*b); a++)
        b++;
    return !*a && !*b;
}

/* Copies a key or a column's name, less the invisible characters that pasting leaves round it. */
static char *copy_name(rfx_string_table *table, const char *text, rfx_error *error)
{
    static const char *const spaces[] = {" ", "\u00a0", "\u200b", "\u3000", "\ufeff"};
    size_t length = strlen(text);
    for (size_t i = 0; i < RFX_COUNT(spaces);) {
        const size_t size = strlen(spaces[i]);
        const bool leads = length >= size && memcmp(text, spaces[i], size) == 0,
                   trails = length >= size && memcmp(text + length - size, spaces[i], size) == 0;
        text += leads ? size : 0;
        length -= leads || trails ? size : 0;
        i = leads || trails ? 0 : i + 1;
    }
    char *copy = rfx_arena_copy(&table->arena, text, length + 1, error);
    if (copy)
        copy[length] = '\0';
    return copy;
}

static bool read_header(rfx_string_table *table, const char *name, rfx_error *error)
{
    const rfx_csv_row *header = table->header;
    if (header->end > MOST_COLUMNS)
        return rfx_fail(error, "%s:%zu: there are over %d columns", name, header->line,
                        MOST_COLUMNS);
    if (!RFX_NEW(&table->arena, table->columns, header->end, error) ||
        !RFX_NEW(&table->arena, table->positions, header->end, error))
        return false;
    const char *cell = rfx_csv_row_cell(header, table->key_column);
    for (size_t at = table->key_column + 1, count = 0; at < header->end; at++) {
        char *column = copy_name(table, cell = rfx_csv_next_cell(cell), error);
        if (!column)
            return false;
        rfx_csv_normalize_name(column);
        table->has_unnamed_column |= !cell[0];
        if (strcmp(column, "?context") == 0)
            table->context_column = at;
        if (!column[0] || rfx_csv_is_comment_column(column))
            continue;
        if (strcmp(column, "key") == 0 || strcmp(column, "keys") == 0)
            return rfx_fail(error, "%s:%zu: the keys are in column %zu; move them to the first",
                            name, header->line, at + 1);
        for (size_t i = 0; i < count; i++)
            if (rfx_is_same_choice(table->columns[i], column))
                return rfx_fail(error, "%s:%zu: columns %zu and %zu are both '%.200s'", name,
                                header->line, table->positions[i] + 1, at + 1, column);
        table->columns[count] = column;
        table->positions[count++] = at;
    }
    return table->columns[0] ||
           rfx_fail(error, "%s:%zu: the header names no language after the keys, as in key,en,ja",
                    name, header->line);
}

/* Text with no column is most often the rest of a cell that a separator has split. */
static bool check_width(const rfx_string_table *table, const rfx_csv_row *row, const char *name,
                        rfx_error *error)
{
    const rfx_csv_row *header = table->header;
    size_t stray = row->end > header->end ? row->end : 0;
    const char *cell = row->cells, *column = header->cells;
    for (size_t at = 0; table->has_unnamed_column && !stray && at < row->end; at++) {
        stray = at > table->key_column && cell[0] && !column[0] ? at + 1 : 0;
        cell = rfx_csv_next_cell(cell);
        column = rfx_csv_next_cell(column);
    }
    return !stray ||
           rfx_fail(error,
                    "%s:%zu: the row of '%.200s' has text in column %zu, which the header on line "
                    "%zu does not name; quote a cell that holds a separator, or name the column",
                    name, row->line, rfx_csv_row_cell(row, table->key_column), stray, header->line);
}

static const char *context_of(const rfx_string_table *table, const rfx_csv_row *row)
{
    return table->context_column ? rfx_csv_row_cell(row, table->context_column) : "";
}

/* A key may come again in another context, or as a heading with no text. `seen` has each row, by
 * its key and context. */
static bool check_unique(const rfx_string_table *table, const rfx_csv_row *row, const char *key,
                         rfx_map *seen, const char *name, rfx_error *error)
{
    const uint64_t hash = rfx_hash_text(rfx_hash_text(0, key), context_of(table, row));
    const rfx_csv_row *earlier = rfx_map_get(seen, hash);
    if (!earlier)
        return rfx_map_put(seen, hash, (void *)row, error);
    return RFX_MAX(earlier->end, row->end) == table->key_column + 1 ||
           rfx_fail(error, "%s:%zu: the key '%.200s' is given twice, here and on line %zu", name,
                    row->line, key, earlier->line);
}

static bool read_keys(rfx_string_table *table, rfx_map *seen, const char *name, rfx_error *error)
{
    const size_t count =
        table->rows.list.count - (size_t)(table->header - table->rows.list.items) - 1;
    entry *entries;
    if (!RFX_NEW(&table->arena, entries, count, error) ||
        !RFX_NEW(&table->arena, table->keys, count + 1, error))
        return false;
    RFX_EACH (row, table->header + 1, count) {
        const char *key = copy_name(table, rfx_csv_row_cell(row, table->key_column), error);
        if (!key || !check_width(table, row, name, error))
            return false;
        /* Godot gives further plural forms in rows with no key. */
        if (!key[0])
            continue;
        if (!check_unique(table, row, key, seen, name, error))
            return false;
        entry *known = rfx_map_get(&table->entries, rfx_hash_text(0, key));
        if (!known) {
            entries->row = row;
            table->keys[table->entries.count] = key;
            if (!rfx_map_put(&table->entries, rfx_hash_text(0, key), entries++, error))
                return false;
        } else if (!context_of(table, row)[0]) {
            *known = (entry){.row = row};
        } else if (context_of(table, known->row)[0]) {
            known->other_context = row;
        }
    }
    return true;
}

static bool read_rows(rfx_string_table *table, const char *name, rfx_error *error)
{
    const rfx_csv_rows *rows = &table->rows;
    if (rows->list.count > MOST_ROWS)
        return rfx_fail(error, "%s: there are over %d rows", name, MOST_ROWS);
    if (!(table->header = rfx_csv_find_header(rows)))
        return rfx_fail(error, "%s:1: no row is a header such as key,en,ja", name);
    /* A table need not start in a sheet's first column. */
    const rfx_csv_row *const end = rows->list.items + rows->list.count;
    table->key_column = table->header + 1 < end ? table->header->first : 0;
    for (const rfx_csv_row *row = table->header; row < end; row++)
        table->key_column = RFX_MIN(table->key_column, row->first);
    rfx_map seen = {0};
    const bool read = read_header(table, name, error) && read_keys(table, &seen, name, error);
    free(seen.slots);
    return read;
}

static bool is_named_for_tabs(const char *name)
{
    return strcasecmp(rfx_path_extension(name), "tsv") == 0;
}

static bool read_table(rfx_string_table *table, const uint8_t *bytes, size_t size, const char *name,
                       rfx_error *error)
{
    if (rfx_has_utf16_mark(bytes, size))
        return rfx_fail(error, "%s:1:1: this is UTF-16; save the file as UTF-8", name);
    rfx_utf8_file text = {0};
    bool going = rfx_utf8_file_decode(&text, bytes, size, name, error);
    rfx_csv_text source = {name, text.data, .first_line = 1};
    going = going && rfx_csv_find_separator(&source, is_named_for_tabs(name), error) &&
            rfx_csv_rows_init(&table->rows, source, MOST_ROWS + 1, error);
    free(text.data);
    return going && read_rows(table, name, error);
}

static pthread_mutex_t kept_lock = PTHREAD_MUTEX_INITIALIZER;
static rfx_string_table *kept[KEPT_TABLES];
static size_t oldest_kept;

__attribute__((destructor)) static void close_kept(void)
{
    pthread_mutex_lock(&kept_lock);
    for (size_t i = 0; i < KEPT_TABLES; i++) {
        rfx_string_table_close(kept[i]);
        kept[i] = NULL;
    }
    pthread_mutex_unlock(&kept_lock);
}

static rfx_string_table *find_or_read(const uint8_t *bytes, size_t size, uint64_t hash,
                                      const char *name, rfx_error *error)
{
    for (size_t i = 0; i < KEPT_TABLES; i++)
        if (kept[i] && kept[i]->hash == hash)
            return kept[i];
    rfx_string_table *table = rfx_alloc(1, sizeof *table, error);
    if (!table)
        return NULL;
    table->users = 1;
    table->hash = hash;
    if (!read_table(table, bytes, size, name, error)) {
        rfx_string_table_close(table);
        return NULL;
    }
    rfx_string_table_close(kept[oldest_kept]);
    kept[oldest_kept] = table;
    oldest_kept = (oldest_kept + 1) % KEPT_TABLES;
    return table;
}

rfx_string_table *rfx_string_table_open(const uint8_t *bytes, size_t size, const char *name,
                                        rfx_error *error)
{
    if (size > MAX_FILE_SIZE) {
        rfx_error_set(error, "%s: the file is over the limit of 256 MiB", name);
        return NULL;
    }
    const uint64_t hash = rfx_hash_bytes(is_named_for_tabs(name), bytes, size);
    pthread_mutex_lock(&kept_lock);
    rfx_string_table *table = find_or_read(bytes, size, hash, name, error);
    if (table)
        table->users++;
    pthread_mutex_unlock(&kept_lock);
    return table;
}

void rfx_string_table_close(rfx_string_table *table)
{
    if (!table || --table->users)
        return;
    rfx_csv_rows_free(&table->rows);
    rfx_arena_free(&table->arena);
    free(table->entries.slots);
    free(table);
}

const char *const *rfx_string_table_columns(const rfx_string_table *table)
{
    return table->columns;
}

const char *const *rfx_string_table_keys(const rfx_string_table *table)
{
    return table->keys;
}

bool rfx_string_table_has(const rfx_string_table *table, const char *key)
{
    return rfx_map_get(&table->entries, rfx_hash_text(0, key)) != NULL;
}

/* Reads Godot's escapes, and makes every line break a \n. */
static void unescape(char *text)
{
    static const char escapes[] = "nt\\\"'", meanings[] = "\n\t\\\"'";
    char *out = text;
    for (const char *at = text; *at; at++) {
        const char *escape = at[0] == '\\' && at[1] ? strchr(escapes, at[1]) : NULL;
        if (escape) {
            *out++ = meanings[escape - escapes];
            at++;
        } else if (*at != '\r') {
            *out++ = *at;
        } else if (at[1] != '\n') {
            *out++ = '\n';
        }
    }
    *out = '\0';
}

const char *rfx_string_table_get(const rfx_string_table *table, const char *key, size_t column,
                                 const char *name, rfx_arena *arena, rfx_error *error)
{
    const entry *found = rfx_map_get(&table->entries, rfx_hash_text(0, key));
    const char *cell = rfx_csv_row_cell(found->row, table->positions[column]);
    char *text = NULL;
    if (found->other_context)
        rfx_error_set(error,
                      "%s:%zu: the key '%.200s' has another context on line %zu; add a row for it "
                      "with no context",
                      name, found->row->line, key, found->other_context->line);
    else if (!cell[0])
        rfx_error_set(error, "%s:%zu: the key '%.200s' has an empty cell in column %.200s", name,
                      found->row->line, key, table->columns[column]);
    else if ((text = rfx_arena_strdup(arena, cell, error)))
        unescape(text);
    return text;
}
