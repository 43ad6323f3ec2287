#include "reference/surface.h"

int add_surface(glb *file, surface *shape, int columns, int rows, unsigned kept, int material)
{
    geometry grid = geometry_create((size_t)(columns + 1) * (rows + 1), (size_t)2 * columns * rows);
    for (int row = 0; row <= rows; row++)
        for (int column = 0; column <= columns; column++)
            geometry_add_vertex(&grid,
                                shape((float)column / (float)columns, (float)row / (float)rows));
    for (int row = 0; row < rows; row++)
        for (int column = 0; column < columns; column++) {
            const uint32_t corner = row * (columns + 1) + column, above = corner + columns + 1;
            geometry_add_triangle(&grid, corner, corner + 1, above + 1);
            geometry_add_triangle(&grid, corner, above + 1, above);
        }
    return geometry_finish(&grid, file, kept, material);
}
