/* The text of a YAML or CSV file, converted to UTF-8. */
#ifndef RFX_PARAM_UTF8_FILE_H
#define RFX_PARAM_UTF8_FILE_H

#include "base/error.h"

/* It has no byte order mark, and a zero after it. */
typedef struct rfx_utf8_file {
    char *data; /* for free(), after a failure too */
    size_t size;
} rfx_utf8_file;

/* As in YAML, a file is UTF-8 unless it starts with UTF-16's byte order mark. `name` is for errors.
 */
bool rfx_utf8_file_decode(rfx_utf8_file *text, const uint8_t *bytes, size_t size, const char *name,
                          rfx_error *error);
bool rfx_has_utf16_mark(const uint8_t *bytes, size_t size);

/* Prefixes the error with NAME:LINE:COLUMN of the byte at `offset`. Returns false. */
bool rfx_utf8_file_prefix_error(const rfx_utf8_file *source, size_t offset, const char *name,
                                rfx_error *error);

/* The length of the line at `text`, with its line break. */
size_t rfx_line_length(const char *text);

#endif
