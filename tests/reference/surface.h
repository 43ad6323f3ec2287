/* Meshes made by sampling a formula on a grid. */
#ifndef REFERENCE_SURFACE_H
#define REFERENCE_SURFACE_H

#include "reference/glb.h"

typedef struct vertex {
    float position[3], color[4], uv[2], weights[4], morph_offset[3];
    uint8_t joints[4];
} vertex;

/* What a mesh keeps of its vertices, beside their positions. */
enum { WITH_COLORS = 1, WITH_UVS = 2, WITH_SKIN = 4, WITH_MORPH = 8 };

/* Both run from 0 to 1. Seen from the front, `u` goes right and `v` goes up. */
typedef vertex surface(float u, float v);

/* Adds a mesh of two triangles a cell, and returns its index. */
int add_surface(glb *file, surface *shape, int columns, int rows, unsigned kept, int material);

#endif
