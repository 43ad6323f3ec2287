/* Reading a film's YAML. */
#ifndef RFX_JOB_FILM_FILE_H
#define RFX_JOB_FILM_FILE_H

#include "job/script.h"

/* Fills in the script's settings and its timeline. `vars` each read NAME=VALUE. */
bool rfx_read_film_file(rfx_script *script, const char *path, const rfx_texts *vars,
                        rfx_error *error);

/* The layer's parameters that a film may give once, for all its layers. */
#define RFX_FILM_WIDE_KEYS "fit", "filter"

/* Whether a film file may give this group's options at its top. */
bool rfx_is_film_key_group(const rfx_group *group);

/* A file's name, or a mapping. */
bool rfx_read_track(const rfx_yaml *yaml, const yaml_node_t *node, rfx_arena *arena,
                    rfx_settings *settings);

/* "-" is standard input. Free it only after a success. */
bool rfx_load_yaml_file(rfx_yaml *yaml, const char *path, rfx_error *error);

/* Adds the effect's keys, and those of the others as null. */
void rfx_key_set_add_effect(rfx_key_set *keys, const rfx_effect *effect);

/* Adds a layer's other keys, and lists those that suit its input; or all, if that is NULL. */
void rfx_key_set_add_layer(rfx_key_set *keys, const char *input, bool is_mirage);

/* Beside an output whose name gives its format, `format: null` can only mean "not given".
 * `settings` were read from `mapping`. */
void rfx_drop_null_format(const rfx_yaml *yaml, const yaml_node_t *mapping, rfx_settings *settings);

#endif
