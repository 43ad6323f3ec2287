/* Films, batches and scenes as files. */
#ifndef RFX_SOURCE_YAML_FILE_H
#define RFX_SOURCE_YAML_FILE_H

#include "param/yaml.h"

/* "-" is standard input. Free it only after a success. */
bool rfx_load_yaml_file(rfx_yaml *yaml, const char *path, rfx_error *error);

#endif
