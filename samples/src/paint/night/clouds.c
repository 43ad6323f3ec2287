/* Banks of cumulus on the horizon, and a few long clouds to drift across the moon. */
#include "../maths.h"
#include "../noise.h"
#include "../pictures.h"
#include "night.h"
#include "stencil.h"

enum { BANK_SEED = 70, PUFF_SEED, WISP_SEED };
enum { BANK_FOOT = 262, TIERS = 5, PUFF_SPACING = 10 };

static double bank_height(int x)
{
    return 14 + 90 * falloff(layer_offset(x, 80), 66) + 66 * falloff(layer_offset(x, 450), 74);
}

/* Small billows sit on a large one, like a cauliflower. */
static void cut_puff(int seed, int x, double y, double radius)
{
    cut_oval(x, y, 1.3 * radius, radius);
    for (int i = 0; i < 5; i++) {
        const double aside = 2 * random_at(seed, x, i) - 1;
        const double size = radius * (0.25 + 0.25 * random_at(seed, i, x));
        cut_oval(x + 1.15 * radius * aside, y - 0.8 * radius * sqrt(1 - aside * aside), 1.25 * size,
                 size);
    }
}

static void paint_tier(canvas *picture, int tier)
{
    const int seed = PUFF_SEED + 100 * tier;
    for (int x = 0; x < LAYER_WIDTH; x += PUFF_SPACING) {
        const double swell = 1 - 0.19 * tier + 0.2 * layer_noise(BANK_SEED + tier, x, 0, 15, 1);
        const double radius = 5 + (3 + 0.16 * bank_height(x)) * random_at(seed, x, -1);
        const double y = BANK_FOOT - 10 - bank_height(x + 9 * tier) * swell + 0.4 * radius;
        cut_puff(seed, x, y, radius);
        cut_box(x - PUFF_SPACING / 2, (int)y + 8, PUFF_SPACING, LAYER_HEIGHT);
        for (int below = (int)y; below < BANK_FOOT; below += 8)
            cut_oval(x, below, 8 + 5 * random_at(seed, x, below), 6);
    }
    paint_stencil(picture,
                  (finish){air, 0.56 + 0.02 * tier, 0.32 - 0.04 * tier, 5.5, 0.86, 262, 90});
}

static void paint_wisp(canvas *picture, int middle, int foot, int reach)
{
    for (int tier = 0; tier < 2; tier++) {
        const int centre = middle + (tier ? -reach / 3 : 0);
        const int base = foot + 5 * tier;
        cut_oval(centre, base, reach, 1.8);
        for (int aside = -reach * 3 / 4; aside < reach * 3 / 4; aside += 7) {
            const double size = (2 + 6 * random_at(WISP_SEED, centre, aside)) *
                                falloff(aside, reach * 0.4) * (reach + 40) / 120;
            cut_oval(centre + aside, base + 1.5 - size, 4 + 1.7 * size, size + 0.5);
        }
        paint_stencil(picture,
                      (finish){air, 0.13 + 0.0017 * foot, 0.2 + 0.0014 * foot, 2.2, 0, 0, 0});
    }
}

void paint_clouds(canvas *picture)
{
    paint_wisp(picture, 575, 120, 84);
    paint_wisp(picture, 300, 166, 62);
    paint_wisp(picture, 430, 24, 56);
    paint_wisp(picture, 24, 104, 44);
    for (int tier = 0; tier < TIERS; tier++)
        paint_tier(picture, tier);
}
