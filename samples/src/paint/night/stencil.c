#include "stencil.h"

#include "../maths.h"
#include "night.h"

enum { MIST_SEED = 50, DEEPEST_LIGHT = 24 };

static bool holes[LAYER_HEIGHT][LAYER_WIDTH];
static int first_row = LAYER_HEIGHT, last_row = -1;

static void cut(int x, int y)
{
    if (y < 0 || y >= LAYER_HEIGHT)
        return;
    holes[y][wrap(x, LAYER_WIDTH)] = true;
    first_row = y < first_row ? y : first_row;
    last_row = y > last_row ? y : last_row;
}

void cut_box(int left, int top, int width, int height)
{
    for (int y = top; y < top + height; y++)
        for (int x = left; x < left + width; x++)
            cut(x, y);
}

void cut_oval(double x, double y, double half_width, double half_height)
{
    for (int row = (int)floor(y - half_height); row <= y + half_height; row++)
        for (int column = (int)floor(x - half_width); column <= x + half_width; column++)
            if (length_of((column - x) / half_width, (row - y) / half_height) < 1)
                cut(column, row);
}

/* How many pixels of the silhouette lie between a point and the moon, up and to the right. */
static int depth_from_lit_edge(int x, int y)
{
    int steps = 1;
    while (steps <= DEEPEST_LIGHT && steps <= y &&
           holes[y - steps][wrap(x + (2 * steps + 1) / 3, LAYER_WIDTH)])
        steps++;
    return steps - 1;
}

static colour finish_at(const finish *look, int x, int y)
{
    const double level = look->level + look->rim * falloff(depth_from_lit_edge(x, y), look->reach);
    if (look->mist_depth == 0)
        return shade(look->colours, level);
    const double wisps = 0.25 * layer_fractal_noise(MIST_SEED, x, y, 6, 30);
    const double mist = clamp(1 + (y - look->mist_y) / look->mist_depth + wisps, 0, 1);
    return shade_dithered(look->colours, level + (look->mist_level - level) * mist * mist, x, y);
}

void paint_stencil(canvas *picture, finish look)
{
    /* Upwards, so that a row can be wiped once no row below reads it. */
    for (int y = last_row; y >= first_row; y--) {
        for (int x = 0; x < LAYER_WIDTH; x++) {
            if (holes[y][x])
                plot(picture, x, y, finish_at(&look, x, y));
            holes[y][x] = false;
        }
    }
    first_row = LAYER_HEIGHT;
    last_row = -1;
}
