/* Between pixels and vectors of floats, whose channels run from 0 to 255. */
#ifndef RFX_IMAGE_PLANAR_SIMD_H
#define RFX_IMAGE_PLANAR_SIMD_H

#include "image/gaussian.h"
#include "image/simd.h"

typedef struct vcolor {
    vfloat red, green, blue, alpha;
} vcolor;

RFX_INLINE vcolor v_channels(vword pixels)
{
    return (vcolor){v_to_float((vint)(pixels & 0xff)), v_to_float((vint)(pixels >> 8 & 0xff)),
                    v_to_float((vint)(pixels >> 16 & 0xff)), v_to_float((vint)(pixels >> 24))};
}

/* Leaves the alpha alone. */
RFX_INLINE vcolor v_scale_color(vcolor color, vfloat by)
{
    return (vcolor){color.red * by, color.green * by, color.blue * by, color.alpha};
}

RFX_INLINE vcolor v_premultiply(vcolor color)
{
    return v_scale_color(color, color.alpha * (1.0f / 255));
}

RFX_INLINE vword v_round(vfloat channel)
{
    return (vword)v_to_int(channel + 0.5f);
}

RFX_INLINE vword v_opaque_pixels(vcolor color)
{
    return v_round(color.red) | v_round(color.green) << 8 | v_round(color.blue) << 16 | RFX_BLACK;
}

/* No premultiplied channel may be more than its alpha. */
RFX_INLINE vword v_straight_pixels(vcolor color)
{
    const vword alpha = v_round(color.alpha);
    const vword pixels =
        v_opaque_pixels(v_scale_color(color, 255 / v_max(color.alpha, v_real(0.25f))));
    return pixels & (alpha << 24 | 0xffffff) & (vword)(alpha != 0);
}

/* Three planes are opaque. */
RFX_INLINE vcolor v_load_planes(rfx_planar_row row, int planes, int x)
{
    const float *at = row.values + x;
    return (vcolor){(vfloat)v_load(at), (vfloat)v_load(at + row.stride),
                    (vfloat)v_load(at + 2 * row.stride),
                    planes > 3 ? (vfloat)v_load(at + 3 * row.stride) : v_real(255)};
}

RFX_INLINE void v_store_planes(rfx_planar_row row, int planes, int x, vcolor color)
{
    float *at = row.values + x;
    v_store(at, (vword)color.red);
    v_store(at + row.stride, (vword)color.green);
    v_store(at + 2 * row.stride, (vword)color.blue);
    if (planes > 3)
        v_store(at + 3 * row.stride, (vword)color.alpha);
}

#endif
