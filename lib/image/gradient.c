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

static double share_at(const rfx_gradient *gradient, double x, double y)
{
    if (!gradient->is_radial)
        return 0.5 + x * gradient->across + y * gradient->down;
    const double u = x / gradient->width, v = y / gradient->height;
    return sqrt(2 * (u * u + v * v));
}

void rfx_gradient_draw(const rfx_gradient *gradient, const rfx_kernels *kernels, double x, double y,
                       rfx_gradient_rows rows, rfx_pixel *out, int count)
{
    const int varying = gradient->is_radial || gradient->across != 0 ? count : 1;
    for (int i = 0; i < varying; i++) {
        const double share = share_at(gradient, x + i, y);
        rows.shares[i] = (uint32_t)(255 * RFX_CLAMP(share, 0, 1) + 0.5);
    }
    kernels->mix(out, rows.from, rows.to, rows.shares, varying);
    rfx_pixels_fill(out + varying, count - varying, *out);
}
