#include "source/yaml_file.h"

#include "media/bytes.h"

#include <stdlib.h>

bool rfx_load_yaml_file(rfx_yaml *yaml, const char *path, rfx_error *error)
{
    rfx_bytes file;
    if (!rfx_bytes_read_file(path, &file, error))
        return false;
    const bool loaded =
        rfx_yaml_load(yaml, file.data, file.size, rfx_input_name_for_path(path), error);
    free(file.data);
    return loaded;
}
