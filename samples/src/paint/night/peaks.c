/* Towers of limestone standing in mist, in three ranks. */
#include "../maths.h"
#include "../pictures.h"
#include "night.h"

enum { EDGE_SEED = 80, CLEFT_SEED, SCRUB_SEED, MIST_SEED };
enum { MIST_Y = 288 };

static const double mist_level = 0.78;

typedef struct {
    int x, top, girth;
    double level; /* Of the air ramp: far towers are paler. */
} tower;

/* A blunt summit, sheer sides and a skirt of scree, broken by ledges and fringed with scrub. */
static double skyline(tower rock, int x)
{
    const int seed = EDGE_SEED + 7 * rock.x;
    const double aside = (x - rock.x) / (double)rock.girth;
    const double warped = aside * (1 + 0.55 * layer_fractal_noise(seed, x, 0, 44, 1));
    const double height = 0.55 * falloff(warped * warped, 0.9) + 0.45 * falloff(aside, 1.2);
    return MIST_Y + 16 - (MIST_Y + 16 - rock.top) * height + 6 * layer_noise(seed, x, 0, 70, 1) +
           2 * layer_noise(seed, x, 0, 250, 1);
}

static colour rock_at(tower rock, int x, int y, double depth)
{
    const int seed = 7 * rock.x;
    /* Clefts fan out from the summit, which is what makes a tower look round. */
    const double across = (x - rock.x) / (rock.girth * (0.55 + 0.008 * (y - rock.top)));
    const double cleft = layer_fractal_noise(CLEFT_SEED + seed, rock.girth * across, y, 70, 9);
    const double scrub = layer_noise(SCRUB_SEED + seed, x, y + 0.4 * x, 44, 34) +
                         0.45 * layer_noise(SCRUB_SEED, x, y, 200, 130) + 1.2 * falloff(depth, 4);
    const double light = clamp(across, -0.45, 0.6) + 1.2 * cleft;
    double relief = light > 0.75 ? 0.25 : light > 0.3 ? 0.16 : light > -0.25 ? 0.06 : 0;
    if (scrub > 0.55)
        relief = light > 0.3 ? 0.06 : 0;
    if (depth < 1.5 && across > 0)
        relief = 0.16;
    const double level = rock.level + relief * (1.6 - 1.7 * rock.level);
    const double wisps = 20 * layer_fractal_noise(MIST_SEED, x, y, 6, 26);
    const double mist = clamp(1 + (y + wisps - MIST_Y) / 90, 0, 1);
    return shade(air, level + (mist_level - level) * mist * mist);
}

static void paint_tower(canvas *picture, tower rock)
{
    for (int x = rock.x - 4 * rock.girth; x <= rock.x + 4 * rock.girth; x++) {
        const double top = skyline(rock, x);
        for (int y = (int)ceil(top); y < MIST_Y + 16; y++)
            plot(picture, x, y, rock_at(rock, x, y, y - top));
    }
}

void paint_peaks(canvas *picture)
{
    static const tower towers[] = {
        {20, 196, 22, 0.48},  {118, 200, 20, 0.48}, {286, 200, 19, 0.48}, {326, 228, 28, 0.48},
        {366, 204, 17, 0.48}, {470, 208, 28, 0.48}, {506, 192, 17, 0.48}, {86, 198, 20, 0.35},
        {240, 182, 26, 0.35}, {268, 220, 16, 0.35}, {402, 184, 28, 0.35}, {436, 214, 19, 0.35},
        {536, 184, 19, 0.35}, {634, 180, 22, 0.35}, {176, 142, 31, 0.22}, {142, 182, 17, 0.22},
        {206, 200, 17, 0.22}, {588, 156, 33, 0.22}, {556, 206, 17, 0.22}, {40, 208, 26, 0.28}};
    fill(picture, 0, MIST_Y - 8, LAYER_WIDTH, LAYER_HEIGHT - MIST_Y + 8, shade(air, mist_level));
    for (int i = 0; i < COUNT(towers); i++)
        paint_tower(picture, towers[i]);
}
