#include "param/csv_header.h"

#include "param/utf8_file.h"

#include <strings.h>

#define SEPARATORS ",;\t"
#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

enum { SAMPLED_ROWS = 256, MOST_TITLES = 16 };

/* Such as en, pt_BR or zh-Hans-CN. */
static bool is_language(const char *name)
{
    const size_t length = strspn(name, LETTERS);
    return (length == 2 || length == 3) && strchr("-_", name[length]) &&
           !name[strspn(name, LETTERS "0123456789-_")];
}

bool rfx_csv_is_comment_column(const char *column_name)
{
    static const char *const WORDS[] = {"comment",    "context",   "description", "length",
                                        "limit",      "maxlength", "note",        "remark",
                                        "screenshot", "status"};
    for (const char *at = column_name; *(at += strcspn(at, LETTERS)); at += strspn(at, LETTERS)) {
        const size_t length = strspn(at, LETTERS);
        RFX_EACH (word, WORDS, RFX_COUNT(WORDS)) {
            const size_t stem = strlen(*word);
            if (strncasecmp(at, *word, stem) == 0 &&
                (length == stem || (length == stem + 1 && strchr("sS", at[stem]))))
                return true;
        }
    }
    return column_name[0] == '_' || column_name[0] == '?';
}

void rfx_csv_normalize_name(char *name)
{
    /* Not by locale, in which I may not be the capital of i. */
    for (char *at = name; *at; at++)
        if (*at >= 'A' && *at <= 'Z')
            *at += 'a' - 'A';
    if (!is_language(name))
        return;
    for (char *part = name; (part = strpbrk(part, "-_"));) {
        const size_t length = strspn(++part, LETTERS);
        for (size_t i = 0; i < (length == 2 ? 2u : length == 4); i++)
            part[i] -= 'a' - 'A';
    }
}

/* Of the cells after a row's first. */
typedef struct cell_counts {
    size_t filled;
    bool names_languages;
} cell_counts;

static cell_counts count_cells(const rfx_csv_row *row)
{
    size_t filled = 0, languages = 0, others = 0;
    const char *cell = row->cells;
    for (size_t i = 1; i < row->end; i++) {
        cell = rfx_csv_next_cell(cell);
        filled += cell[0] != '\0';
        if (is_language(cell))
            languages++;
        else if (cell[0] && i > row->first && !rfx_csv_is_comment_column(cell))
            others++;
    }
    return (cell_counts){filled, languages && !others};
}

const rfx_csv_row *rfx_csv_find_header(const rfx_csv_rows *rows)
{
    const rfx_csv_row *header = NULL;
    RFX_EACH (row, rows->list.items, rows->list.count) {
        if (header && row > header + MOST_TITLES)
            break;
        /* A title may have several cells, so a fuller row of languages below it comes first. */
        const cell_counts cells = count_cells(row);
        if (cells.names_languages && (!header || cells.filled > count_cells(header).filled))
            return row;
        header = header || !cells.filled ? header : row;
    }
    return header;
}

/* What makes a separator the right one, the most important first. */
enum { NAMES_LANGUAGES, SPLIT_ROWS, IS_PREFERRED, EVEN_ROWS, CRITERION_COUNT };

typedef struct separator_score {
    long criteria[CRITERION_COUNT];
} separator_score;

static separator_score try_separator(rfx_csv_text source, bool is_preferred)
{
    separator_score found = {0};
    rfx_csv_rows rows;
    /* A fault is reported when the whole text is read. */
    rfx_csv_rows_init(&rows, source, SAMPLED_ROWS, &(rfx_error){0});
    const rfx_csv_row *header = rfx_csv_find_header(&rows);
    if (header) {
        found.criteria[NAMES_LANGUAGES] =
            count_cells(header).names_languages && !strpbrk(header->cells, SEPARATORS);
        found.criteria[IS_PREFERRED] = is_preferred;
        RFX_EACH (row, rows.list.items, rows.list.count) {
            found.criteria[SPLIT_ROWS] += row->count > 1;
            found.criteria[EVEN_ROWS] -= row > header && row->count != header->count;
        }
    }
    rfx_csv_rows_free(&rows);
    return found;
}

static long compare(const separator_score *a, const separator_score *b)
{
    for (size_t i = 0; i < CRITERION_COUNT; i++)
        if (a->criteria[i] != b->criteria[i])
            return a->criteria[i] - b->criteria[i];
    return 0;
}

static const char *name_of(char separator)
{
    return separator == ',' ? "commas" : separator == ';' ? "semicolons" : "tabs";
}

bool rfx_csv_find_separator(rfx_csv_text *source, bool prefers_tabs, rfx_error *error)
{
    const char *hint = source->text + (source->text[0] == '"');
    if (strncasecmp(hint, "sep=", 4) == 0 && hint[4] && strchr(SEPARATORS "|", hint[4])) {
        source->separator = hint[4];
        source->text += rfx_line_length(source->text);
        source->first_line++;
        return true;
    }
    separator_score best = {0};
    char tied = '\0';
    rfx_csv_text trial = *source;
    source->separator = SEPARATORS[0];
    for (const char *separator = SEPARATORS; *separator; separator++) {
        trial.separator = *separator;
        const separator_score found = try_separator(trial, prefers_tabs && *separator == '\t');
        const long lead = compare(&found, &best);
        if (lead > 0) {
            best = found;
            source->separator = *separator;
            tied = '\0';
        } else if (lead == 0 && found.criteria[SPLIT_ROWS]) {
            tied = *separator;
        }
    }
    return !tied ||
           rfx_fail(error,
                    "%s:1: either %s or %s could separate its cells; say which in a "
                    "first line such as sep=%c",
                    source->name, name_of(source->separator), name_of(tied), source->separator);
}
