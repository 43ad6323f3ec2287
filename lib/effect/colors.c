/* The colours that effects add. */
#include "effect/scanline.h"

static uint32_t clamp_and_scale(double share, int whole)
{
    return (uint32_t)lround(fmin(fmax(share, 0), 1) * whole);
}

rfx_pixel rfx_faded(rfx_pixel color, double share)
{
    return (color & ~RFX_BLACK) | clamp_and_scale(share, rfx_alpha(color)) << 24;
}

/* The gradient is quadratic, so that the low colour stays near the horizon, like haze. */
int rfx_sky_row(rfx_pixel zenith, rfx_pixel low, double height, rfx_span *span)
{
    *span = (rfx_span){.is_flat = true};
    rfx_kernels_c.mix(&span->tint, &zenith, &low,
                      &(uint32_t){clamp_and_scale(height * fabs(height), 255)}, 1);
    return zenith != RFX_TRANSPARENT;
}
