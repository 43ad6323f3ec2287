#include "noise.h"

#include "canvas.h"
#include "maths.h"

#include <math.h>

static uint32_t mix_bits(uint32_t state, int value)
{
    state = (state + (uint32_t)value + 1) * 0x9e3779b1U;
    state = (state ^ state >> 15) * 0x85ebca6bU;
    return state ^ state >> 13;
}

double random_at(int seed, int a, int b)
{
    return mix_bits(mix_bits(mix_bits(0, seed), a), b) / 0x1p32;
}

int random_int(int seed, int a, int b, int limit)
{
    return (int)(random_at(seed, a, b) * limit);
}

static double ease(double from, double to, double progress)
{
    return from + (to - from) * progress * progress * (3 - 2 * progress);
}

double noise(int seed, double x, double y, int columns, int rows)
{
    const double across = x * columns / WIDTH;
    const double down = y * rows / HEIGHT;
    const int column = (int)floor(across);
    const int row = (int)floor(down);
    double sides[2];
    for (int side = 0; side < 2; side++) {
        const int side_row = wrap(row + side, rows);
        sides[side] = ease(random_at(seed, wrap(column, columns), side_row),
                           random_at(seed, wrap(column + 1, columns), side_row), across - column);
    }
    return 2 * ease(sides[0], sides[1], down - row) - 1;
}

double fractal_noise(int seed, double x, double y, int columns, int rows)
{
    double sum = 0;
    for (int scale = 1; scale <= 4; scale *= 2)
        sum += noise(seed + 1000 * scale, x, y, columns * scale, rows * scale) / scale;
    return sum / 1.75;
}
