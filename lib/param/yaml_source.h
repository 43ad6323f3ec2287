/* Rewrites the JSON that libyaml (YAML 1.1) would refuse. */
#ifndef RFX_PARAM_YAML_SOURCE_H
#define RFX_PARAM_YAML_SOURCE_H

#include "param/utf8_file.h"

/* Decodes the file, and gives the text to parse. Each value keeps its line, and almost always its
 * column. `name` is for errors. */
bool rfx_yaml_source_init(rfx_utf8_file *source, const uint8_t *bytes, size_t size,
                          const char *name, rfx_error *error);

#endif
