#include "effect/crt_kernels.h"
#include "image/simd.h"

RFX_INLINE vfloat load(const float *from)
{
    return (vfloat)v_load(from);
}

RFX_INLINE vfloat absolute(vfloat v)
{
    return (vfloat)((vword)v & INT32_MAX);
}

RFX_INLINE vfloat smoothstep(vfloat t)
{
    t = v_clamp(t, 0, 1);
    return t * t * (3 - (t + t));
}

RFX_INLINE vfloat mix(vfloat a, vfloat b, vfloat share)
{
    return a + (b - a) * share;
}

/* Within 0.0001. */
RFX_INLINE vfloat cosine(vfloat turns)
{
    const vfloat near = turns - v_floor(turns + 0.5f), s = near * near;
    return (((46.30503f * s - 82.69918f) * s + 64.71413f) * s - 19.73279f) * s + 0.9999711f;
}

/* Linear light as an sRGB byte. The polynomial is within a quarter of a level. */
RFX_INLINE vword encode(vfloat light)
{
    light = v_clamp(light, 0, 1);
    const vfloat s = v_sqrt(light);
    const vfloat curved =
        (((-78.94166f * s + 214.9069f) * s - 240.9324f) * s + 369.2121f) * s - 9.436098f;
    return (vword)v_to_int(v_choose(light < 0.0031308f, light * (12.92f * 255), curved) + 0.5f);
}

static void spread(float *out, const float *in, ptrdiff_t step, const float *weights, int count)
{
    for (int x = 0; x < count; x += LANES) {
        vfloat sum = load(in + x) * weights[0];
#pragma GCC unroll 8
        for (int i = 1; i <= RFX_CRT_GLOW_REACH; i++)
            sum += (load(in + x - i * step) + load(in + x + i * step)) * weights[i];
        v_store(out + x, (vword)sum);
    }
}

RFX_INLINE vfloat pick(const float *texels, vword index)
{
    return (vfloat)v_permute2(v_load(texels), v_load(texels + LANES), index);
}

static void sweep(float *out, size_t stride, int width, const rfx_crt_sweep *given)
{
    const rfx_crt_sweep line = *given;
    const float slope = 0.5f / line.spot;
    for (int x = 0; x < width; x += LANES) {
        const vfloat at = v_clamp(line.start + v_to_float(v_lane_numbers() + x) * line.step, 0,
                                  (float)line.texels - 0.5f);
        const vint texel = v_to_int(at);
        const vword index = (vword)(texel - texel[0]);
        const vfloat within = at - v_to_float(texel);
        /* The shares of the spot that fall on the texels before and after. */
        const vfloat before = smoothstep(0.5f - within * slope),
                     after = smoothstep(0.5f - (1 - within) * slope);
        const vint is_late = within >= 0.5f;
        const vword pair = index - (vword)is_late;
        const vfloat share = v_choose(is_late, within - 0.5f, within + 0.5f);
        for (size_t c = 0; c < (size_t)line.channels; c++) {
            const float *signal = line.signal + c * line.signal_stride + texel[0],
                        *glow = signal + RFX_CRT_GLOW * line.signal_stride;
            const vfloat own = pick(signal, index);
            v_store(out + c * stride + x, (vword)(own + (pick(signal - 1, index) - own) * before +
                                                  (pick(signal + 1, index) - own) * after));
            v_store(out + (RFX_CRT_GLOW + c) * stride + x,
                    (vword)mix(pick(glow - 1, pair), pick(glow, pair), share));
        }
    }
}

/* What each lane has of the lines above and below it, for each channel. */
typedef struct line_pair {
    vfloat direct[2][4], glow[4];
    vfloat share; /* of the lower line */
} line_pair;

RFX_INLINE const float *swept_line(const rfx_crt_raster *raster, int line)
{
    return raster->lines + (size_t)(line & raster->slot_mask) * RFX_CRT_PLANES * raster->stride;
}

/* The lanes of a curved row may lie on more than one pair, though they seldom do. */
RFX_INLINE line_pair read_lines(const rfx_crt_raster *raster, int x, vfloat at, size_t channels)
{
    at = v_clamp(at, 0, (float)raster->last_line);
    const vint lines = v_to_int(at);
    const vfloat within = at - v_to_float(lines);
    const size_t stride = raster->stride, to_glow = RFX_CRT_GLOW * stride;
    line_pair pair = {.share = smoothstep((within - 0.5f) * raster->blend + 0.5f)};
    for (unsigned left = (1u << LANES) - 1; left;) {
        const int line = lines[__builtin_ctz(left)];
        const vint is_here = lines == line;
        const float *upper = swept_line(raster, line) + x,
                    *lower = swept_line(raster, line + (line < raster->last_line)) + x;
#pragma GCC unroll 4
        for (size_t c = 0; c < channels; c++, upper += stride, lower += stride) {
            const vfloat glow = mix(load(upper + to_glow), load(lower + to_glow), within);
            pair.direct[0][c] = v_choose(is_here, load(upper) * raster->direct, pair.direct[0][c]);
            pair.direct[1][c] = v_choose(is_here, load(lower) * raster->direct, pair.direct[1][c]);
            pair.glow[c] = v_choose(is_here, glow * (1 - raster->direct), pair.glow[c]);
        }
        left &= ~v_bits(is_here);
    }
    return pair;
}

