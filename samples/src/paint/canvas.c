#include "canvas.h"

#include "maths.h"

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

colour shade_dithered(const ramp colours, double level, int x, int y)
{
    static const double nudges[2][2] = {{-0.24, 0.08}, {0.24, -0.08}};
    return shade_nudged(colours, level, nudges[wrap(y, 2)][wrap(x, 2)]);
}

double offset_across(double x, double origin)
{
    return wrapped_offset(x, origin, WIDTH);
}

void plot(canvas *picture, int x, int y, colour ink)
{
    picture->pixels[wrap(y, picture->height)][wrap(x, picture->width)] = ink;
}

static colour luma(colour ink)
{
    return 3 * (ink >> 16) + 6 * (ink >> 8 & 0xff) + (ink & 0xff);
}

void lighten(canvas *picture, int x, int y, colour ink)
{
    if (luma(ink) > luma(picture->pixels[wrap(y, picture->height)][wrap(x, picture->width)]))
        plot(picture, x, y, ink);
}

void fill(canvas *picture, int left, int top, int width, int height, colour ink)
{
    for (int y = top; y < top + height; y++)
        for (int x = left; x < left + width; x++)
            plot(picture, x, y, ink);
}

void paint_pixels(canvas *picture, colour (*colour_at)(int x, int y))
{
    for (int y = 0; y < picture->height; y++)
        for (int x = 0; x < picture->width; x++)
            picture->pixels[y][x] = colour_at(x, y);
}

static bool has_clear_pixels(const canvas *picture)
{
    for (int y = 0; y < picture->height; y++)
        for (int x = 0; x < picture->width; x++)
            if (picture->pixels[y][x] == CLEAR)
                return true;
    return false;
}

bool save_png(const canvas *picture, const char *path)
{
    enum { RGB = 3, RGBA = 4 };
    static uint8_t bytes[LAYER_HEIGHT * LAYER_WIDTH * RGBA];
    const int channels = has_clear_pixels(picture) ? RGBA : RGB;
    uint8_t *next = bytes;
    for (int y = 0; y < picture->height; y++) {
        for (int x = 0; x < picture->width; x++) {
            const colour ink = picture->pixels[y][x];
            const uint32_t rgba = ink == CLEAR ? 0 : ink << 8 | 0xff;
            for (int channel = 0; channel < channels; channel++)
                *next++ = (uint8_t)(rgba >> (24 - 8 * channel));
        }
    }
    /* Flat colours compress best unfiltered. */
    stbi_write_force_png_filter = 0;
    return stbi_write_png(path, picture->width, picture->height, channels, bytes,
                          picture->width * channels) != 0;
}
