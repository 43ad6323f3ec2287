/* Reading a layer, and the effects on a layer, a shot or a film, from YAML. */
#ifndef RFX_PROJECT_LAYER_FILE_H
#define RFX_PROJECT_LAYER_FILE_H

#include "project/project.h"

/* The layer's parameters that a film may give once, for all its layers. */
#define RFX_FILM_WIDE_KEYS "fit", "filter"

/* Those that a shot takes, as a group would. */
#define RFX_SHOT_MOVE_KEYS "zoom", "offset", "rotate"

/* Makes the shot's stack of the list, which may be NULL. */
bool rfx_read_layers(const rfx_yaml *yaml, const yaml_node_t *list, rfx_project *project,
                     rfx_spec *shot);

/* For a shot or a film: adds the key `effect`, and the keys that may stand beside it. */
bool rfx_key_set_add_frame_effects(rfx_key_set *keys, const rfx_yaml *yaml,
                                   const yaml_node_t *mapping);

/* Puts a shot's stack or a film's sequence under the mapping's `effect` and moves, if it has any.
 */
bool rfx_read_frame_effects(const rfx_yaml *yaml, const yaml_node_t *mapping, rfx_project *project,
                            rfx_spec *spec);

void rfx_key_set_add_effect(rfx_key_set *keys, const rfx_node_kind *effect);

/* Only the keys that could suit this input are listed. A NULL one could be anything. */
void rfx_key_set_add_layer(rfx_key_set *keys, const char *input, const rfx_node_kind *first_effect);

/* The node's FILE:LINE:COLUMN, in the arena. */
const char *rfx_yaml_keep_place(const rfx_yaml *yaml, const yaml_node_t *node, rfx_arena *arena);

bool rfx_yaml_expect_list(const rfx_yaml *yaml, const yaml_node_t *node, const char *what,
                          size_t most);

#endif
