/* A wall of fire in a cavern, for darius. The rock fades to one colour at both sides, so the
 * clamped edges leave no streaks. */
#include "cells.h"
#include "maths.h"
#include "noise.h"
#include "pictures.h"

#include <math.h>

enum { SMOKE_SEED = 30, ROCK_SEED, SPIKE_SEED, CRUST_SEED, EMBER_SEED, FLAME_SEED };
enum { SHORE = 232, FLAME_SHEETS = 5, EMBERS = 130 };

static const ramp fire = {0x0c040c, 0x1c0612, 0x300818, 0x480a1a, 0x660e1c,
                          0x88121c, 0xac1a1a, 0xd02c14, 0xec4810, 0xfc6c10,
                          0xff9418, 0xffb828, 0xffd848, 0xfff088, 0xfffcd8};
static const ramp basalt = {0x0c040c, 0x160816, 0x240c20, 0x38122a,
                            0x541830, 0x7c2230, 0xb03828, 0xec6820};

/* A row of points from 0 to 1 tall, each `spacing` wide: stalactites and tongues of flame. */
static double spikes(int seed, double x, int spacing)
{
    const int spike = (int)floor(x / spacing);
    const double taper = 1 - fabs(2 * (x / spacing - spike) - 1);
    return taper * (0.4 + 0.6 * taper) * (0.25 + 0.75 * random_at(seed, spike, spacing));
}

/* Sheets of flame stand one behind another, the nearest lowest and hottest. */
static colour flames_at(int x, int y)
{
    const double dimming = 0.26 * (1 - falloff(x - WIDTH / 2.0, 190));
    for (int sheet = 0; sheet < FLAME_SHEETS; sheet++) {
        const int seed = FLAME_SEED + sheet;
        const double curled = x + 13 * noise(seed, x, y, 10, 10) + 4 * noise(seed, x, y, 30, 22);
        const double tongues =
            (44 + 9 * sheet) * spikes(seed, curled, 31 + 6 * sheet) + 20 * spikes(seed, curled, 13);
        const double depth =
            y - (SHORE - 2 - 30 * sheet) + tongues + 14 * noise(seed, curled, y, 40, 12);
        if (depth > 0)
            return shade(fire, 0.88 - 0.145 * sheet + 0.24 * (1 - falloff(depth, 20)) - dimming);
    }
    return shade(fire, 0.1 + 0.0014 * y + 0.08 * fractal_noise(SMOKE_SEED, x, y, 14, 8));
}

static colour lake_at(int x, int y)
{
    const double nearness = (double)(y - SHORE) / (HEIGHT - SHORE);
    const double scale = 1 / (0.6 + nearness);
    const double across = (x - WIDTH / 2.0) * scale + 5 * noise(CRUST_SEED, x, y, 30, 70);
    const cell slab = cell_at(CRUST_SEED, across, -170 * scale, 16, 12);
    const double crust = slab.depth - 9 * falloff(nearness, 0.2) - 0.7;
    if (crust < 1.5)
        return shade(fire, 0.93 - 0.1 * nearness - 0.28 * falloff(crust - 1.5, 2));
    /* Slabs cool as they drift from the flames. */
    return shade(fire, 0.06 + 0.3 * falloff(crust, 4.5) + 0.55 * falloff(nearness, 0.3) -
                           0.06 * slab.facing.y);
}

/* Pixels from the opening to a point: positive inside the rock. */
static double rock_depth(double x, int y)
{
    const double side = fabs(x - WIDTH / 2.0) / (WIDTH / 2.0);
    const double arch = side * side * side * side;
    const double teeth = 52 * spikes(SPIKE_SEED, x, 37) + 22 * spikes(SPIKE_SEED, x, 15);
    const double roof = 2 + 130 * arch * arch + 26 * side + 1.2 * teeth - y;
    const double ground = y - (HEIGHT + 30 - 190 * arch - 1.9 * side * teeth);
    return fmax(roof, ground);
}

static colour scene_at(int x, int y)
{
    const double jagged =
        x + 1.5 * noise(ROCK_SEED, x, y, 40, 40) + 4 * noise(ROCK_SEED, x, y, 6, 14);
    const double depth = rock_depth(jagged, y);
    if (depth < 0)
        return y < SHORE ? flames_at(x, y) : lake_at(x, y);

    const cell boulder = cell_at(ROCK_SEED, jagged, y, 26, 10);
    const vector to_fire = {WIDTH / 2.0 - x, SHORE - 40.0 - y};
    const double light = (boulder.facing.x * to_fire.x + boulder.facing.y * to_fire.y) /
                         length_of(to_fire.x, to_fire.y);
    const double face = boulder.depth < 0.7 ? -0.2 : boulder.depth < 4 ? 0.24 * light : 0;
    /* Depth is measured vertically, so the upright walls need a deeper rim to look as lit. */
    const double rim = falloff(depth, 6 + 30 * falloff(y - HEIGHT / 2.0, 30));
    const double side_fade = fmin(1, fmin(x, WIDTH - 1 - x) / 16.0);
    return shade(basalt, side_fade * (0.15 + 0.26 * falloff(depth, 50) + 0.4 * rim + face));
}

void paint_lava(canvas *picture)
{
    paint_pixels(picture, scene_at);
    for (int ember = 0; ember < EMBERS; ember++) {
        const int x = 50 + random_int(EMBER_SEED, ember, 0, WIDTH - 100);
        const int y = 30 + random_int(EMBER_SEED, ember, 1, 150);
        const int length = 1 + random_int(EMBER_SEED, ember, 2, 4);
        for (int i = 0; i < length; i++)
            lighten(picture, x, y + i, shade(fire, 0.6 + 0.07 * length - 0.12 * i));
    }
}
