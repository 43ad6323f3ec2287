/* A neon skyline on a waterfront, for a rippling reflection. Tiles across. */
#include "maths.h"
#include "noise.h"
#include "pictures.h"

enum { CLOUD_SEED = 230, STAR_SEED, TOWER_SEED, WINDOW_SEED, SIGN_SEED };
enum { WATERLINE = 190, MOON_X = 372, MOON_Y = 50, MOON_RADIUS = 27, ROWS = 3, NEONS = 4 };

static const ramp sky = {0x06061c, 0x0a0a2c, 0x120e3c, 0x1c1250, 0x2a1662, 0x3c1a72,
                         0x541e80, 0x70228a, 0x902890, 0xb43094, 0xd84498};
static const ramp moon = {0x9888d0, 0xb8b0e8, 0xd8d8f8, 0xf4f4ff};
static const ramp concrete = {0x080818, 0x0e0e28, 0x16163a, 0x20204e, 0x2e2664, 0x422c7c, 0x5c3c94};
static const ramp neons[NEONS] = {{0x501048, 0xa81c78, 0xff38a8, 0xffc0e8},
                                  {0x0c3858, 0x1480a8, 0x28e0f8, 0xd0fcff},
                                  {0x502c28, 0xb06c30, 0xffb840, 0xfff0b0},
                                  {0x0c4038, 0x189060, 0x48f890, 0xd8ffd8}};

typedef struct {
    int id, left, top, width;
} tower;

static colour backdrop_at(int x, int y)
{
    if (y >= WATERLINE)
        return shade_striped(sky, 0.25 - 0.002 * (y - WATERLINE), y);
    const double from_moon = length_of(offset_across(x, MOON_X), y - MOON_Y);
    const double level = 0.02 + 0.0058 * y + 0.35 * falloff(from_moon, 42);
    const double cloud = fractal_noise(CLOUD_SEED, x, y, 5, 26) - 0.75 + 0.65 * falloff(y - 72, 30);
    if (cloud > 0)
        return shade(sky, level + (cloud < 0.09 ? 0.2 : 0.08));
    if (from_moon < MOON_RADIUS)
        return shade(moon, 0.72 + 0.5 * fractal_noise(STAR_SEED, x, y, 40, 24));
    if (random_at(STAR_SEED, x, y) < 0.025 * (0.4 - level))
        return shade(moon, random_at(STAR_SEED, y, x));
    return shade_striped(sky, level, y);
}

/* Random strokes on a grid pass for lettering at this size. */
static void paint_glyph(canvas *picture, int left, int top, colour ink)
{
    for (int i = 0; i < 3; i++) {
        if (i == 1 || random_at(SIGN_SEED, left + i, top) < 0.55)
            fill(picture, left, top + 3 * i, 7, 1, ink);
        fill(picture, left + 3 * i, top + random_int(SIGN_SEED, left, top + i, 4), 1,
             random_int(SIGN_SEED, top + i, left, 4) + 1, ink);
    }
}

static void paint_sign(canvas *picture, int left, int top, int columns, int rows, const ramp neon)
{
    const int width = 9 * columns + 4, height = 9 * rows + 4;
    fill(picture, left - 1, top - 1, width + 2, height + 2, neon[1]);
    fill(picture, left, top, width, height, neon[2]);
    fill(picture, left + 1, top + 1, width - 2, height - 2, neon[0]);
    for (int i = 0; i < columns * rows; i++)
        paint_glyph(picture, left + 3 + 9 * (i % columns), top + 3 + 9 * (i / columns), neon[3]);
}

static void paint_windows(canvas *picture, tower block, int row)
{
    const colour *lamps = neons[random_int(WINDOW_SEED, block.id, 0, NEONS - 1)];
    const int pane = row ? 1 + random_int(WINDOW_SEED, block.id, 1, 3) : 1;
    for (int y = block.top + 4; y < WATERLINE - 4; y += 3 + row / 2) {
        for (int x = block.left + 2; x < block.left + block.width - 4 - pane; x += pane + 1) {
            const double light = random_at(WINDOW_SEED, block.id, y) - random_at(WINDOW_SEED, x, y);
            if (light > -0.2)
                fill(picture, x, y, pane, 1 + row / 2, shade(lamps, 0.13 * row + 0.65 * light));
        }
    }
}

static void paint_tower(canvas *picture, tower block, int row)
{
    const colour *neon = neons[random_int(SIGN_SEED, block.id, 0, NEONS)];
    const int wall = 5 - 2 * row, middle = block.left + block.width / 2;
    const int setbacks = random_int(TOWER_SEED, block.id, 3, 3);
    for (int step = setbacks; step >= 0; step--) {
        const int left = block.left + 3 * step, top = block.top - 6 * step;
        const int width = block.width - 6 * step;
        fill(picture, left, top, width, WATERLINE - top, concrete[wall]);
        fill(picture, left + width - 3, top, 3, WATERLINE - top, concrete[wall + 1]);
        fill(picture, left, top, width, 1, row ? neon[2] : concrete[wall + 1]);
    }
    if (setbacks == 2) {
        fill(picture, middle, block.top - 26, 1, 14, concrete[6]);
        fill(picture, middle, block.top - 28, 1, 2, neons[0][2]);
    }
    paint_windows(picture, block, row);
    if (row == 1 && setbacks)
        fill(picture, block.left, block.top, 1, WATERLINE - block.top, neon[2]);
    if (row == 2 && !setbacks)
        paint_sign(picture, middle - 15, block.top - 15, 3, 1, neon);
    else if (row == 2)
        paint_sign(picture, block.left + 3, block.top + 5, 1, 2 + setbacks % 2, neon);
}

static void paint_quay(canvas *picture)
{
    fill(picture, 0, WATERLINE - 4, WIDTH, 4, concrete[0]);
    fill(picture, 0, WATERLINE - 5, WIDTH, 1, neons[1][1]);
    for (int x = 8; x < WIDTH; x += 16) {
        fill(picture, x, WATERLINE - 11, 1, 7, concrete[5]);
        fill(picture, x - 1, WATERLINE - 13, 3, 2, neons[2][3]);
    }
}

void paint_city(canvas *picture)
{
    static const struct {
        int count, width, lowest, range;
    } rows[ROWS] = {{30, 14, 55, 55}, {13, 20, 60, 80}, {11, 30, 38, 42}};
    paint_pixels(picture, backdrop_at);
    for (int row = 0; row < ROWS; row++) {
        for (int i = 0; i < rows[row].count; i++) {
            tower block = {.id = 100 * row + i};
            block.left = i * WIDTH / rows[row].count + random_int(TOWER_SEED, block.id, 0, 10);
            block.width = rows[row].width + random_int(TOWER_SEED, block.id, 1, 12);
            block.top =
                WATERLINE - rows[row].lowest - random_int(TOWER_SEED, block.id, 2, rows[row].range);
            paint_tower(picture, block, row);
        }
    }
    paint_quay(picture);
}
