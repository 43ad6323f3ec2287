/* A temple terrace for a Street Fighter II floor. The planks converge on the vanishing point, and
 * nothing stands on them, because their rows are sheared about it. */
#include "maths.h"
#include "noise.h"
#include "pictures.h"

#include <stdlib.h>

enum { CLOUD_SEED = 220, CRAG_SEED, PLANK_SEED, GRAIN_SEED, BLOSSOM_SEED };
enum { MIDDLE = WIDTH / 2, FLOOR = 178, BAY = 44, PLANK = 30 };

static const double vanishing_row = 0.45 * HEIGHT;

static const ramp sky = {0x284090, 0x3c54a8, 0x5868b8, 0x7c7cc4, 0xa48cc4,
                         0xcca0bc, 0xecb4ac, 0xfcd0a4, 0xffe8b8, 0xfff8e0};
static const ramp wood = {0x20100c, 0x3c2014, 0x58301c, 0x744424,
                          0x90582c, 0xa86c34, 0xc08444, 0xd8a05c};
static const ramp tiles = {0x101828, 0x182c3c, 0x244450, 0x346064, 0x50847c, 0x80b0a0};
static const ramp lacquer = {0x40101c, 0x741820, 0xa82424, 0xd83c28, 0xf87040};
static const ramp gold = {0xb87820, 0xe8b030, 0xffe070};
static const ramp blossom = {0x682858, 0xa04078, 0xd06498, 0xf090b4, 0xffbcd0, 0xffe4ec};

static colour floor_at(int x, int y)
{
    const double depth = (HEIGHT - vanishing_row) / (y + 0.5 - vanishing_row);
    const double next_depth = (HEIGHT - vanishing_row) / (y + 1.5 - vanishing_row);
    const double across = (x + 0.5 - MIDDLE) * depth / PLANK;
    const int plank = (int)floor(across);
    const double stagger = random_at(PLANK_SEED, plank, 0);
    const int board = (int)(1.3 * depth + stagger);
    const double from_seam = (across - plank) * PLANK / depth;
    const double light = 0.66 - 0.45 * falloff(y - FLOOR, 7) + 0.1 * falloff(x - MIDDLE, 130);
    if (from_seam < 1.2 || board != (int)(1.3 * next_depth + stagger))
        return shade(wood, light - 0.45);
    const double grain = noise(GRAIN_SEED + plank, 32 * across, 40 * depth, 128, 14);
    return shade(wood, light + 0.2 * (random_at(PLANK_SEED, plank, board + 1) - 0.5) +
                           0.08 * grain + (from_seam < 2.4 ? 0.13 : 0));
}

static colour scenery_at(int x, int y)
{
    if (y >= FLOOR)
        return floor_at(x, y);
    const double crags = fractal_noise(CRAG_SEED, x, y, 36, 8);
    if (y > 138 + 12 * fractal_noise(CRAG_SEED, x, 0, 14, 1))
        return shade(tiles,
                     0.62 - 0.008 * (y - 138) + 0.2 * fractal_noise(CRAG_SEED, x, y, 60, 50));
    if (y > 44 + 100 * (1 - falloff(fmax(abs(x - 96), 9) + 14, 56)) + 2 * crags) {
        const double sunlit = x + 24 * crags > 96 ? 1 : 0;
        return shade(sky, y + 26 * crags < 86 ? 0.45 + 0.5 * sunlit : 0.15 + 0.1 * sunlit);
    }
    const double cloud = fractal_noise(CLOUD_SEED, x, y, 6, 20);
    return shade_striped(sky, 0.08 + 0.0058 * y + (cloud > 0.3 ? 0.3 : cloud > 0.18 ? 0.16 : 0), y);
}

/* Eaves curl up at their ends, and rafters show beneath them. */
static void paint_roof(canvas *picture, int top, int height, int ridge, int eaves)
{
    for (int aside = -eaves; aside <= eaves; aside++) {
        const double reach = (double)abs(aside) / eaves;
        const double hip = fmax(0, (double)(abs(aside) - ridge) / (eaves - ridge));
        const int bottom = top + height - (int)(11 * reach * reach * reach * reach);
        const int start = top + (int)((bottom - top - 3) * hip * (2 - hip));
        for (int y = start; y < bottom; y++) {
            const int rib = wrap((int)floor(aside * 90.0 / (y - top + 70)), 6);
            const double level = 0.2 + 0.1 * rib + 0.006 * (y - top) - (y % 5 ? 0 : 0.17);
            plot(picture, MIDDLE + aside, y, y < start + 2 ? tiles[5] : shade(tiles, level));
        }
        plot(picture, MIDDLE + aside, bottom, gold[1]);
        if (abs(aside) < eaves - 5)
            fill(picture, MIDDLE + aside, bottom + 1, 1, 4, lacquer[wrap(aside, 6) < 3 ? 2 : 0]);
    }
    for (int side = -1; side <= 1; side += 2)
        for (int i = 0; i < 8; i++)
            fill(picture, MIDDLE + side * (ridge - i * i / 14) - 2, top - i, 5 - i / 2, 1,
                 gold[1 + i % 2]);
}

