/* Wooded hills with a pagoda and a village, and a bridge over the mist between them. */
#include "../maths.h"
#include "../noise.h"
#include "../pictures.h"
#include "buildings.h"
#include "night.h"
#include "stencil.h"

enum { RIDGE_SEED = 90, CROWN_SEED };
enum { PAGODA_X = 452, VILLAGE_X = 130, BRIDGE_X = 296, ROWS_OF_TREES = 9 };

static double far_ridge(int x)
{
    return 272 + 15 * layer_fractal_noise(RIDGE_SEED, x, 0, 6, 1) +
           32 * falloff(layer_offset(x, BRIDGE_X), 70);
}

static double near_ridge(int x)
{
    const double valley = falloff(layer_offset(x, BRIDGE_X), 66);
    return 302 - 66 * falloff(layer_offset(x, PAGODA_X), 76) -
           48 * falloff(layer_offset(x, VILLAGE_X), 84) + 62 * valley * valley +
           4 * layer_noise(RIDGE_SEED, x, 0, 14, 1);
}

static void cut_cedar(int x, int foot, int height)
{
    for (int drop = 0; drop < height + 4; drop++) {
        const int reach = (drop + 2 * (drop % 3)) / 5;
        cut_box(x - reach, foot - height + drop, 2 * reach + 1, 1);
    }
}

/* A row of treetops `drop` below a ridge, and everything under them. */
static void cut_woods(double (*ridge)(int x), int drop, double size)
{
    for (int x = 0; x < LAYER_WIDTH; x++) {
        const double y = ridge(x) + drop + 0.8 * size * layer_noise(CROWN_SEED + drop, x, 0, 30, 1);
        cut_box(x, (int)y + 2, 1, LAYER_HEIGHT);
        if (random_at(CROWN_SEED, x, drop) > 1.3 / size)
            continue;
        const double radius = size * (0.5 + 0.6 * random_at(CROWN_SEED, drop, x));
        if (layer_noise(RIDGE_SEED, x, drop, 12, 12) > 0.25) {
            cut_cedar(x, (int)y, (int)(2.6 * radius));
            continue;
        }
        cut_oval(x, y + 1, 1.2 * radius, radius);
        for (int tuft = -1; tuft <= 1; tuft++)
            cut_oval(x + 0.8 * radius * tuft, y + 1 - radius * (tuft ? 0.5 : 0.85), 2.2, 1.7);
    }
}

void paint_hills(canvas *picture)
{
    static const struct {
        int x, row;
    } houses[] = {{VILLAGE_X + 8, 1}, {VILLAGE_X - 24, 2}, {VILLAGE_X + 34, 2},
                  {VILLAGE_X + 2, 3}, {PAGODA_X - 34, 2},  {PAGODA_X + 40, 3}};
    for (int row = 0; row < 2; row++) {
        cut_woods(far_ridge, 11 * row, 2.8);
        paint_stencil(picture, (finish){woodland, 0.58 - 0.05 * row, 0.1, 2, 0.84, 326, 52});
    }
    paint_bridge(picture, BRIDGE_X, 326);
    for (int row = 0; row < ROWS_OF_TREES; row++) {
        const int drop = row * (9 + row / 2);
        cut_woods(near_ridge, drop, 4.4 + 0.35 * row);
        paint_stencil(picture, (finish){woodland, 0.325, 0.27 - 0.02 * row, 2.4, 0.66, 348, 72});
        if (row == 0)
            paint_pagoda(picture, PAGODA_X, (int)near_ridge(PAGODA_X) + 4, 5);
        for (int i = 0; i < COUNT(houses); i++)
            if (houses[i].row == row)
                paint_pagoda(picture, houses[i].x, (int)near_ridge(houses[i].x) + drop, 1);
    }
}
