/* Grouping a mesh's triangles into clusters of neighbours. */
#ifndef RFX_SCENE_CLUSTER_H
#define RFX_SCENE_CLUSTER_H

#include "scene/model.h"

/* Fills mesh->clusters, and releases mesh->triangles. */
bool rfx_cluster_mesh(rfx_mesh *mesh, rfx_arena *arena, rfx_error *error);

#endif
