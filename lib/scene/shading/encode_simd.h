/* Linear light into 8-bit pixels, which a GPU does by itself. */
#ifndef RFX_SCENE_SHADING_ENCODE_SIMD_H
#define RFX_SCENE_SHADING_ENCODE_SIMD_H

#include "scene/shading/prelude.h"

INLINE Vec straightened(Vec premultiplied, real alpha)
{
    return vec_scaled(premultiplied, 1.0f / greater(alpha, R(1e-6f)));
}

INLINE vword to_level(real value, real dither)
{
    return (vword)v_to_int(lesser(value * 255.0f + (dither + 0.5f), R(255)));
}

INLINE vword encoded(Vec color, real alpha, real dither)
{
    const vword opacity = to_level(alpha, R(0));
    if (!v_any(opacity != 0))
        return opacity;
    return (to_level(to_srgb(color.x), dither) | to_level(to_srgb(color.y), dither) << 8 |
            to_level(to_srgb(color.z), dither) << 16 | opacity << 24) &
           (vword)(opacity != 0);
}

#endif
