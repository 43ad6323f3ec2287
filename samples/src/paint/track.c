/* A ring circuit among islands, from above, for a Mode 7 plane. Tiles both ways. */
#include "maths.h"
#include "noise.h"
#include "pictures.h"

enum { COAST_SEED = 210, WAVE_SEED, GRIT_SEED, TREE_SEED, CROWD_SEED };
enum { RADIUS = 108, TARMAC = 24, KERB = 29, BARRIER = 36 }; /* The last three are half widths. */
enum { LAP = 672, ARROW_SPACING = LAP / 12, TREE_SPACING = 12 };

static const ramp sea = {0x1038a0, 0x1450c0, 0x1c70dc, 0x2898ec, 0x50c8f4, 0xd0f8ff};
static const ramp sand = {0xc09858, 0xe0c078, 0xf8e4a0};
static const ramp green = {0x0c4828, 0x14682c, 0x208c30, 0x38ac38, 0x50c440, 0x98e458};
static const ramp tarmac = {0x3c3c54, 0x484860, 0x50506a, 0x5c5c74};
static const ramp boost = {0xe02830, 0xf87820, 0xf8d020, 0xfff8b0};
static const colour blocks[] = {0xe02830, 0xf8d020, 0x2060f0, 0xf868c0};
static const colour white = 0xf8f8f8, black = 0x181828;

/* Pixels clockwise along the middle of the road, from its rightmost point. */
static double distance_round(double x, double y)
{
    /* A polynomial stands in for atan, which differs between C libraries. */
    const double slope = fmin(fabs(x), fabs(y)) / fmax(fabs(x), fabs(y));
    const double octant = slope / 8 + 0.0435 * slope * (1 - slope);
    const double quadrant = fabs(y) > fabs(x) ? 0.25 - octant : octant;
    const double half = x < 0 ? 0.5 - quadrant : quadrant;
    return LAP * (y < 0 ? 1 - half : half);
}

static double tiled_noise(int seed, double x, double y, int squares)
{
    return fractal_noise(seed, x * WIDTH / TRACK_SIZE, y * HEIGHT / TRACK_SIZE, squares, squares);
}

/* Roughly the pixels to the coast: negative at sea. */
static double inland(double x, double y)
{
    const double radius = length_of(x - TRACK_SIZE / 2.0, y - TRACK_SIZE / 2.0);
    return 34 * tiled_noise(COAST_SEED, x, y, 5) +
           26 * falloff(fmin(fabs(radius - RADIUS), 70), 48) + 36 * falloff(fmin(radius, 70), 18) -
           6;
}

static colour land_at(int x, int y)
{
    const double height = inland(x, y);
    if (height < 0) {
        const double swell = fabs(tiled_noise(WAVE_SEED, x, y, 18)) < 0.04 ? 0.17 : 0;
        return shade_dithered(
            sea, 0.2 + 0.45 * falloff(height, 7) + 0.3 * falloff(height, 1) + swell, x, y);
    }
    if (height < 3.5)
        return shade(sand, height / 2.5);
    const int column = x / TREE_SPACING, row = y / TREE_SPACING;
    const double across = x % TREE_SPACING - 5, down = y % TREE_SPACING - 5;
    const double trunk_x = x - across, trunk_y = y - down;
    const double from_middle = length_of(trunk_x - TRACK_SIZE / 2.0, trunk_y - TRACK_SIZE / 2.0);
    if (fabs(from_middle - RADIUS) > BARRIER + 5 && inland(trunk_x, trunk_y) > 5 &&
        random_at(TREE_SEED, column, row) < 0.7) {
        if (length_of(across, down) < 4.5)
            return shade(green, 0.35 - 0.07 * (across + down) + 0.2 * random_at(TREE_SEED, x, y));
        if (length_of(across - 1, down - 1) < 5.2)
            return green[0];
    }
    return green[3 + (x / 6 + y / 6) % 2];
}

static colour road_at(int x, int y, double along, double aside)
{
    if (along < 12)
        return ((int)(along / 4) + (int)((aside + TARMAC) / 4)) % 2 ? white : black;
    if (fabs(aside) > TARMAC - 2 && fabs(aside) < TARMAC - 1)
        return white;
    const int stretch = (int)along / ARROW_SPACING;
    const double behind = along - stretch * ARROW_SPACING + fabs(aside) - 24;
    if (stretch % 2 && fabs(aside) < 9 && behind >= 0 && behind < 24 && (int)behind % 8 < 5)
        return shade(boost, 0.1 + behind / 28);
    if (stretch % 2 == 0 && fabs(fabs(aside) - 8) < 0.7 && (int)along % 14 < 7)
        return white;
    return shade(tarmac, 0.2 + 0.35 * random_at(GRIT_SEED, x, y) + 0.015 * fabs(aside));
}

static colour scene_at(int x, int y)
{
    const double across = x + 0.5 - TRACK_SIZE / 2.0, down = y + 0.5 - TRACK_SIZE / 2.0;
    const double aside = length_of(across, down) - RADIUS;
    const double along = distance_round(across, down);
    if (fabs(aside) < TARMAC)
        return road_at(x, y, along, aside);
    if (fabs(aside) < KERB)
        return (int)along / 7 % 2 ? white : boost[0];
    if (fabs(aside) < BARRIER - 3)
        return shade(sand, 0.4 + 0.5 * random_at(GRIT_SEED, x, y));
    if (fabs(aside) < BARRIER)
        return blocks[(int)along / 14 % COUNT(blocks)];
    if (fabs(aside) < BARRIER + 1)
        return black;
    if (aside > 0 && aside < BARRIER + 17 && (along < 42 || along > LAP - 28)) /* The stands. */
        return (int)aside % 4 ? blocks[random_int(CROWD_SEED, x, y, COUNT(blocks))] : white;
    return land_at(x, y);
}

void paint_track(canvas *picture)
{
    paint_pixels(picture, scene_at);
}
