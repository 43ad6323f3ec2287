/* Meshes made by sampling a formula on a grid. */
#ifndef REFERENCE_SURFACE_H
#define REFERENCE_SURFACE_H

#include "gltf/geometry.h"

/* Both run from 0 to 1. Seen from the front, `u` goes right and `v` goes up. */
typedef vertex surface(float u, float v);

/* Adds a mesh of two triangles a cell, and returns its index. */
int add_surface(glb *file, surface *shape, int columns, int rows, unsigned kept, int material);

#endif
