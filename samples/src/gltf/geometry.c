#include "gltf/geometry.h"

#include "gltf/require.h"

static const struct attribute {
    const char *name;
    unsigned needs;
    enum glb_element element;
    size_t offset;
} ATTRIBUTES[] = {
    {"POSITION", 0, GLB_VEC3, offsetof(vertex, position)},
    {"NORMAL", WITH_NORMALS, GLB_VEC3, offsetof(vertex, normal)},
    {"COLOR_0", WITH_COLORS, GLB_VEC4, offsetof(vertex, color)},
    {"TEXCOORD_0", WITH_UVS, GLB_VEC2, offsetof(vertex, uv)},
    {"JOINTS_0", WITH_SKIN, GLB_JOINTS, offsetof(vertex, joints)},
    {"WEIGHTS_0", WITH_SKIN, GLB_VEC4, offsetof(vertex, weights)},
};

geometry geometry_create(size_t max_vertices, size_t max_triangles)
{
    return (geometry){.vertices = allocate_zeroed(max_vertices, sizeof(vertex)),
                      .indices = allocate_zeroed(3 * max_triangles, sizeof(uint32_t)),
                      .max_vertices = max_vertices,
                      .max_indices = 3 * max_triangles};
}

void geometry_add_vertex(geometry *shape, vertex point)
{
    REQUIRE(shape->vertex_count < shape->max_vertices, "too many vertices");
    shape->vertices[shape->vertex_count++] = point;
}

void geometry_add_triangle(geometry *shape, uint32_t a, uint32_t b, uint32_t c)
{
    REQUIRE(shape->index_count < shape->max_indices, "too many triangles");
    shape->indices[shape->index_count++] = a;
    shape->indices[shape->index_count++] = b;
    shape->indices[shape->index_count++] = c;
}

static int add_field(glb *file, const geometry *shape, enum glb_element element, size_t offset)
{
    return glb_add_accessor(file, element, (const char *)shape->vertices + offset, sizeof(vertex),
                            shape->vertex_count);
}

int geometry_finish(geometry *shape, glb *file, unsigned kept, int material)
{
    json_items attributes = {0}, primitive = {0};
    for (size_t i = 0; i < sizeof ATTRIBUTES / sizeof *ATTRIBUTES; i++) {
        const struct attribute *attribute = &ATTRIBUTES[i];
        if (!(attribute->needs & ~kept))
            json_append(&attributes, "'%s':%d", attribute->name,
                        add_field(file, shape, attribute->element, attribute->offset));
    }
    const int morph =
        kept & WITH_MORPH ? add_field(file, shape, GLB_VEC3, offsetof(vertex, morph_offset)) : -1;
    const int indices = glb_add_accessor(file, GLB_INDEX, shape->indices, sizeof *shape->indices,
                                         shape->index_count);
    json_append(&primitive, "'attributes':{%s},'indices':%d,'material':%d", attributes.text,
                indices, material);
    if (kept & WITH_MORPH)
        json_append(&primitive, "'targets':[{'POSITION':%d}]", morph);
    free(shape->vertices);
    free(shape->indices);
    return glb_add(file, GLB_MESHES, "'primitives':[{%s}]", primitive.text);
}
