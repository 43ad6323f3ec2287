#include "scene/model/model.h"

static bool copy_attribute(rfx_vec4 **attribute, uint32_t count, rfx_arena *arena, rfx_error *error)
{
    return !*attribute ||
           (*attribute = rfx_arena_copy(arena, *attribute, count * sizeof **attribute, error));
}

bool rfx_mesh_copy_arrays(rfx_mesh *mesh, rfx_arena *arena, rfx_error *error)
{
    return copy_attribute(&mesh->positions, mesh->vertex_count, arena, error) &&
           copy_attribute(&mesh->normals, mesh->vertex_count, arena, error) &&
           copy_attribute(&mesh->colors, mesh->vertex_count, arena, error) &&
           copy_attribute(&mesh->second_uvs, mesh->vertex_count, arena, error) &&
           (mesh->triangles = rfx_arena_copy(
                arena, mesh->triangles, mesh->triangle_count * sizeof *mesh->triangles, error));
}

void rfx_mesh_fill_midpoints(const rfx_mesh *mesh, rfx_vec4 *values)
{
    rfx_vec4 *out = values + mesh->vertex_count - mesh->midpoint_count;
    for (uint32_t i = 0; i < mesh->midpoint_count; i++)
        out[i] = rfx_vec4_midpoint(values[mesh->midpoints[i].ends[0]],
                                   values[mesh->midpoints[i].ends[1]]);
}
