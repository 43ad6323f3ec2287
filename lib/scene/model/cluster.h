/* Groups a mesh's triangles into clusters of neighbours. */
#ifndef RFX_SCENE_MODEL_CLUSTER_H
#define RFX_SCENE_MODEL_CLUSTER_H

#include "scene/model/model.h"

bool rfx_clusters_build(const rfx_mesh *mesh, const rfx_triangle *triangles, uint32_t count,
                        rfx_arena *arena, rfx_clusters *clusters, rfx_error *error);

/* Fills mesh->clusters, and releases mesh->triangles. */
bool rfx_mesh_build_clusters(rfx_mesh *mesh, rfx_arena *arena, rfx_error *error);

/* Sorts points along a Z-order curve. Each item's low 32 bits are a point's index. For free(). */
uint64_t *rfx_points_morton_order(uint32_t count, const rfx_bounds *bounds,
                                  rfx_vec3 (*point_of)(const void *context, uint32_t index),
                                  const void *context, rfx_error *error);

/* Unpacks a triangle into indices of the mesh's vertices. */
static inline rfx_triangle rfx_cluster_triangle(const rfx_clusters *clusters,
                                                const rfx_cluster *cluster, uint32_t triangle)
{
    const uint32_t packed = clusters->corners[triangle],
                   *vertices = clusters->vertices + cluster->first_vertex;
    return (rfx_triangle){
        {vertices[packed & 0xff], vertices[packed >> 8 & 0xff], vertices[packed >> 16 & 0xff]}};
}

#endif
