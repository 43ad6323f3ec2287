/* A block of bytes, such as a whole file in memory. */
#ifndef RFX_MEDIA_BYTES_H
#define RFX_MEDIA_BYTES_H

#include "rasterfx.h"

#include <string.h>

typedef struct rfx_bytes {
    uint8_t *data;
    size_t size;
} rfx_bytes;

/* The name that messages give to a path. */
static inline const char *rfx_input_name_for_path(const char *path)
{
    return strcmp(path, "-") == 0 ? "standard input" : path;
}

/* "-" is standard input. An empty file is an error. The caller frees the data. */
bool rfx_bytes_read_file(const char *path, rfx_bytes *file, rfx_error *error);

/* Appends nothing if memory runs out. */
void rfx_bytes_append(rfx_bytes *bytes, const void *more, size_t size);

/* False if the text is damaged. The caller frees the data. */
bool rfx_bytes_decode_base64(const char *text, rfx_bytes *bytes);

static inline bool rfx_bytes_match(rfx_bytes bytes, size_t at, const void *expected, size_t size)
{
    return at <= bytes.size && size <= bytes.size - at &&
           memcmp(bytes.data + at, expected, size) == 0;
}

/* rfx_bytes_match for a string literal, which may hold zeros. */
#define RFX_HAS_TEXT(bytes, at, literal) rfx_bytes_match(bytes, at, literal, sizeof(literal) - 1)

#endif
