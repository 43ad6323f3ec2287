/* The foreground: wind-bent pines and plumed grass on a dark bank, with lanterns and fireflies. */
#include "../maths.h"
#include "../noise.h"
#include "../pictures.h"
#include "buildings.h"
#include "night.h"
#include "stencil.h"

enum { GROUND_SEED = 100, GRASS_SEED, BARK_SEED, NEEDLE_SEED, BOUGH_SEED, FIREFLY_SEED };
enum { FIREFLIES = 26, CURVE_STEPS = 200 };

typedef struct {
    double x, y;
} point;

typedef struct {
    int x, height, lean, boughs;
} pine;

static int ground_at(int x)
{
    return (int)(341 - 14 * falloff(layer_offset(x, 30), 70) +
                 6 * layer_fractal_noise(GROUND_SEED, x, 0, 7, 1));
}

static point between(point from, point to, double share)
{
    return (point){from.x + (to.x - from.x) * share, from.y + (to.y - from.y) * share};
}

/* A curve that is pulled towards `bend` and tapers. */
static void cut_limb(point from, point bend, point to, double first_radius, double last_radius)
{
    for (int step = 0; step <= CURVE_STEPS; step++) {
        const double share = (double)step / CURVE_STEPS;
        const point at = between(between(from, bend, share), between(bend, to, share), share);
        const double radius = first_radius + (last_radius - first_radius) * share;
        cut_oval(at.x, at.y, radius, radius);
    }
}

/* A flat-bottomed cushion of needles, in overlapping rows. */
static void paint_needles(canvas *picture, point middle, double reach)
{
    for (int row = 0; row < 3; row++) {
        const int seed = NEEDLE_SEED + 100 * row + (int)middle.y;
        const double row_reach = reach * (0.5 + 0.25 * row);
        for (int tuft = 0; tuft < 1.1 * row_reach; tuft++) {
            const double aside = 2 * random_at(seed, tuft, 0) - 1;
            const double rise =
                (2 - row) * 0.14 * reach + 6 * random_at(seed, tuft, 1) * (1 - aside * aside);
            const point root = {middle.x + row_reach * aside, middle.y - rise};
            cut_oval(root.x, root.y, 4.5, 2.2);
            for (int needle = -2; needle <= 2; needle++) {
                const point tip = {root.x + 2.6 * needle + aside,
                                   root.y - 4.2 + 0.6 * needle * needle};
                cut_limb(root, root, tip, 0.6, 0.55);
            }
        }
        paint_stencil(picture, (finish){woodland, 0.07, 0.4 - 0.1 * row, 2.2, 0, 0, 0});
    }
}

static point trunk_at(pine tree, double share)
{
    const double sway = (share - 0.05) * (share - 0.5) * (share - 0.9);
    const double knots = 0.03 * tree.height * layer_noise(BARK_SEED, tree.x, 100 * share, 64, 28);
    return (point){tree.x + tree.lean * (share + 14 * sway) + knots,
                   ground_at(tree.x) + 4 - tree.height * share};
}

static void paint_pine(canvas *picture, pine tree)
{
    enum { MOST_BOUGHS = 8 };
    point tips[MOST_BOUGHS];
    double reaches[MOST_BOUGHS];
    for (int step = 0; step <= CURVE_STEPS; step++) {
        const double share = (double)step / CURVE_STEPS;
        const point at = trunk_at(tree, share);
        const double radius = tree.height * (0.042 - 0.032 * share + 0.03 * falloff(share, 0.07));
        cut_oval(at.x, at.y, radius, 0.8 * radius);
    }
    for (int bough = 0; bough < tree.boughs; bough++) {
        const double share = 0.46 + 0.48 * bough / tree.boughs;
        const double side = (bough % 2 == 0) == (tree.lean > 0) ? 1 : -1;
        const double length = tree.height * (0.54 - 0.42 * share) *
                              (0.8 + 0.4 * random_at(BOUGH_SEED, tree.x, bough));
        const point fork = trunk_at(tree, share);
        const point elbow = {fork.x + 0.55 * side * length, fork.y + 2};
        const point tip = {fork.x + side * length, fork.y - 0.17 * length};
        const double radius = 0.6 + 0.04 * length;
        cut_limb(fork, (point){(fork.x + elbow.x) / 2, fork.y - 7}, elbow, radius, 0.7 * radius);
        cut_limb(elbow, (point){tip.x, elbow.y + 2}, tip, 0.7 * radius, 0.8);
        cut_limb(elbow, elbow, (point){elbow.x + 5 * side, tip.y}, 1, 0.7);
        tips[bough] = tip;
        reaches[bough] = 5 + 0.46 * length;
    }
    paint_stencil(picture, (finish){woodland, 0.04, 0.24, 1.6, 0, 0, 0});
    paint_needles(picture, trunk_at(tree, 1), 0.17 * tree.height);
    for (int bough = 0; bough < tree.boughs; bough++)
        paint_needles(picture, tips[bough], reaches[bough]);
}

