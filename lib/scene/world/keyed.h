/* The values of objects and materials that may be keyframes or formulas. */
#ifndef RFX_SCENE_WORLD_KEYED_H
#define RFX_SCENE_WORLD_KEYED_H

#include "scene/options/options.h"

/* All that a world's values do over time, for planning its length and checking its formulas. */
typedef struct rfx_keyed_values {
    rfx_arena *arena;
    rfx_settings formulas;
    double last_key_time;
} rfx_keyed_values;

/* Stores the node's value at time 0 in `values`. If that changes, it also joins `keyed`. */
bool rfx_keyed_read(const rfx_yaml *yaml, const yaml_node_t *node, const rfx_param *param,
                    void *values, rfx_settings *keyed, rfx_keyed_values *all);

/* The same for each parameter of the table, after its default. `mapping` may be NULL. */
bool rfx_keyed_read_table(const rfx_yaml *yaml, const yaml_node_t *mapping, const rfx_param *table,
                          void *values, rfx_settings *keyed, rfx_keyed_values *all);

#endif
