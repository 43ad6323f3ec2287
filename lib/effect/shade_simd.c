#include "effect/shade.h"
#include "image/pixels_simd.h"

enum { FRACTION_BITS = 7 };

/* Steps of a low-discrepancy sequence, in 2^-32, which spread the dither evenly. */
#define DITHER_ACROSS 3242174889u
#define DITHER_DOWN 2447445414u

RFX_INLINE vhalves darkened(vhalves bytes, vhalves loss, vhalves dither)
{
    const vhalves fine = bytes << FRACTION_BITS;
    return (fine - v_weighted(fine, loss) + dither) >> FRACTION_BITS;
}

static void vignette(rfx_pixel *out, const rfx_pixel *below, int count, const rfx_vignette_row *row)
{
    const float first = row->first, step = row->step, down = row->down * row->down,
                strength = row->strength * INT16_MAX;
    vword phase =
        (vword)(v_lane_numbers() + row->x) * DITHER_ACROSS + (uint32_t)row->y * DITHER_DOWN;
    for (int x = 0; x < count; x += LANES, phase += LANES * DITHER_ACROSS) {
        const vfloat across = first + v_to_float(v_lane_numbers() + x) * step;
        const vfloat q = v_min(across * across + down, v_real(1));
        const vword loss = (vword)v_to_int(strength * q * q * (3 - 2 * q)),
                    pixels = v_load(below + x);
        const vhalves dither = both_halves(phase >> (32 - FRACTION_BITS));
        v_store_some(out + x,
                     (vword)(darkened(even_bytes(pixels), both_halves(loss), dither) |
                             darkened(odd_bytes(pixels), (vhalves)loss, dither) << 8),
                     count - x);
    }
}

/* The change is smaller than the way to black or to white, so nothing is clipped. */
RFX_INLINE vhalves grained(vhalves bytes, vhalves noise)
{
    return bytes + v_weighted(bytes * (255 - bytes), noise);
}

static void grain(rfx_pixel *out, const rfx_pixel *below, int count, const uint32_t *noise,
                  int first, int strength)
{
    const vhalves gain = both_halves(v_splat((uint16_t)strength));
    for (int x = 0; x < count; x += LANES) {
        const vword pixels = v_load(below + x);
        const uint32_t *texels = noise + ((first + x) & (RFX_NOISE_SIDE - 1));
        /* The next row reads the next line, and a patch is too narrow for the CPU to see that. */
        __builtin_prefetch(texels + RFX_NOISE_STRIDE);
        const vhalves scaled = v_weighted((vhalves)v_load(texels), gain);
        v_store_some(out + x,
                     (vword)(grained(even_bytes(pixels), scaled) |
                             grained(odd_bytes(pixels), (vhalves)((vword)scaled & 0xffff)) << 8),
                     count - x);
    }
}

const rfx_shade_kernels RFX_SIMD_NAME(rfx_shade_kernels) = {vignette, grain};
