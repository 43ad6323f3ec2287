/* A full moon and the Milky Way, one to each side so that a title fits between them. */
#include "../maths.h"
#include "../noise.h"
#include "../pictures.h"
#include "night.h"

#include <stdlib.h>

enum { SEA_SEED = 60, GALAXY_SEED, STAR_SEED, TWINKLE_SEED };
enum { MOON_X = 536, MOON_Y = 92, MOON_RADIUS = 40, HORIZON = 270, TWINKLES = 22 };

static const ramp moonlight = {0x9ac4bc, 0xb4d4c4, 0xcce0c8, 0xe4ecd0, 0xf6f6d8, 0xfffce8};

typedef struct {
    double x, y, radius; /* In moon radii from its centre. */
} patch;

static colour moon_at(int x, int y)
{
    static const patch seas[] = {{-0.28, -0.48, 0.24}, {0.2, -0.42, 0.17}, {0.4, -0.1, 0.19},
                                 {-0.62, -0.08, 0.24}, {-0.25, 0.3, 0.16}, {0.72, -0.32, 0.1},
                                 {0.62, 0.2, 0.11}};
    static const patch craters[] = {
        {-0.08, 0.68, 0.11}, {-0.28, -0.06, 0.08}, {0.3, 0.46, 0.08}, {0.06, -0.76, 0.06}};
    const double across = layer_offset(x, MOON_X) / MOON_RADIUS;
    const double down = (double)(y - MOON_Y) / MOON_RADIUS;
    double sea = 0.45 * layer_fractal_noise(SEA_SEED, x, y, 70, 44);
    for (int i = 0; i < COUNT(seas); i++)
        sea += falloff(length_of(across - seas[i].x, down - seas[i].y), seas[i].radius);
    double level = sea > 1.25 ? 0.42 : sea > 0.98 ? 0.58 : sea > 0.8 ? 0.75 : 0.92;
    for (int i = 0; i < COUNT(craters); i++) {
        const patch pit = craters[i];
        if (length_of(across - pit.x, down - pit.y) < pit.radius)
            level =
                length_of(across - pit.x + 0.04, down - pit.y - 0.04) < pit.radius ? 0.75 : 0.42;
    }
    const double limb = fmax(0, length_of(across - 0.16, down + 0.14) - 0.98);
    return shade(moonlight, level - 1.8 * limb);
}

static double galaxy_at(int x, int y)
{
    const double clumps = layer_fractal_noise(GALAXY_SEED, x, y, 22, 14);
    const double aside = layer_offset(x, 170 - 0.95 * y) + 20 * clumps;
    const double dust = 0.75 * falloff(aside - 4, 7);
    return (falloff(aside, 38) - dust) * (1 + 0.6 * clumps) * clamp(1.3 - y / 160.0, 0, 1);
}

static double brightness_at(int x, int y)
{
    const double from_moon = length_of(layer_offset(x, MOON_X), y - MOON_Y) - MOON_RADIUS;
    const double lowness = fmin(1, (double)y / HORIZON);
    const double level = 0.04 + 0.24 * lowness + 0.58 * lowness * lowness + 0.2 * galaxy_at(x, y);
    return level + (0.8 - level) * (0.42 * falloff(from_moon, 52) + 0.3 * falloff(from_moon, 9));
}

static colour sky_at(int x, int y)
{
    if (length_of(layer_offset(x, MOON_X), y - MOON_Y) < MOON_RADIUS - 0.3)
        return moon_at(x, y);
    const double level = brightness_at(x, y);
    const double galaxy = galaxy_at(x, y);
    if (random_at(STAR_SEED, x, y) < (0.02 + 0.3 * galaxy * galaxy) * (0.46 - level)) {
        const double size = random_at(STAR_SEED, y, x);
        return shade(air, level + 0.16 + 0.6 * size * size * size);
    }
    return shade_dithered(air, level, x, y);
}

static void paint_twinkle(canvas *picture, int x, int y, int reach)
{
    for (int i = -reach; i <= reach; i++) {
        const colour ink = shade(air, i == 0 ? 1 : 0.4 + 0.13 * (reach - abs(i)));
        lighten(picture, x + i, y, ink);
        lighten(picture, x, y + i, ink);
    }
}

void paint_sky(canvas *picture)
{
    paint_pixels(picture, sky_at);
    for (int star = 0; star < TWINKLES; star++) {
        const int x = star * LAYER_WIDTH / TWINKLES + random_int(TWINKLE_SEED, star, 0, 24);
        const int y = 6 + random_int(TWINKLE_SEED, star, 1, 120);
        if (brightness_at(x, y) < 0.33)
            paint_twinkle(picture, x, y, y < 50 ? 1 + random_int(TWINKLE_SEED, star, 2, 4) : 1);
    }
}
