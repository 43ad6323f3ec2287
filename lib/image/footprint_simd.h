/* What the kernels for boxes and for taps share. */
#ifndef RFX_IMAGE_FOOTPRINT_SIMD_H
#define RFX_IMAGE_FOOTPRINT_SIMD_H

#include "base/common.h"
#include "image/footprint.h"
#include "image/pixels_simd.h"

/* Pixels per batch. Running each stage over a whole batch avoids pipeline stalls. */
enum { BATCH = 64, BATCH_VECTORS = BATCH / LANES };

RFX_INLINE vfloat along(rfx_ramp slope, vfloat x)
{
    return slope.first + slope.step * x;
}

/* `unit` is an opaque pixel's alpha. */
RFX_INLINE vword from_sums(const vfloat sums[4], float unit)
{
    const vword alpha = nearest_whole(v_clamp(sums[3] * (255 / unit), 0, 255));
    const vfloat gain = 255.0f / v_max(sums[3], v_real(1));
    vword pixels = alpha << 24;
    for (int c = 0; c < 3; c++)
        pixels |= nearest_whole(v_clamp(sums[c] * gain, 0, 255)) << 8 * c;
    return pixels & (vword)(alpha != 0);
}

typedef struct wide_pixels {
    vword red_blue, green_alpha;
} wide_pixels;

RFX_INLINE wide_pixels widened(vword pixels, bool opaque)
{
    if (!opaque)
        return (wide_pixels){wide_red_blue(pixels), wide_green_alpha(pixels)};
    return (wide_pixels){(vword)(even_bytes(pixels) * 255 >> 1),
                         (vword)(odd_bytes(pixels) * 255 >> 1)};
}

#endif
