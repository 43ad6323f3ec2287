#include "image/gradient.h"

#include "base/common.h"
#include "base/maths.h"
#include "image/picture.h"

#include <math.h>

rfx_gradient rfx_gradient_make(double width, double height, double angle, bool is_radial)
{
    const double right = rfx_sin(angle / 360), up = rfx_cos(angle / 360);
    const double length = fabs(right) * width + fabs(up) * height;
    return (rfx_gradient){width, height, is_radial, right / length, -up / length};
}

/* GCC vectorises a loop of these, but not of two clamps in floats. */
static uint32_t level_of(float share)
{
    const float level = 255 * share + 0.5f, above_zero = (level + fabsf(level)) / 2;
    return (uint32_t)(int32_t)(above_zero < 255 ? above_zero : 255);
}

static void draw_linear(uint32_t *shares, float first, float step, int count)
{
    for (int i = 0; i < count; i++)
        shares[i] = level_of(first + step * (float)i);
}

/* `u` and `v` are in widths and heights of the rectangle, from its centre. */
static void draw_radial(uint32_t *shares, float first_u, float step, float v, int count)
{
    for (int i = 0; i < count; i++) {
        const float u = first_u + step * (float)i;
        shares[i] = level_of(sqrtf(2 * (u * u + v * v)));
    }
}

void rfx_gradient_draw(const rfx_gradient *gradient, const rfx_kernels *kernels, double x, double y,
                       rfx_gradient_rows rows, rfx_pixel *out, int count)
{
    const int varying = gradient->is_radial || gradient->across != 0 ? count : 1;
    if (gradient->is_radial)
        draw_radial(rows.shares, (float)(x / gradient->width), (float)(1 / gradient->width),
                    (float)(y / gradient->height), varying);
    else
        draw_linear(rows.shares, (float)(0.5 + x * gradient->across + y * gradient->down),
                    (float)gradient->across, varying);
    kernels->mix(out, rows.from, rows.to, rows.shares, varying);
    rfx_pixels_fill(out + varying, count - varying, *out);
}
