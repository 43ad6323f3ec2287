/* Splits CSV text into rows of cells, with libcsv. */
#ifndef RFX_PARAM_CSV_ROWS_H
#define RFX_PARAM_CSV_ROWS_H

#include "base/error.h"
#include "base/list.h"

#include <string.h>

typedef struct rfx_csv_row {
    const char *cells; /* one after another, each with a zero after it and no space round it */
    size_t line;       /* where it starts, from 1 */
    size_t count;
    size_t first, end; /* its first cell with text, and the one after its last */
} rfx_csv_row;

/* Only the rows that have text. */
typedef struct rfx_csv_rows {
    RFX_LIST(rfx_csv_row) list;
    char *cells;
} rfx_csv_rows;

typedef struct rfx_csv_text {
    const char *name; /* for errors */
    const char *text;
    size_t first_line;
    char separator;
} rfx_csv_text;

/* Stops after `most` rows. A failure keeps the rows before it, so free them then too. */
bool rfx_csv_rows_init(rfx_csv_rows *rows, rfx_csv_text source, size_t most, rfx_error *error);
void rfx_csv_rows_free(rfx_csv_rows *rows);

/* "" past the row's end. */
const char *rfx_csv_row_cell(const rfx_csv_row *row, size_t column);

static inline const char *rfx_csv_next_cell(const char *cell)
{
    return cell + strlen(cell) + 1;
}

#endif
