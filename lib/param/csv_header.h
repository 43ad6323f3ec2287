/* Finds how a spreadsheet saved a table: its separator, its header, and its columns' names. */
#ifndef RFX_PARAM_CSV_HEADER_H
#define RFX_PARAM_CSV_HEADER_H

#include "param/csv_rows.h"

/* Sets the separator, and steps over Excel's `sep=` line. Tabs win a tie if `prefers_tabs`. */
bool rfx_csv_find_separator(rfx_csv_text *source, bool prefers_tabs, rfx_error *error);

/* The first row below any titles; or NULL. */
const rfx_csv_row *rfx_csv_find_header(const rfx_csv_rows *rows);

/* Whether a column holds notes, and not a language. Godot's comments start with _, and its plurals
 * and contexts with ?. Others are known by a word, as in `Max length`. */
bool rfx_csv_is_comment_column(const char *column_name);

/* Puts a name in lower case, but for a language's script and region: zh-Hans, pt_BR. */
void rfx_csv_normalize_name(char *name);

#endif
