#include "reference/surface.h"

#include "reference/require.h"

#include <stdio.h>

static const struct attribute {
    const char *name;
    unsigned needs;
    enum glb_element element;
    size_t offset;
} ATTRIBUTES[] = {
    {"POSITION", 0, GLB_VEC3, offsetof(vertex, position)},
    {"COLOR_0", WITH_COLORS, GLB_VEC4, offsetof(vertex, color)},
    {"TEXCOORD_0", WITH_UVS, GLB_VEC2, offsetof(vertex, uv)},
    {"JOINTS_0", WITH_SKIN, GLB_JOINTS, offsetof(vertex, joints)},
    {"WEIGHTS_0", WITH_SKIN, GLB_VEC4, offsetof(vertex, weights)},
};

static int add_indices(glb *file, uint32_t columns, uint32_t rows)
{
    const uint32_t above = columns + 1, corners[6] = {0, 1, above + 1, 0, above + 1, above};
    const size_t count = (size_t)6 * columns * rows;
    uint32_t *indices = allocate_zeroed(count, sizeof *indices);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t cell = i / 6;
        indices[i] = cell / columns * above + cell % columns + corners[i % 6];
    }
    const int accessor = glb_add_accessor(file, GLB_INDEX, indices, sizeof *indices, count);
    free(indices);
    return accessor;
}

int add_surface(glb *file, surface *shape, int columns, int rows, unsigned kept, int material)
{
    const size_t count = (size_t)(columns + 1) * (rows + 1);
    vertex *vertices = allocate_zeroed(count, sizeof *vertices), *next = vertices;
    for (int row = 0; row <= rows; row++)
        for (int column = 0; column <= columns; column++)
            *next++ = shape((float)column / (float)columns, (float)row / (float)rows);

    char attributes[160], targets[64] = "";
    for (size_t i = 0, used = 0; i < sizeof ATTRIBUTES / sizeof *ATTRIBUTES; i++) {
        const struct attribute *attribute = &ATTRIBUTES[i];
        if (attribute->needs & ~kept)
            continue;
        const int accessor = glb_add_accessor(
            file, attribute->element, (char *)vertices + attribute->offset, sizeof(vertex), count);
        used += snprintf(attributes + used, sizeof attributes - used, "%s'%s':%d", used ? "," : "",
                         attribute->name, accessor);
    }
    if (kept & WITH_MORPH)
        snprintf(targets, sizeof targets, ",'targets':[{'POSITION':%d}]",
                 glb_add_accessor(file, GLB_VEC3, vertices->morph_offset, sizeof(vertex), count));
    free(vertices);
    return glb_add(file, GLB_MESHES,
                   "'primitives':[{'attributes':{%s},'indices':%d,'material':%d%s}]", attributes,
                   add_indices(file, columns, rows), material, targets);
}