static void paint_plumes(canvas *picture, int x)
{
    for (int stalk = 0; stalk < 9; stalk++) {
        const double aside = 4.0 * (stalk - 4) + 3;
        const double height = 18 + 22 * random_at(GRASS_SEED, x, stalk);
        const point root = {x + aside / 3, ground_at(x) + 4};
        const point neck = {x + aside, root.y - height};
        cut_limb(root, (point){root.x, neck.y + 8}, neck, 0.7, 0.55);
        cut_limb(root, (point){root.x + aside / 2, root.y - 22},
                 (point){x + 1.5 * aside, root.y - 13}, 0.9, 0.5);
        paint_stencil(picture, (finish){.colours = woodland, .level = 0.07, .reach = 1});
        cut_limb(neck, (point){neck.x + 1, neck.y - 6}, (point){neck.x + 7, neck.y - 5}, 1.4, 0.6);
        paint_stencil(picture, (finish){woodland, 0.2, 0.7, 1, 0, 0, 0});
    }
}

static void paint_turf(canvas *picture, int row)
{
    for (int x = 0; x < LAYER_WIDTH; x++) {
        const point root = {x, ground_at(x + 23 * row) + 8 * row};
        const double lushness = 0.6 + 0.5 * layer_noise(GRASS_SEED + row, x, 0, 36, 1);
        const double height = 11 * lushness * random_at(GRASS_SEED, x, row);
        const double droop = height * (random_at(GRASS_SEED, row, x) - 0.3);
        cut_box(x, (int)root.y, 1, LAYER_HEIGHT);
        if (x % 2)
            cut_limb(root, (point){x, root.y - height}, (point){x + droop, root.y - height}, 0.8,
                     0.5);
    }
    paint_stencil(picture, (finish){woodland, 0.03, 0.2 - 0.04 * row, 2.5, 0, 0, 0});
}

static void paint_firefly(canvas *picture, int firefly)
{
    const int x = random_int(FIREFLY_SEED, firefly, 0, LAYER_WIDTH);
    const int y = ground_at(x) + 8 - random_int(FIREFLY_SEED, firefly, 1, 46);
    if (firefly % 3 == 0) {
        fill(picture, x - 1, y, 3, 1, lamplight[5]);
        fill(picture, x, y - 1, 1, 3, lamplight[5]);
    }
    plot(picture, x, y, lamplight[firefly % 3 ? 6 : 7]);
}

void paint_trees(canvas *picture)
{
    static const pine pines[] = {{28, 178, 30, 6}, {585, 104, -20, 4}, {392, 72, 13, 2}};
    static const int plumes[] = {88, 204, 338, 436, 530};
    for (int i = 0; i < COUNT(pines); i++)
        paint_pine(picture, pines[i]);
    for (int i = 0; i < COUNT(plumes); i++)
        paint_plumes(picture, plumes[i]);
    paint_stone_lantern(picture, 140, ground_at(140));
    paint_stone_lantern(picture, 480, ground_at(480));
    for (int row = 0; row < 3; row++)
        paint_turf(picture, row);
    for (int firefly = 0; firefly < FIREFLIES; firefly++)
        paint_firefly(picture, firefly);
}
