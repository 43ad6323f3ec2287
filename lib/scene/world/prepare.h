/* Readying a world's meshes for the rasterizer. */
#ifndef RFX_SCENE_WORLD_PREPARE_H
#define RFX_SCENE_WORLD_PREPARE_H

#include "scene/world/world.h"

/* Clusters every mesh. If `longest_edge` is above 0, those that need it are also subdivided. */
bool rfx_world_prepare_meshes(rfx_world *world, double longest_edge, double horizontal_weight,
                              rfx_error *error);

#endif
