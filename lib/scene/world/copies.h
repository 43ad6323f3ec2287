/* Where an object's copies stand: along a line, or scattered from a seed. */
#ifndef RFX_SCENE_WORLD_COPIES_H
#define RFX_SCENE_WORLD_COPIES_H

#include "base/yaml.h"
#include "scene/model/shape.h"

typedef struct rfx_places {
    rfx_place *items; /* for free() */
    uint32_t count;
} rfx_places;

/* Both lay the places round the origin. `seed` is for a scatter that names none. */
bool rfx_read_repeat(const rfx_yaml *yaml, const yaml_node_t *node, rfx_places *places);
bool rfx_read_scatter(const rfx_yaml *yaml, const yaml_node_t *node, int seed, rfx_places *places);

rfx_place rfx_combine_places(rfx_place outer, rfx_place inner);

/* In degrees: about Z, then X, then Y. */
rfx_quad rfx_attitude(double turn, double tilt, double roll);

#endif
