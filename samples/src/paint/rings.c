/* An EarthBound battle background. The ramp rises strictly in brightness and runs in order across
 * the bands, so cycling the palette by brightness makes them flow. Tiles both ways. */
#include "maths.h"
#include "pictures.h"

enum { TILE_WIDTH = WIDTH / 2, TILE_HEIGHT = HEIGHT / 2, CHECK = 8 };

static const ramp acid = {0x140434, 0x2c0860, 0x4c0c88, 0x7410a0, 0xa014a0, 0xcc1c8c, 0xf03068,
                          0xfc5840, 0xfc8420, 0xf0b018, 0xc8dc28, 0xa0fc70, 0xc0ffc8, 0xf4fff4};
enum { BANDS = 14 };

static colour rings_at(int x, int y)
{
    /* From 0 in the middle of a tile to 1 at its edge. */
    const double across = fabs(2 * (x % TILE_WIDTH + 0.5) / TILE_WIDTH - 1);
    const double down = fabs(2 * (y % TILE_HEIGHT + 0.5) / TILE_HEIGHT - 1);
    const double diamond = 2 - across - down;
    if (diamond < 1) {
        const int check = diamond > 0.5 ? (x / CHECK + y / CHECK) % 2 : 0;
        return acid[wrap((int)(2 * BANDS * diamond) + 2 * check, BANDS)];
    }
    /* The rings between the diamonds run the other way, and are scalloped into petals. */
    const double radius = length_of(across * TILE_WIDTH, down * TILE_HEIGHT) / 2;
    const double sine = down * TILE_HEIGHT / 2 / radius;
    const double double_cosine = 1 - 2 * sine * sine;
    const double petals = fabs(2 * double_cosine * double_cosine - 1);
    return acid[wrap(-1 - (int)(radius * (0.3 - 0.06 * petals)), BANDS)];
}

void paint_rings(canvas *picture)
{
    paint_pixels(picture, rings_at);
}
