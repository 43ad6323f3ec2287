/* Indexed triangles, gathered in memory and then written as a glTF mesh. */
#ifndef GLTF_GEOMETRY_H
#define GLTF_GEOMETRY_H

#include "gltf/glb.h"

typedef struct vertex {
    float position[3], normal[3], color[4], uv[2], weights[4], morph_offset[3];
    uint8_t joints[4];
} vertex;

typedef struct geometry {
    vertex *vertices;
    uint32_t *indices;
    uint32_t vertex_count, index_count;
    size_t max_vertices, max_indices;
} geometry;

/* What a mesh keeps of its vertices, beside their positions. */
enum { WITH_COLORS = 1, WITH_UVS = 2, WITH_SKIN = 4, WITH_MORPH = 8, WITH_NORMALS = 16 };

geometry geometry_create(size_t max_vertices, size_t max_triangles);
void geometry_add_vertex(geometry *shape, vertex point);

/* Seen from the front, the corners go anticlockwise. */
void geometry_add_triangle(geometry *shape, uint32_t a, uint32_t b, uint32_t c);

/* Adds the shape to `file` as a mesh, frees it, and returns the mesh's index. */
int geometry_finish(geometry *shape, glb *file, unsigned kept, int material);

#endif
