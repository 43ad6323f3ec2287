/* The pixels that a triangle may cover along one axis, from its corners' subpixel positions. */
#ifndef RFX_SCENE_RASTER_BOUNDS_SIMD_H
#define RFX_SCENE_RASTER_BOUNDS_SIMD_H

#include "scene/raster/frame.h"
#include "scene/shading/prelude.h"

/* Both count from `start`, and stay within `size` pixels of it. */
INLINE vint first_pixel(vint a, vint b, vint c, int start, int samples)
{
    return v_max_int(RFX_FIRST_PIXEL(v_min_int(v_min_int(a, b), c), samples) - start, (vint){0});
}

INLINE vint last_pixel(vint a, vint b, vint c, int start, int size, int samples)
{
    return v_min_int(RFX_LAST_PIXEL(v_max_int(v_max_int(a, b), c), samples) - start,
                     (vint){0} + (size - 1));
}

#endif
