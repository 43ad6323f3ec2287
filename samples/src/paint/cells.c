#include "cells.h"

#include "canvas.h"
#include "maths.h"
#include "noise.h"

#include <math.h>

enum { NEIGHBOURS = 3 * 3 };

/* Centres are in grid squares until the end, so cells are as wide or as tall as their squares. */
static cell cell_of_square(int seed, int column, int row, int columns, int rows)
{
    const int id = wrap(row, rows) * columns + wrap(column, columns);
    /* Odd rows lean right, which favours hexagons over squares. */
    const double across = column + 0.05 + 0.4 * wrap(row, 2) + 0.5 * random_at(seed, id, 0);
    return (cell){.id = id, .centre = {across, row + 0.15 + 0.7 * random_at(seed, id, 1)}};
}

cell cell_at(int seed, double x, double y, int columns, int rows)
{
    const vector square = {(double)WIDTH / columns, (double)HEIGHT / rows};
    const vector point = {x / square.x, y / square.y};
    cell nearby[NEIGHBOURS];
    double distance[NEIGHBOURS];
    int nearest = 0;
    for (int i = 0; i < NEIGHBOURS; i++) {
        const int column = (int)floor(point.x) + i % 3 - 1;
        const int row = (int)floor(point.y) + i / 3 - 1;
        nearby[i] = cell_of_square(seed, column, row, columns, rows);
        distance[i] = length_of(nearby[i].centre.x - point.x, nearby[i].centre.y - point.y);
        if (distance[i] < distance[nearest])
            nearest = i;
    }

    cell found = nearby[nearest];
    double second_depth = WIDTH;
    found.depth = WIDTH;
    for (int i = 0; i < NEIGHBOURS; i++) {
        if (i == nearest)
            continue;
        const vector normal = {(nearby[i].centre.x - found.centre.x) / square.x,
                               (nearby[i].centre.y - found.centre.y) / square.y};
        const double span = length_of(normal.x, normal.y);
        const double depth =
            (distance[i] * distance[i] - distance[nearest] * distance[nearest]) / (2 * span);
        second_depth = fmin(second_depth, fmax(depth, found.depth));
        if (depth < found.depth) {
            found.depth = depth;
            found.facing = (vector){normal.x / span, normal.y / span};
        }
    }
    found.crease = second_depth - found.depth;
    found.centre = (vector){found.centre.x * square.x, found.centre.y * square.y};
    return found;
}
