/* Converts a file to UTF-8, and rewrites the JSON that libyaml (YAML 1.1) would refuse. */
#ifndef RFX_PARAM_YAML_SOURCE_H
#define RFX_PARAM_YAML_SOURCE_H

#include "base/error.h"

/* UTF-8 with no byte order mark, and a zero after it. */
typedef struct rfx_yaml_source {
    char *data; /* for free(), after a failure too */
    size_t size;
} rfx_yaml_source;

/* Each value keeps its line, and almost always its column. `name` is for errors. */
bool rfx_yaml_source_init(rfx_yaml_source *source, const uint8_t *bytes, size_t size,
                          const char *name, rfx_error *error);

/* Only converts. As in YAML, a file is UTF-8 unless it starts with UTF-16's byte order mark. */
bool rfx_yaml_source_decode(rfx_yaml_source *text, const uint8_t *bytes, size_t size,
                            const char *name, rfx_error *error);
bool rfx_has_utf16_mark(const uint8_t *bytes, size_t size);

/* Prefixes the error with NAME:LINE:COLUMN of the byte at `offset`. Returns false. */
bool rfx_yaml_source_prefix_error(const rfx_yaml_source *source, size_t offset, const char *name,
                                  rfx_error *error);

/* The length of the line at `text`, with its line break. */
size_t rfx_yaml_line_length(const char *text);

#endif
