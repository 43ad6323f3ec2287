/* Reading a film's YAML. */
#ifndef RFX_PROJECT_FILM_FILE_H
#define RFX_PROJECT_FILM_FILE_H

#include "project/layer_file.h"
#include "project/track_file.h"

/* Fills in the project's settings, specs and tracks. `vars` each read NAME=VALUE. */
bool rfx_read_film_file(rfx_project *project, const char *path, const rfx_strings *vars,
                        rfx_error *error);

/* Whether a film file may give this group's options at its top. */
bool rfx_is_film_key_group(const rfx_group *group);

/* Whether the mapping has `format: null`, with no quotes. */
bool rfx_has_unquoted_null_format(const rfx_yaml *yaml, const yaml_node_t *mapping);

/* Beside an output whose name gives its format, such a null can only mean "not given". */
void rfx_drop_null_format(rfx_settings *settings);

#endif
