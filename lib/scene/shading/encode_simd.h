/* Linear light into 8-bit pixels. */
#ifndef RFX_SCENE_SHADING_ENCODE_SIMD_H
#define RFX_SCENE_SHADING_ENCODE_SIMD_H

#include "scene/shading/prelude.h"

INLINE vword to_byte(real value, real dither)
{
    return (vword)v_to_int(quantize(value, dither));
}

INLINE vword encode_pixel(Vec color, real alpha, real dither)
{
    const vword opacity = to_byte(alpha, R(0));
    if (!v_any(opacity != 0))
        return opacity;
    return (to_byte(to_srgb(color.x), dither) | to_byte(to_srgb(color.y), dither) << 8 |
            to_byte(to_srgb(color.z), dither) << 16 | opacity << 24) &
           (vword)(opacity != 0);
}

#endif
