/* A lakeside city at sunset, for scroll. Painted from back to front; every layer tiles across. */
#include "maths.h"
#include "noise.h"
#include "pictures.h"

#include <math.h>
#include <stdlib.h>

enum {
    CLOUD_SEED = 40,
    STAR_SEED,
    CRAG_SEED,
    TOWER_SEED,
    WINDOW_SEED,
    RIPPLE_SEED,
    BANK_SEED,
    PINE_SEED
};
enum { WATERLINE = 212, SNOWLINE = 126, CITY_X = 190, HILL_X = 10, TOWERS = 60 };
enum { SUN_X = 300, SUN_Y = 138, SUN_RADIUS = 36 };

static const ramp sky = {0x120e34, 0x1a1444, 0x261a54, 0x362064, 0x4a2670, 0x642c7a,
                         0x803280, 0xa03a82, 0xc04480, 0xdc547a, 0xf06c70, 0xfc8868,
                         0xffa868, 0xffc878, 0xffe498, 0xfff8d0};
static const ramp land = {0x08081c, 0x100e2c, 0x1a163e, 0x261e50, 0x342660, 0x463070,
                          0x5c3a7e, 0x784488, 0x985090, 0xbc6094, 0xe47c98, 0xffa8a4};
static const ramp lamps = {0x50c8e0, 0xf06c70, 0xffa868, 0xffc878, 0xffe498};

static double cloud_density(int x, int y)
{
    const double billow = 0.14 * noise(CLOUD_SEED, x, y, 40, 90);
    return fractal_noise(CLOUD_SEED, x, y, 5, 18) + billow - 0.85 + 0.9 * falloff(y - 62, 42);
}

static colour sky_at(int x, int y)
{
    const double from_sun = length_of(offset_across(x, SUN_X), y - SUN_Y);
    const double level = 0.004 * y + 0.26 * falloff(from_sun, 80);
    if (cloud_density(x, y) > 0) {
        /* The low sun lights the undersides. */
        const double thinning = cloud_density(x, y - 1) - cloud_density(x, y + 4);
        return shade(sky, fmin(0.84, level + 0.04 + fmax(-0.1, 0.42 * thinning)));
    }
    if (from_sun < SUN_RADIUS)
        return shade_striped(sky, 0.955 - 0.0022 * (y - SUN_Y), y);
    if (random_at(STAR_SEED, x, y) < 0.02 * (0.28 - level))
        return shade(land, 0.5 + 0.6 * random_at(STAR_SEED, y, x));
    return shade_striped(sky, fmin(level, 0.79), y);
}

typedef struct {
    int x, top;
    double level; /* Of the land ramp: far peaks are paler. */
} peak;

static colour slope_at(peak summit, int x, int y)
{
    const double sunward = offset_across(SUN_X, summit.x) < 0 ? -1 : 1;
    /* Gullies follow the bearing from the summit, so they fan out. */
    const double bearing =
        (x - summit.x + 4 * fractal_noise(CRAG_SEED, x, y, 20, 24)) / (y - summit.top + 12);
    const double gully = fractal_noise(CRAG_SEED + summit.x, 50 * bearing, y, 56, 7);
    const double sunlight = 0.4 * clamp(4 * sunward * bearing, -1, 1) + 1.6 * gully;
    const double relief = sunlight > 0.55 ? 0.25 : sunlight > 0 ? 0.165 : 0;
    const bool snowy = y - 34 * gully < SNOWLINE;
    const double level = summit.level + (snowy ? 0.24 + 1.7 * relief : relief);
    const double mist = falloff(WATERLINE - y + 9 * fractal_noise(CLOUD_SEED, x, y, 8, 30), 26);
    return shade(land, level + (0.82 - level) * mist);
}

static void paint_peak(canvas *picture, peak summit)
{
    for (int x = summit.x - WIDTH / 2; x < summit.x + WIDTH / 2; x++) {
        const double crags = 7 * fractal_noise(CRAG_SEED, x, summit.top, 24, 9);
        for (int y = (int)(summit.top + 0.66 * abs(x - summit.x) + crags); y < WATERLINE; y++)
            plot(picture, x, y, slope_at(summit, x, y));
    }
}

