/* Voronoi cells that tile with a background: crystals, boulders and the crust on lava. */
#ifndef PAINT_CELLS_H
#define PAINT_CELLS_H

typedef struct {
    double x, y;
} vector;

typedef struct {
    int id;        /* The same throughout the cell, for seeding its looks. */
    vector centre; /* In pixels, like the distances. */
    vector facing; /* The outward unit normal of the nearest wall. */
    double depth;  /* The distance to that wall. */
    double crease; /* How much further off the second nearest wall is. */
} cell;

/* The cell around a point, when each square of a `columns` by `rows` grid holds one centre. */
cell cell_at(int seed, double x, double y, int columns, int rows);

#endif