/* Dim light is a narrow beam on black, and bright light is white with a narrow gap. Both patterns
 * have a mean of 0, so the light is only moved. `scale` undoes its premultiplication. */
RFX_INLINE vfloat shape(vfloat direct, vfloat glow, vfloat scale, vfloat narrow, vfloat wide)
{
    const vfloat total = direct + glow, level = total * scale;
    return total + direct * (1 - level) * mix(narrow, wide, level);
}

RFX_INLINE vfloat inverse(vfloat alpha)
{
    return 1 / v_max(alpha, v_real(1e-6f));
}

/* How much of each pixel is on the glass, from its distance to a rounded rectangle. */
RFX_INLINE vfloat cover(const rfx_crt_raster *raster, vfloat x, vfloat y)
{
    const vfloat v = y * (1 / raster->half_height);
    const vfloat across = absolute(x) * (1 + raster->bow_across * v * v) -
                          (raster->half_width - raster->corner),
                 down = absolute(y) - (raster->half_height - raster->corner);
    const vfloat most = v_max(across, down);
    if (v_all(most < -raster->softness))
        return v_real(1);
    const vfloat a = v_max(across, v_real(0)), b = v_max(down, v_real(0));
    const vfloat outside = v_sqrt(a * a + b * b) + v_min(most, v_real(0)) - raster->corner;
    return smoothstep((0.5f - outside) / raster->softness);
}

RFX_INLINE void shade_row(rfx_pixel *out, const rfx_crt_raster *given, float row, bool is_opaque)
{
    const rfx_crt_raster raster = *given;
    const float to_u = 1 / raster.half_width;
    for (int x = 0; x < raster.width; x += LANES) {
        const vfloat across = raster.left + v_to_float(v_lane_numbers() + x), u = across * to_u;
        const vfloat down = row * (1 + raster.bow_down * v_min(u * u, v_real(1))),
                     line = raster.middle_line + down * raster.lines_to_a_pixel;
        const line_pair pair = read_lines(&raster, x, line, is_opaque ? 3 : 4);

        const float *mask = raster.mask + x;
        const vfloat wave = cosine((line - raster.first_beam) * raster.beams_to_a_line +
                                   load(mask + RFX_CRT_STAGGER * raster.stride));
        const vfloat even = 1 + raster.overtone * (2 * wave * wave - 1), odd = raster.depth * wave;
        const vfloat beam = even + odd, gap = even - odd, glass = cover(&raster, across, down);

        vfloat upper_scale = v_real(1), lower_scale = v_real(1), scale = glass * glass;
        vword pixel = v_splat(RFX_BLACK);
        if (!is_opaque) {
            const vfloat direct = mix(pair.direct[0][3], pair.direct[1][3], pair.share),
                         own = direct * (1 / raster.direct), glow = pair.glow[3];
            upper_scale = inverse(pair.direct[0][3] + glow);
            lower_scale = inverse(pair.direct[1][3] + glow);
            scale = inverse(direct + glow);
            pixel = (vword)v_to_int(v_clamp((own + glow * (1 - own)) * glass, 0, 1) * 255 + 0.5f)
                    << 24;
        }
#pragma GCC unroll 3
        for (size_t c = 0; c < 3; c++) {
            const vfloat phosphor = load(mask + c * raster.stride);
            const vfloat narrow = beam * (1 + phosphor) - 1, wide = 1 - gap * (1 - phosphor);
            const vfloat upper = shape(pair.direct[0][c], pair.glow[c], upper_scale, narrow, wide),
                         lower = shape(pair.direct[1][c], pair.glow[c], lower_scale, narrow, wide);
            pixel |= encode(mix(upper, lower, pair.share) * scale) << (uint32_t)(8 * c);
        }
        v_store_some(out + x, is_opaque ? pixel : pixel & (vword)(pixel >> 24 != 0),
                     raster.width - x);
    }
}

static void shade(rfx_pixel *out, const rfx_crt_raster *raster, float y)
{
    if (raster->is_opaque)
        shade_row(out, raster, y, true);
    else
        shade_row(out, raster, y, false);
}

const rfx_crt_kernels RFX_SIMD_NAME(rfx_crt_kernels) = {spread, sweep, shade};
