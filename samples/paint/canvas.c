#include "canvas.h"

#include "maths.h"

#include <math.h>
#include <stb_image_write.h>

/* `nudge` is in steps of the ramp, so stripes are equally wide on ramps of any length. */
static colour shade_nudged(const ramp colours, double level, double nudge)
{
    int length = 0;
    while (colours[length])
        length++;
    return colours[(int)clamp(level * length + nudge, 0, length - 1)];
}

colour shade(const ramp colours, double level)
{
    return shade_nudged(colours, level, 0);
}

colour shade_striped(const ramp colours, double level, int y)
{
    return shade_nudged(colours, level, y % 2 ? 0.2 : -0.2);
}

double offset_across(double x, double origin)
{
    return x - origin - WIDTH * floor((x - origin) / WIDTH + 0.5);
}

void plot(canvas *picture, int x, int y, colour ink)
{
    picture->pixels[wrap(y, HEIGHT)][wrap(x, WIDTH)] = ink;
}

static colour luma(colour ink)
{
    return 3 * (ink >> 16) + 6 * (ink >> 8 & 0xff) + (ink & 0xff);
}

void lighten(canvas *picture, int x, int y, colour ink)
{
    if (luma(ink) > luma(picture->pixels[wrap(y, HEIGHT)][wrap(x, WIDTH)]))
        plot(picture, x, y, ink);
}

void fill(canvas *picture, int left, int top, int width, int height, colour ink)
{
    for (int y = top; y < top + height; y++)
        for (int x = left; x < left + width; x++)
            plot(picture, x, y, ink);
}

void cover(canvas *picture, colour (*colour_at)(int x, int y))
{
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            picture->pixels[y][x] = colour_at(x, y);
}

bool save_png(const canvas *picture, const char *path)
{
    enum { CHANNELS = 3 };
    static uint8_t bytes[HEIGHT][WIDTH][CHANNELS];
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            for (int channel = 0; channel < CHANNELS; channel++)
                bytes[y][x][channel] = (uint8_t)(picture->pixels[y][x] >> (16 - 8 * channel));
    /* Flat colours compress best unfiltered. */
    stbi_write_force_png_filter = 0;
    return stbi_write_png(path, WIDTH, HEIGHT, CHANNELS, bytes, WIDTH * CHANNELS) != 0;
}
