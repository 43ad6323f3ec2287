#include "param/csv_rows.h"

#include "param/utf8_file.h"

#include <csv.h>
#include <stdlib.h>

enum { STRICT = CSV_STRICT | CSV_STRICT_FINI };

typedef struct reader {
    struct csv_parser parser;
    rfx_csv_rows *rows;
    rfx_csv_row row; /* the one being read */
    char *out;
    size_t line;
    bool is_out_of_memory;
} reader;

static bool is_blank(char letter)
{
    return letter == ' ' || (letter >= '\t' && letter <= '\r');
}

static void add_cell(void *cell, size_t length, void *context)
{
    reader *state = context;
    rfx_csv_row *row = &state->row;
    const char *text = cell;
    for (; length && is_blank(*text); length--)
        text++;
    while (length && is_blank(text[length - 1]))
        length--;
    if (length) {
        row->first = row->end ? row->first : row->count;
        row->end = row->count + 1;
        state->out = mempcpy(state->out, text, length);
    }
    *state->out++ = '\0';
    row->count++;
}

static void end_row(int terminator, void *context)
{
    (void)terminator;
    reader *state = context;
    state->is_out_of_memory |= state->row.end && !RFX_APPEND(state->rows->list, state->row);
    state->row = (rfx_csv_row){.cells = state->out, .line = state->line + 1};
}

static size_t parse(reader *state, const char *text, size_t length, unsigned char options)
{
    csv_set_opts(&state->parser, options | CSV_REPALL_NL);
    return csv_parse(&state->parser, text, length, add_cell, end_row, state);
}

/* Some programs quote nothing in a file of tabs, so a cell there may start with a quote. */
static void parse_again_without_quotes(reader *state, const char *line, size_t length)
{
    csv_set_opts(&state->parser, 0);
    csv_fini(&state->parser, NULL, NULL, NULL);
    state->out = state->rows->cells + (state->row.cells - state->rows->cells);
    state->row = (rfx_csv_row){.cells = state->out, .line = state->line};
    csv_set_quote(&state->parser, '\0');
    parse(state, line, length, 0);
    csv_set_quote(&state->parser, CSV_QUOTE);
}

/* Strictly, since libcsv would else run a badly quoted cell on into the next rows. A quote within
 * an unquoted cell is harmless, and passes as text. */
static bool parse_line(reader *state, const char *line, size_t length)
{
    for (size_t at = 0; (at += parse(state, line + at, length - at, STRICT)) < length;) {
        if (csv_error(&state->parser) != CSV_EPARSE) {
            state->is_out_of_memory = true;
            return false;
        }
        if (state->parser.quoted) {
            if (csv_get_delim(&state->parser) != CSV_TAB || state->row.line != state->line)
                return false;
            parse_again_without_quotes(state, line, length);
            return true;
        }
        at += parse(state, line + at, 1, 0);
    }
    return true;
}

static bool parse_lines(reader *state, const char *text, size_t most)
{
    for (size_t length; *text; text += length, state->line++) {
        if (state->rows->list.count == most)
            return true;
        length = rfx_line_length(text);
        if (!parse_line(state, text, length))
            return false;
    }
    csv_set_opts(&state->parser, STRICT);
    return csv_fini(&state->parser, add_cell, end_row, state) == 0;
}

bool rfx_csv_rows_init(rfx_csv_rows *rows, rfx_csv_text source, size_t most, rfx_error *error)
{
    /* A cell's zero takes the place of the separator after it. */
    const size_t room = strlen(source.text) + 1;
    *rows = (rfx_csv_rows){.cells = rfx_alloc(room, 1, error)};
    if (!rows->cells)
        return false;
    reader state = {.rows = rows,
                    .row = {.cells = rows->cells, .line = source.first_line},
                    .out = rows->cells,
                    .line = source.first_line};
    csv_init(&state.parser, STRICT);
    csv_set_delim(&state.parser, (unsigned char)source.separator);
    csv_set_blk_size(&state.parser, room);
    const bool parsed = parse_lines(&state, source.text, most);
    csv_free(&state.parser);
    if (state.is_out_of_memory)
        return rfx_out_of_memory(error);
    return parsed || rfx_fail(error,
                              "%s:%zu: column %zu opens a quote that is not closed at the cell's "
                              "end; within quotes, write a quote twice",
                              source.name, state.row.line, state.row.count + 1);
}

void rfx_csv_rows_free(rfx_csv_rows *rows)
{
    free(rows->list.items);
    free(rows->cells);
}

const char *rfx_csv_row_cell(const rfx_csv_row *row, size_t column)
{
    if (column >= row->end)
        return "";
    const char *cell = row->cells;
    for (; column; column--)
        cell = rfx_csv_next_cell(cell);
    return cell;
}
