/* What an object is built of, in its own space or in the world's. */
#ifndef RFX_SCENE_WORLD_PARTS_H
#define RFX_SCENE_WORLD_PARTS_H

#include "scene/world/world.h"

/* A scatter that drifts. It becomes a set of instances once its place in the world is known. */
typedef struct rfx_drifting_scatter {
    const yaml_node_t *node;
    const rfx_shape *shapes;
    size_t shape_count;
    rfx_trs_array copies; /* in its area's space, and in an arena */
    rfx_drift drift;
    rfx_trs area;
} rfx_drifting_scatter;

/* All zero is nothing. */
typedef struct rfx_parts {
    rfx_shapes shapes;
    rfx_instance_sets instanced; /* only in the world's own */
    rfx_actors actors;
    RFX_LIST(rfx_drifting_scatter) drifting;
} rfx_parts;

/* How many of each there are, so that those added later can be told apart. */
typedef struct rfx_parts_mark {
    size_t shapes, instanced, actors, drifting;
} rfx_parts_mark;

rfx_parts_mark rfx_parts_get_mark(const rfx_parts *parts);
void rfx_parts_free(rfx_parts *parts);

/* False if memory runs out. */
bool rfx_parts_append(rfx_parts *to, const rfx_parts *from, rfx_trs transform);

/* Those of the parts from the mark on, as they are at time 0. */
bool rfx_parts_measure(const rfx_parts *parts, rfx_parts_mark from, rfx_bounds *bounds,
                       rfx_error *error);

/* Gives the material to each shape that has `only`, or to all if that is NULL. */
bool rfx_parts_set_material(rfx_parts *parts, const rfx_material *material,
                            const rfx_material *only, rfx_arena *arena, rfx_error *error);

/* Puts the modifier round each part from the mark on. Its root and reach are in the parts' space,
 * and only their own shapes sway. */
bool rfx_parts_modify(rfx_parts *parts, rfx_parts_mark from, rfx_modifier modifier,
                      rfx_arena *arena, rfx_error *error);

#endif
