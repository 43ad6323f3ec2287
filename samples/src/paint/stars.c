/* A star field for gradius. Every row scrolls at its own speed, so nothing may span two rows and
 * the backdrop, a galaxy seen edge on, varies only downwards. */
#include "maths.h"
#include "noise.h"
#include "pictures.h"

enum { NEBULA_SEED = 20, COUNT_SEED, PLACE_SEED, TINT_SEED, SIZE_SEED };
enum { LANES = 5, GALAXY_ROW = 196 };

static const ramp upper_nebula = {0x04030e, 0x070518, 0x0b0722, 0x11092e, 0x190b3a, 0x230e46,
                                  0x301152, 0x40155e, 0x541a68, 0x6c2070, 0x882878, 0xa83480,
                                  0xcc4884, 0xec6c88, 0xffa098, 0xffe0c8};
static const ramp lower_nebula = {0x04030e, 0x040718, 0x050c24, 0x061230, 0x07193e, 0x08214c,
                                  0x0a2b5c, 0x0c376c, 0x0e457e, 0x105690, 0x146ca4, 0x1c88bc,
                                  0x30a8d4, 0x60cce8, 0xa8ecf8, 0xffe0c8};
static const ramp starlight[] = {
    {0x242c70, 0x3048a0, 0x3870d0, 0x48a0f0, 0x80d0ff, 0xc8f0ff, 0xffffff},
    {0x302870, 0x4c40a0, 0x7060cc, 0x9890ec, 0xc0c0ff, 0xe4e4ff, 0xffffff},
    {0x48205c, 0x802c78, 0xb83c90, 0xe858a8, 0xff90c8, 0xffd0e8, 0xffffff},
    {0x482448, 0x803c48, 0xc06040, 0xf09040, 0xffc460, 0xffecb0, 0xffffff},
};

static colour nebula_at(int x, int y)
{
    (void)x;
    const int from_galaxy = y - GALAXY_ROW;
    const double wisps = 1 + 0.14 * fractal_noise(NEBULA_SEED, 0, y, 1, 24);
    const double level = 0.42 * wisps * falloff(from_galaxy, from_galaxy < 0 ? 92 : 56) +
                         0.32 * falloff(from_galaxy, 17) + 0.24 * falloff(from_galaxy, 1.3);
    return shade_striped(from_galaxy < 0 ? upper_nebula : lower_nebula, level, y);
}

static void paint_star(canvas *picture, int y, int star)
{
    const int lane = y % LANES;
    const int head = random_int(PLACE_SEED, y, star, WIDTH);
    const double size = random_at(SIZE_SEED, y, star);
    const double tint = random_at(TINT_SEED, y, star);
    const colour *colours = starlight[(int)(tint * tint * COUNT(starlight))];
    const int length = 1 + (int)(lane * lane * lane * (0.25 + 0.7 * size * size));
    const double brightness = 0.1 + 0.19 * lane + 0.4 * size;
    /* The field moves left, so tails trail to the right. */
    for (int i = 0; i < length; i++)
        lighten(picture, head + i, y, shade(colours, brightness * (length - i) / length));
}

void paint_stars(canvas *picture)
{
    static const double stars_per_row[LANES] = {8, 6, 2.4, 1, 0.8};
    paint_pixels(picture, nebula_at);
    for (int y = 0; y < HEIGHT; y++) {
        const double crowding = 0.85 + 0.7 * falloff(y - GALAXY_ROW, 36);
        const int count = (int)(stars_per_row[y % LANES] * crowding + random_at(COUNT_SEED, y, 0));
        for (int star = 0; star < count; star++)
            paint_star(picture, y, star);
    }
}
