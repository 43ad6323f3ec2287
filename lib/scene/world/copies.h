/* The transforms of an object's copies, from its `repeat` or `scatter`. */
#ifndef RFX_SCENE_WORLD_COPIES_H
#define RFX_SCENE_WORLD_COPIES_H

#include "param/yaml.h"
#include "scene/model/shape.h"

/* Both are relative to the origin. `seed` is the default for a scatter that gives none. */
bool rfx_repeat_read(const rfx_yaml *yaml, const yaml_node_t *node, rfx_trs_array *copies);
bool rfx_scatter_read(const rfx_yaml *yaml, const yaml_node_t *node, int seed,
                      rfx_trs_array *copies);

/* `node` is a velocity, or a speed downwind. It sets all but the drift's matrices and its size. */
bool rfx_drift_read(const rfx_yaml *yaml, const yaml_node_t *node, const yaml_node_t *scatter,
                    rfx_drift *drift);

#endif
