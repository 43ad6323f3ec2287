#include "night.h"
#include "../maths.h"

#include "../noise.h"

const ramp air = {0x080c28, 0x0c1436, 0x101e46, 0x142a56, 0x183866, 0x1c4874, 0x225a82, 0x2a6e90,
                  0x36829c, 0x4698a8, 0x5caeb2, 0x78c2bc, 0x9ad6c4, 0xbee6ce, 0xe0f2d8, 0xfffce8};
const ramp woodland = {0x040814, 0x060e1e, 0x081628, 0x0a2034, 0x0c2a40, 0x0e364c,
                       0x124458, 0x165464, 0x1c6470, 0x26767e, 0x328a8c, 0x449e9a,
                       0x5cb2a8, 0x7cc6b8, 0x9ad6c4, 0xbee6ce};
const ramp lamplight = {0x20182c, 0x402034, 0x702c38, 0xb04438,
                        0xe87038, 0xffa448, 0xffd478, 0xfff4c0};

static const double background_per_layer = (double)WIDTH / LAYER_WIDTH;

double layer_offset(double x, double origin)
{
    return wrapped_offset(x, origin, LAYER_WIDTH);
}

double layer_noise(int seed, double x, double y, int columns, int rows)
{
    return noise(seed, x * background_per_layer, y * background_per_layer, columns, rows);
}

double layer_fractal_noise(int seed, double x, double y, int columns, int rows)
{
    return fractal_noise(seed, x * background_per_layer, y * background_per_layer, columns, rows);
}