static void paint_pillar(canvas *picture, int x, int top, int bottom)
{
    static const int roundness[] = {0, 1, 2, 3, 4, 3, 1};
    for (int i = 0; i < COUNT(roundness); i++) {
        fill(picture, x - 3 + i, top, 1, bottom - top, lacquer[roundness[i]]);
        fill(picture, x - 3 + i, bottom - 4, 1, 4, gold[roundness[i] / 2]);
    }
}

/* Paper screens, lit from within, between pillars. */
static void paint_storey(canvas *picture, int top, int bottom, int bays)
{
    const int left = MIDDLE - bays * BAY / 2;
    for (int y = top; y < bottom; y++) {
        for (int x = 0; x < bays * BAY; x++) {
            const bool lattice = x % BAY % 6 == 4 || (y - top) % 8 == 0;
            const colour paper = shade_striped(sky, 0.55 + 0.5 * (y - top) / (bottom - top), y);
            const colour panel = wood[x % 11 ? 2 : 1];
            plot(picture, left + x, y, y > bottom - 10 ? panel : lattice ? wood[3] : paper);
        }
    }
    fill(picture, left, top, bays * BAY, 15, lacquer[0]);
    fill(picture, left, top + 15, bays * BAY, 3, lacquer[2]);
    for (int i = 0; i <= bays; i++)
        paint_pillar(picture, left + i * BAY, top, bottom);
}

static void paint_disc(canvas *picture, int x, int y, int radius, const ramp colours, int ribs)
{
    for (int down = -radius; down <= radius; down++) {
        for (int across = -radius; across <= radius; across++) {
            const double level = 1.05 - 0.55 * length_of(across - 2, down + 2) / radius;
            if (length_of(across, down) < radius + 0.3)
                plot(picture, x + across, y + down,
                     shade(colours, level - (down % ribs ? 0 : 0.2)));
        }
    }
}

static void paint_cherry(canvas *picture, int x, int lean)
{
    for (int rise = 0; rise < 76; rise++) {
        const int middle = x + lean * rise * rise / 400, girth = 10 - rise / 12;
        fill(picture, middle, FLOOR - 1 - rise, girth, 1, wood[1]);
        fill(picture, middle + girth - 2, FLOOR - 1 - rise, 2, 1, wood[3]);
    }
    for (int petal = 0; petal < 5000; petal++) {
        const int clump = petal / 200;
        const int across = random_int(BLOSSOM_SEED, petal, x, 29) - 14;
        const int down = random_int(BLOSSOM_SEED + 1, petal, x, 17) - 8;
        const int spread = 14 + clump;
        const int clump_x =
            x + 10 * lean + random_int(BLOSSOM_SEED + 2, clump, x, 2 * spread) - spread;
        if (length_of(across, 1.7 * down) < 14)
            fill(picture, (int)clamp(clump_x + across, 0, WIDTH - 2), 82 + 3 * clump / 2 + down, 2,
                 2, shade(blossom, 0.45 - 0.05 * down + 0.25 * random_at(BLOSSOM_SEED, x, petal)));
    }
}

static void paint_railing(canvas *picture)
{
    for (int y = FLOOR - 18; y < FLOOR; y += 8) {
        fill(picture, 0, y, WIDTH, 3, lacquer[1]);
        fill(picture, 0, y, WIDTH, 1, lacquer[4]);
    }
    for (int x = 16; x < WIDTH; x += 32) {
        paint_pillar(picture, x, FLOOR - 22, FLOOR);
        paint_disc(picture, x, FLOOR - 25, 3, gold, 9);
    }
}

void paint_stage(canvas *picture)
{
    paint_pixels(picture, scenery_at);
    paint_cherry(picture, 24, 1);
    paint_cherry(picture, WIDTH - 50, -1);
    paint_railing(picture);
    paint_storey(picture, 40, 88, 3);
    paint_roof(picture, 16, 32, 48, 104);
    paint_storey(picture, 100, FLOOR - 8, 5);
    paint_roof(picture, 78, 30, 84, 148);
    for (int step = 0; step < 2; step++) {
        const int reach = 118 + 6 * step, top = FLOOR - 8 + 4 * step;
        fill(picture, MIDDLE - reach, top, 2 * reach, 4, wood[3]);
        fill(picture, MIDDLE - reach, top, 2 * reach, 1, wood[7]);
    }
    fill(picture, MIDDLE - 18, 118, 37, 52, wood[0]);
    fill(picture, MIDDLE, 118, 1, 12, gold[0]);
    paint_disc(picture, MIDDLE, 143, 14, gold, 99);
    for (int bay = -2; bay <= 2; bay++) {
        if (bay == 0)
            continue;
        fill(picture, MIDDLE + bay * BAY - 3, 118, 7, 21, wood[0]);
        paint_disc(picture, MIDDLE + bay * BAY, 128, 8, lacquer, 3);
    }
}