static void paint_tower(canvas *picture, int tower, double level)
{
    const int aside = random_int(TOWER_SEED, tower, 0, 200) - 100;
    const int left = CITY_X + aside;
    const int width = 7 + 2 * random_int(TOWER_SEED, tower, 1, 5);
    const int height = 5 + (int)((14 + 56 * random_at(TOWER_SEED, tower, 2)) * falloff(aside, 55) *
                                 (0.4 + 2 * level));
    const int top = WATERLINE - height;
    const colour wall = shade(land, level);
    fill(picture, left, top, width, height, wall);
    fill(picture, left + 2, top - 3, width - 4, 3, wall);
    fill(picture, left < SUN_X ? left + width - 1 : left, top, 1, height,
         shade(land, level + 0.35));
    if (height > 40) {
        fill(picture, left + width / 2, top - 11, 1, 8, wall);
        plot(picture, left + width / 2, top - 12, shade(sky, 1));
    }
    for (int y = top + 2; y < WATERLINE - 1; y += 3)
        for (int x = left + 2; x < left + width - 2; x += 2)
            if (random_at(WINDOW_SEED, x, y) < 0.9 * random_at(WINDOW_SEED, tower, y))
                plot(picture, x, y, shade(lamps, random_at(WINDOW_SEED, tower, 0)));
}

static void paint_lake(canvas *picture)
{
    for (int y = WATERLINE; y < HEIGHT; y++) {
        const int nearness = y - WATERLINE;
        for (int x = 0; x < WIDTH; x++) {
            const double ripple = noise(RIPPLE_SEED, x, y, 20, HEIGHT);
            const int mirrored_x = wrap(x + (int)(ripple * (1.5 + 0.12 * nearness)), WIDTH);
            colour ink = picture->pixels[WATERLINE - 1 - nearness * 7 / 4][mirrored_x];
            const double swell = noise(RIPPLE_SEED, x, y, 12, HEIGHT / 2);
            if (nearness == 0 || swell > 0.7 - 0.008 * nearness)
                ink = shade(sky, 0.45 - 0.005 * nearness);
            if (ripple > 1.3 - 1.4 * falloff(offset_across(x, SUN_X), 14 + 0.2 * nearness))
                ink = shade(sky, 0.7 + 0.3 * ripple);
            plot(picture, x, y, ink);
        }
    }
}

static int bank_top(int x)
{
    return (int)(HEIGHT + 4 - 42 * falloff(offset_across(x, HILL_X), 90) +
                 5 * fractal_noise(BANK_SEED, x, 0, 16, 1));
}

static void paint_pine(canvas *picture, int x, int foot, int height, colour ink)
{
    const int tier_height = 3 + height / 22;
    fill(picture, x, foot - height / 2, 1 + height / 40, height / 2 + 2, ink);
    for (int drop = 0; drop < height * 9 / 10; drop++) {
        const double spread =
            (0.8 + 0.2 * drop) * (0.45 + 0.7 * (drop % tier_height) / tier_height);
        const int left = (int)(spread * (0.8 + 0.5 * random_at(PINE_SEED, x, drop)));
        const int right = (int)(spread * (0.8 + 0.5 * random_at(PINE_SEED, drop, x)));
        fill(picture, x - left, foot - height + drop, left + right + 1, 1, ink);
    }
}

static void paint_far_shore(canvas *picture)
{
    fill(picture, 0, WATERLINE - 5, WIDTH, 5, land[2]);
    for (int x = 0; x < WIDTH; x += 4) {
        const int height =
            13 + (int)(5 * noise(PINE_SEED, x, 0, 9, 1)) + random_int(PINE_SEED, x, 0, 6);
        paint_pine(picture, x, WATERLINE, height, land[2]);
    }
    for (int tower = 0; tower < TOWERS; tower++)
        paint_tower(picture, tower, tower < TOWERS / 2 ? 0.24 : 0.15);
}

static void paint_near_shore(canvas *picture)
{
    for (int x = 0; x < WIDTH; x++) {
        const double grass = random_at(BANK_SEED, x, 1);
        const int top = bank_top(x) - (int)(6 * grass * grass * grass);
        fill(picture, x, top, 1, HEIGHT - top, land[0]);
    }
    for (int pine = 0; pine < 16; pine++) {
        const int aside = pine * 12 - 90 + random_int(PINE_SEED, pine, 1, 10);
        const int height = (int)((40 + 90 * random_at(PINE_SEED, pine, 2)) * falloff(aside, 70));
        paint_pine(picture, HILL_X + aside, bank_top(HILL_X + aside), height, land[0]);
    }
}

void paint_dusk(canvas *picture)
{
    static const peak peaks[] = {{362, 150, 0.5}, {232, 142, 0.5}, {160, 104, 0.29},
                                 {440, 96, 0.29}, {70, 80, 0.27},  {505, 136, 0.18}};
    paint_pixels(picture, sky_at);
    for (int i = 0; i < COUNT(peaks); i++)
        paint_peak(picture, peaks[i]);
    paint_far_shore(picture);
    paint_lake(picture);
    paint_near_shore(picture);
}
