/* A coast road from above, for an OutRun horizon. The top half is the light band and the bottom
 * half the dark one: their flicker is what reads as speed. */
#include "maths.h"
#include "noise.h"
#include "pictures.h"

enum { VERGE_SEED = 200, FLOWER_SEED };
/* Where each part ends, in pixels from the middle. Only 43 of them show on the nearest row. */
enum { LANE = 12, TARMAC = 35, RUMBLE = 40, SAND = 47, FLOWERS = 100 };

typedef struct {
    colour tarmac, worn, line, rumble, sand, grass, tuft, flower;
} band;

static const band bands[] = {
    {0x8c8c98, 0x858592, 0xf8f8f8, 0xf8f8f8, 0xf0dca8, 0x40c040, 0x38b43c, 0xf8f078},
    {0x7c7c8a, 0x767685, 0x7c7c8a, 0xe02830, 0xdcc490, 0x209c38, 0x1c9034, 0xf898c0},
};

static colour road_at(int x, int y)
{
    const band *inks = &bands[2 * y / ROAD_HEIGHT];
    const int aside = (int)fabs(x + 0.5 - ROAD_WIDTH / 2.0);
    if (aside == LANE - 1)
        return inks->line;
    if (aside == TARMAC - 2)
        return bands[0].line;
    if (aside < TARMAC) /* Traffic wears the lanes in stripes. */
        return wrap(aside - 4, LANE) < 3 ? inks->worn : inks->tarmac;
    if (aside < RUMBLE)
        return inks->rumble;
    if (aside < SAND + random_int(VERGE_SEED, x / SAND, y / 2, 2))
        return inks->sand;
    /* The outermost columns are smeared to the edges of the screen, so they stay plain. */
    const double growth = random_at(FLOWER_SEED, x, y) * FLOWERS / fmax(FLOWERS - aside, 0.001);
    return growth < 0.03 ? inks->flower : growth < 0.5 ? inks->tuft : inks->grass;
}

void paint_road(canvas *picture)
{
    paint_pixels(picture, road_at);
}
