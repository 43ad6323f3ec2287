/* Arithmetic on vectors of pixels, two 16-bit channels to a word. */
#ifndef RFX_IMAGE_PIXELS_SIMD_H
#define RFX_IMAGE_PIXELS_SIMD_H

#include "image/kernels.h"
#include "image/simd.h"

#define EVEN_BYTES 0x00ff00ffu

RFX_INLINE vhalves both_halves(vword value)
{
    return (vhalves)(value | value << 16);
}

RFX_INLINE vword lerp(vword from, vword to, vhalves weight)
{
    return (vword)((vhalves)from + v_weighted((vhalves)to - (vhalves)from, weight));
}

RFX_INLINE vword premultiplied(vword halves, vword pixels)
{
    return (vword)((vhalves)halves * both_halves(pixels >> 24) >> 1);
}

RFX_INLINE vword wide_red_blue(vword pixels)
{
    return premultiplied(pixels & EVEN_BYTES, pixels);
}

RFX_INLINE vword wide_green_alpha(vword pixels)
{
    return premultiplied((vword)((vhalves)pixels >> 8) | 0x00ff0000u, pixels);
}

RFX_INLINE vfloat to_float(vword value)
{
    return v_to_float((vint)value);
}

RFX_INLINE vword nearest_whole(vfloat value)
{
    return (vword)v_to_int(value + 0.5f);
}

RFX_INLINE vword straightened(vword red_blue, vword green_alpha)
{
    const vhalves to_byte = both_halves(v_splat(RFX_WIDE_TO_BYTE));
    const vword narrowed = (vword)(v_weighted((vhalves)red_blue, to_byte) |
                                   v_weighted((vhalves)green_alpha, to_byte) << 8);
    const vint opaque = (vint)green_alpha >= RFX_WIDE_OPAQUE << 16;
    if (v_all(opaque))
        return narrowed;

    const vword alpha = narrowed & RFX_BLACK;
    const vint hidden = alpha == 0;
    if (v_all(hidden))
        return alpha;
    const vfloat gain = 255.0f / to_float(v_select(hidden, v_splat(255), green_alpha >> 16));
    const vword divided = nearest_whole(to_float(red_blue & 0xffff) * gain) |
                          nearest_whole(to_float(green_alpha & 0xffff) * gain) << 8 |
                          nearest_whole(to_float(red_blue >> 16) * gain) << 16 | alpha;
    return v_select(opaque, narrowed, divided) & ~(vword)hidden;
}

RFX_INLINE vhalves over_255(vhalves value)
{
    return (value + 128 + ((value + 128) >> 8)) >> 8;
}

RFX_INLINE vhalves even_bytes(vword pixels)
{
    return (vhalves)(pixels & EVEN_BYTES);
}

RFX_INLINE vhalves odd_bytes(vword pixels)
{
    return (vhalves)pixels >> 8;
}

/* Interpolates each channel by `share` / 255. For opaque pixels that is their weighted mean. */
RFX_INLINE vword between(vword from, vword to, vword share)
{
    const vhalves gained = both_halves(share), kept = 255 - gained;
    return (vword)(over_255(even_bytes(from) * kept + even_bytes(to) * gained) |
                   over_255(odd_bytes(from) * kept + odd_bytes(to) * gained) << 8);
}

#endif
