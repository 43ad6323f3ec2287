/* Cut crystals afloat on plasma, for xexex. The rivers run down the picture, so the effect turns
 * them into rays from the vanishing point that still read where the crystals are too small to. */
#include "cells.h"
#include "maths.h"
#include "noise.h"
#include "pictures.h"

#include <math.h>
#include <stdlib.h>

enum { RIVER_SEED = 10, RIPPLE_SEED, CRYSTAL_SEED, TONE_SEED, GLINT_SEED };
enum { RIVERS = 2, RIVER_SPACING = WIDTH / RIVERS };
enum { GEM_COLUMNS = 8, GEM_ROWS = 8, BEVEL = 7, THICKNESS = 4 };

static const ramp plasma = {0x0a0420, 0x200838, 0x400a54, 0x6c0c6c, 0xa01078, 0xd41c78,
                            0xf83c6c, 0xff6c58, 0xffa050, 0xffd070, 0xfff4b8, 0xffffff};
static const ramp amethyst = {0x0a0420, 0x180a44, 0x2a106c, 0x401898, 0x5c24c4,
                              0x7c38e8, 0xa058fc, 0xc488ff, 0xe4bcff, 0xffffff};
static const ramp sapphire = {0x0a0420, 0x0c1048, 0x101c78, 0x1430a8, 0x1850d4,
                              0x207cf0, 0x34acff, 0x68dcff, 0xb8f8ff, 0xffffff};
static const ramp emerald = {0x0a0420, 0x061c40, 0x063458, 0x065470, 0x067c88,
                             0x08a89c, 0x20d4b0, 0x68f4c8, 0xc0ffe4, 0xffffff};

/* How far a point lies to the right of the nearest river's middle. */
static double river_offset(double x, double y)
{
    const int river = (int)floor(x / RIVER_SPACING);
    const double meander = 11 * noise(RIVER_SEED, river * RIVER_SPACING, y, RIVERS, 4);
    return x - (river + 0.5) * RIVER_SPACING - meander;
}

static colour plasma_at(int x, int y, double clearance)
{
    const double offset = river_offset(x, y);
    const double swirl = 9 * noise(RIPPLE_SEED, x, y, 24, 14);
    const cell bubble = cell_at(RIPPLE_SEED, x + swirl, y + swirl / 2, 28, 14);
    const double heat = 0.22 + 0.4 * falloff(offset, 38) + 0.32 * falloff(offset + swirl, 8);
    const double web = 0.17 * falloff(bubble.depth, 1.4) - 0.014 * bubble.depth;
    return shade(plasma, heat + web - 0.1 * falloff(clearance, 1.2));
}

static colour crystal_at(int x, int y, const cell *gem)
{
    const double offset = river_offset(gem->centre.x, gem->centre.y);
    const double tone = fabs(offset) + 22 * random_at(TONE_SEED, gem->id, 0);
    const colour *colours = tone < 72 ? amethyst : tone < 122 ? sapphire : emerald;
    const double light = -0.5 * gem->facing.x - 0.86 * gem->facing.y;
    const double toward_river = offset < 0 ? gem->facing.x : -gem->facing.x;
    const double depth = gem->depth;
    const double slant = 0.6 * (x - gem->centre.x) + 0.8 * (y - gem->centre.y);

    if (depth < 1)
        return colours[0];
    if (depth < 2.2 && toward_river > 0.4)
        return shade(plasma, 0.4 + 0.45 * falloff(offset, 60));
    if (depth < BEVEL) {
        const double facet_tone = 0.2 * random_at(TONE_SEED, gem->id, (int)(40 * light));
        const double ridge = gem->crease < 1 ? 0.15 : 0;
        return shade(colours, 0.27 + 0.2 * light + 0.022 * depth + facet_tone + ridge);
    }
    if (depth < BEVEL + 1.1)
        return shade(colours, 0.72 + 0.24 * light);
    /* Light that enters a gem at the top pools at the bottom. */
    const bool shine = fabs(slant + 5) < 2 || fabs(slant) < 0.6;
    return shade(colours, 0.44 + 0.014 * slant - 0.07 * light + (shine ? 0.2 : 0));
}

static cell gem_at(int x, int y)
{
    cell gem = cell_at(CRYSTAL_SEED, x, y, GEM_COLUMNS, GEM_ROWS);
    /* The rivers wear the crystals away. */
    gem.depth -= 2.6 + 19 * falloff(river_offset(x, y), 17);
    return gem;
}

static colour scene_at(int x, int y)
{
    const cell gem = gem_at(x, y);
    if (gem.depth >= 0)
        return crystal_at(x, y, &gem);
    const cell above = gem_at(x, y - THICKNESS);
    if (above.depth >= 0) /* A crystal's flank, lit by the plasma below. */
        return shade(plasma, 0.08 + 0.07 * above.facing.x +
                                 0.3 * falloff(river_offset(x, y), 50) * falloff(above.depth, 2));
    return plasma_at(x, y, -fmax(gem.depth, above.depth));
}

static void paint_glint(canvas *picture, int x, int y, int reach)
{
    fill(picture, x - 1, y - 1, 3, 3, shade(sapphire, 0.85));
    for (int i = -reach; i <= reach; i++) {
        const colour ink = shade(sapphire, 1.1 - 0.4 * abs(i) / reach);
        lighten(picture, x + i, y, ink);
        lighten(picture, x, y + 2 * i / 3, ink);
    }
}

void paint_bg(canvas *picture)
{
    bool has_glint[GEM_COLUMNS * GEM_ROWS] = {false};
    paint_pixels(picture, scene_at);
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) {
            const cell gem = gem_at(x, y);
            const bool on_corner = gem.depth >= BEVEL && gem.crease < 1 && gem.facing.y < 0;
            if (on_corner && !has_glint[gem.id] && random_at(GLINT_SEED, gem.id, 0) < 0.35) {
                paint_glint(picture, x, y, 7 + random_int(GLINT_SEED, gem.id, 1, 8));
                has_glint[gem.id] = true;
            }
        }
    }
}
