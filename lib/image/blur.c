#include "image/blur.h"

#include "base/common.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { PASSES = 3, PIXEL_LANES = 4, PIXEL_BYTES = PIXEL_LANES * sizeof(uint16_t) };

/* The extended box of Gwosdek, Grewenig, Bruhn and Weickert (2011), which has exactly this
 * variance. */
static rfx_box_filter box_for(double sigma)
{
    const double variance = sigma * sigma / PASSES;
    const double radius = floor(sqrt(12 * variance + 1) / 2 - 0.5);
    const double end = (2 * radius + 1) * (radius * (radius + 1) - 3 * variance) /
                       (6 * (variance - (radius + 1) * (radius + 1)));
    return (rfx_box_filter){(int)radius, (float)end, (float)(1 / (2 * radius + 1 + 2 * end))};
}

/* A sum of this many entries still fits in 31 bits, and no canvas is wider. */
static double bounded(double sigma)
{
    return fmin(sigma, 16000);
}

int rfx_blur_reach(double sigma)
{
    return PASSES * (box_for(bounded(sigma)).radius + 1);
}

size_t rfx_blur_bytes(int width, int height)
{
    return (size_t)width * (size_t)height * PIXEL_BYTES;
}

bool rfx_blur_start(rfx_blur *blur, int width, int height, double sigma, rfx_cpu cpu,
                    rfx_error *error)
{
    static const rfx_blur_kernels *const builds[RFX_CPU_COUNT] = {RFX_BY_CPU(rfx_blur_kernels)};
    const size_t strips = (size_t)RFX_CEIL_DIV(width, RFX_BLUR_LINES);
    const size_t line = RFX_MAX(strips * RFX_BLUR_LINES, (size_t)height);
    const size_t needed = strips * (size_t)height + 2 * line + strips;
    if (needed > blur->capacity) {
        rfx_blur_free(blur);
        if (!(blur->memory =
                  (rfx_blur_entry *)rfx_pixels_alloc(needed * sizeof *blur->memory / 4, error)))
            return false;
        memset(blur->memory, 0, needed * sizeof *blur->memory);
        blur->capacity = needed;
    }
    blur->kernels = builds[cpu];
    blur->filter = box_for(bounded(sigma));
    blur->width = width;
    blur->height = height;
    blur->strips = (int)strips;
    blur->lines[0] = blur->memory;
    blur->lines[1] = blur->lines[0] + line;
    blur->row = (blur->lines[1] + line)->lanes;
    blur->columns = blur->lines[1] + line + strips;
    return true;
}

void rfx_blur_free(rfx_blur *blur)
{
    free(blur->memory);
    *blur = (rfx_blur){0};
}

static rfx_blur_entry *strip_of(const rfx_blur *blur, int strip)
{
    return blur->columns + (size_t)strip * (size_t)blur->height;
}

/* Blurs the rows that have gathered in lines[0], and stores them among the columns. */
static void blur_rows(const rfx_blur *blur, int top, int count)
{
    for (int pass = 0; pass < PASSES; pass++)
        blur->kernels->box(blur->lines[(pass + 1) % 2], blur->lines[pass % 2], blur->width,
                           blur->filter);
    for (int strip = 0; strip < blur->strips; strip++) {
        const rfx_blur_entry *from = blur->lines[PASSES % 2] + (size_t)strip * RFX_BLUR_LINES;
        rfx_blur_entry *to = strip_of(blur, strip) + top;
        for (int y = 0; y < count; y++)
            for (int x = 0; x < RFX_BLUR_LINES; x++)
                memcpy(&to[y].lanes[PIXEL_LANES * x], &from[x].lanes[PIXEL_LANES * y], PIXEL_BYTES);
    }
}

void rfx_blur_put_row(rfx_blur *blur, int y, const rfx_pixel *pixels)
{
    const int line = y % RFX_BLUR_LINES, width = blur->width;
    const uint16_t *row = blur->row;
    rfx_blur_entry *gathered = blur->lines[0];
    blur->kernels->premultiply(blur->row, pixels, width);
    for (int x = 0; x < width; x++)
        memcpy(&gathered[x].lanes[PIXEL_LANES * line], row + PIXEL_LANES * x, PIXEL_BYTES);
    if (line == RFX_BLUR_LINES - 1 || y == blur->height - 1)
        blur_rows(blur, y - line, line + 1);
}

void rfx_blur_finish(rfx_blur *blur)
{
    for (int strip = 0; strip < blur->strips; strip++) {
        rfx_blur_entry *const stages[PASSES + 1] = {strip_of(blur, strip), blur->lines[0],
                                                    blur->lines[1], strip_of(blur, strip)};
        for (int pass = 0; pass < PASSES; pass++)
            blur->kernels->box(stages[pass + 1], stages[pass], blur->height, blur->filter);
    }
}

void rfx_blur_get_row(const rfx_blur *blur, int y, rfx_pixel *out)
{
    rfx_blur_entry *row = (rfx_blur_entry *)blur->row;
    for (int strip = 0; strip < blur->strips; strip++)
        row[strip] = strip_of(blur, strip)[y];
    blur->kernels->unpremultiply(out, blur->row, blur->width);
}
