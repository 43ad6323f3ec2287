#include "media/convert/color_map.h"

#include "image/simd.h"

/* HDR light is unchanged up to this fraction of white, and compressed above it. */
#define KNEE 0.5f

typedef uint16_t vcoded __attribute__((vector_size(2 * LANES)));

RFX_INLINE vfloat light_at(const rfx_color_map *map, const uint16_t *plane)
{
    vcoded coded;
    memcpy(&coded, plane, sizeof coded);
    return (vfloat)v_gather((const uint32_t *)map->light,
                            __builtin_convertvector(coded, vword) % RFX_CODED_LEVELS);
}

RFX_INLINE vword level_of(vfloat light)
{
    return (vword)v_to_int(v_min(v_max(light, v_real(0)), v_real(1)) * (RFX_LIGHT_LEVELS - 1) +
                           0.5f);
}

RFX_INLINE vword encoded(const rfx_color_map *map, vfloat light)
{
    const vword level = level_of(light);
    return v_gather((const uint32_t *)map->encoded, level / 4) >> level % 4 * 8 & 0xff;
}

RFX_INLINE vfloat dot(const float weights[3], const vfloat light[3])
{
    return weights[0] * light[0] + weights[1] * light[1] + weights[2] * light[2];
}

/* One gain for all three channels, so that a highlight keeps its hue. */
void RFX_SIMD_NAME(rfx_color_map_row)(const rfx_color_map *map, const uint16_t *const planes[3],
                                      rfx_pixel *out, int count)
{
    static const float luminance[3] = {0.2627f, 0.6780f, 0.0593f};
    for (int x = 0; x < count; x += LANES) {
        vfloat in[3], light[3], gain = v_real(1);
        for (int c = 0; c < 3; c++)
            in[c] = light_at(map, planes[c] + x);
        for (int c = 0; c < 3; c++)
            light[c] = dot(map->to_bt709.rows[c], in);
        if (map->transfer == AVCOL_TRC_ARIB_STD_B67)
            gain = (vfloat)v_gather((const uint32_t *)map->hlg_gain, level_of(dot(luminance, in)));
        const vfloat brightest = gain * v_max(v_max(light[0], light[1]), light[2]),
                     excess = brightest - KNEE;
        if (map->is_hdr && v_any(excess > 0))
            gain = v_choose(excess > 0,
                            gain * (KNEE + (1 - KNEE) * excess / (excess + 1 - KNEE)) / brightest,
                            gain);
        vword pixels = v_splat(RFX_BLACK);
        for (int c = 0; c < 3; c++)
            pixels |= encoded(map, gain * light[c]) << 8 * c;
        v_store_some(out + x, pixels, count - x);
    }
}
