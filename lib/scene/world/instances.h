/* Grouping an object's copies into patches of neighbours, which are culled together. */
#ifndef RFX_SCENE_WORLD_INSTANCES_H
#define RFX_SCENE_WORLD_INSTANCES_H

#include "scene/world/copies.h"

/* The shapes are borrowed, and the places are copied. */
bool rfx_instances_init(rfx_instances *instances, const rfx_shape *shapes, size_t shape_count,
                        rfx_trs_array transforms, rfx_arena *arena, rfx_error *error);

rfx_bounds rfx_shapes_bounds(const rfx_shape *shapes, size_t count);

#endif
