/* SIMD versions of kernels_c.c. A row's last few pixels go to the C kernel. */
#include "image/footprint.h"
#include "image/pixels_simd.h"

#include <stdlib.h>

/* How far apart the texels of one vector lie, which decides the cheapest way to fetch them. */
typedef enum spread { FOUR_TEXELS, ONE_VECTOR, TWO_VECTORS, SCATTERED } spread;

/* The 64-bit positions of LANES pixels, held in 32-bit lanes as offsets from the lowest. */
typedef struct row_walk {
    rfx_fixed lowest, stride;
    vword whole_offset;
    vint fraction_offset, fraction; /* top bit flipped, so that a signed compare finds a carry */
} row_walk;

#define TOP_BIT 0x80000000u

RFX_INLINE row_walk walk_from(rfx_fixed start, rfx_fixed step)
{
    const rfx_fixed back = step < 0 ? (LANES - 1) * step : 0;
    row_walk walk = {.lowest = start + back, .stride = LANES * step};
    for (int lane = 0; lane < LANES; lane++) {
        const rfx_fixed offset = lane * step - back;
        walk.whole_offset[lane] = (uint32_t)(offset >> 32);
        walk.fraction_offset[lane] = (int32_t)((uint32_t)offset ^ TOP_BIT);
    }
    walk.fraction = (vint)((vword)walk.fraction_offset + (uint32_t)walk.lowest);
    return walk;
}

RFX_INLINE void walk_on(row_walk *walk)
{
    walk->lowest += walk->stride;
    walk->fraction = (vint)((vword)walk->fraction + (uint32_t)walk->stride);
}

RFX_INLINE vword fetch(const uint32_t *row, const row_walk *walk, spread reach)
{
    const uint32_t *first = row + (walk->lowest >> 32);
    const vword index = walk->whole_offset - (vword)(walk->fraction < walk->fraction_offset);
    if (reach == FOUR_TEXELS)
        return v_pick(first, index);
    if (reach == ONE_VECTOR)
        return v_permute(v_load(first), index);
    if (reach == TWO_VECTORS)
        return v_permute2(v_load(first), v_load(first + LANES), index);
    return v_gather(first, index);
}

static spread spread_of(rfx_fixed step)
{
    const rfx_fixed distance = llabs(step);
    if (distance * (LANES - 1) <= 3 * RFX_FIXED_ONE)
        return FOUR_TEXELS;
    if (distance <= RFX_FIXED_ONE)
        return ONE_VECTOR;
    return distance <= 2 * RFX_FIXED_ONE ? TWO_VECTORS : SCATTERED;
}

/* Calls a loop with its spread as a constant, so that the compiler specialises it. */
#define WALK(loop, out, row, count, start, step)                        \
    do {                                                                \
        if (spread_of(step) == FOUR_TEXELS)                             \
            loop(out, row, count, walk_from(start, step), FOUR_TEXELS); \
        else if (spread_of(step) == ONE_VECTOR)                         \
            loop(out, row, count, walk_from(start, step), ONE_VECTOR);  \
        else if (spread_of(step) == TWO_VECTORS)                        \
            loop(out, row, count, walk_from(start, step), TWO_VECTORS); \
        else                                                            \
            loop(out, row, count, walk_from(start, step), SCATTERED);   \
    } while (0)

RFX_INLINE void nearest_loop(rfx_pixel *out, const rfx_pixel *row, int count, row_walk walk,
                             spread reach)
{
    for (int i = 0; i < count; i += LANES, walk_on(&walk))
        v_store(out + i, fetch(row, &walk, reach));
}

static void nearest(rfx_pixel *out, const rfx_pixel *row, int count, rfx_fixed start,
                    rfx_fixed step)
{
    const int done = count - count % LANES;
    /* On AMD, glibc's memcpy is ten times slower if source and target alias modulo 4 KiB. */
    if (step == RFX_FIXED_ONE)
        for (int i = 0; i < done; i += LANES)
            v_store(out + i, v_load(row + (start >> 32) + i));
    else
        WALK(nearest_loop, out, row, done, start, step);
    rfx_kernels_c.nearest(out + done, row, count - done, start + done * step, step);
}

static void widen(rfx_wide_row out, const rfx_pixel *upper, const rfx_pixel *lower, int count,
                  int weight)
{
    const vhalves weights = both_halves(v_splat((uint32_t)weight));
    int i = 0;
    for (; i + LANES <= count; i += LANES) {
        const vword a = v_load(upper + i), b = v_load(lower + i);
        v_store(out.red_blue + i, lerp(wide_red_blue(a), wide_red_blue(b), weights));
        v_store(out.green_alpha + i, lerp(wide_green_alpha(a), wide_green_alpha(b), weights));
    }
    rfx_kernels_c.widen(rfx_wide_row_advance(out, i), upper + i, lower + i, count - i, weight);
}

RFX_INLINE vword fetch_between(const uint32_t *row, const row_walk *walk, spread reach)
{
    const vword weight = ((vword)walk->fraction ^ TOP_BIT) >> (32 - RFX_WEIGHT_BITS);
    return lerp(fetch(row, walk, reach), fetch(row + 1, walk, reach), both_halves(weight));
}

RFX_INLINE void linear_loop(rfx_pixel *out, rfx_wide_row row, int count, row_walk walk,
                            spread reach)
{
    for (int i = 0; i < count; i += LANES, walk_on(&walk))
        v_store(out + i, straightened(fetch_between(row.red_blue, &walk, reach),
                                      fetch_between(row.green_alpha, &walk, reach)));
}

static void linear(rfx_pixel *out, rfx_wide_row row, int count, rfx_fixed start, rfx_fixed step)
{
    const int done = count - count % LANES;
    WALK(linear_loop, out, row, done, start, step);
    rfx_kernels_c.linear(out + done, row, count - done, start + done * step, step);
}

RFX_INLINE vword weighted_mean(vword a, vword a_weight, vword b, vword b_weight)
{
    const vfloat total = to_float(a_weight + b_weight), share = 1.0f / v_max(total, v_real(1));
    const vword alpha = nearest_whole(total * (1.0f / 255));
    vword result = alpha << 24;
    /* These products stay below 2^24, so floats hold them exactly. */
    for (int shift = 0; shift < 24; shift += 8)
        result |= nearest_whole((to_float(a >> shift & 0xff) * to_float(a_weight) +
                                 to_float(b >> shift & 0xff) * to_float(b_weight)) *
                                share)
                  << shift;
    return result & (vword)(alpha != 0);
}

RFX_INLINE vword laid_over(vword below, vword above)
{
    const vword alpha = above >> 24;
    const vint opaque = alpha == 255, hidden = alpha == 0;
    if (v_all(opaque | hidden))
        return v_select(opaque, above, below);
    if (v_all(below >> 24 == 255))
        return between(below, above, alpha) | RFX_BLACK;
    return v_select(hidden, below,
                    weighted_mean(above, alpha * 255, below, (below >> 24) * (255 - alpha)));
}

static void over(rfx_pixel *below, const rfx_pixel *above, int count)
{
    int i = 0;
    for (; i + LANES <= count; i += LANES)
        v_store(below + i, laid_over(v_load(below + i), v_load(above + i)));
    rfx_kernels_c.over(below + i, above + i, count - i);
}

RFX_INLINE vhalves blended(rfx_blend mode, vhalves below, vhalves above)
{
    const vhalves sum = below + above, product = over_255(below * above);
    if (mode == RFX_BLEND_ADD)
        return (sum | -(sum >> 8)) & 255;
    return mode == RFX_BLEND_MULTIPLY ? product : sum - product;
}

static void blend(rfx_pixel *out, const rfx_pixel *below, const rfx_pixel *above, int count,
                  rfx_blend mode, int opacity)
{
    int i = 0;
    for (; i + LANES <= count; i += LANES) {
        const vword top = v_load(above + i), bottom = v_load(below + i);
        vword color = top;
        if (mode != RFX_BLEND_NORMAL)
            color = between(top,
                            (vword)(blended(mode, even_bytes(bottom), even_bytes(top)) |
                                    blended(mode, odd_bytes(bottom), odd_bytes(top)) << 8),
                            bottom >> 24);
        const vhalves alpha = over_255((vhalves)(top >> 24) * (uint16_t)opacity);
        v_store(out + i, (color & ~RFX_BLACK) | (vword)alpha << 24);
    }
    rfx_kernels_c.blend(out + i, below + i, above + i, count - i, mode, opacity);
}

static void mix(rfx_pixel *out, const rfx_pixel *first, const rfx_pixel *second,
                const uint32_t *shares, int count)
{
    int i = 0;
    for (; i + LANES <= count; i += LANES) {
        const vword a = v_load(first + i), b = v_load(second + i), share = v_load(shares + i);
        v_store(out + i, v_all((a & b) >> 24 == 255)
                             ? between(a, b, share)
                             : weighted_mean(b, (b >> 24) * share, a, (a >> 24) * (255 - share)));
    }
    rfx_kernels_c.mix(out + i, first + i, second + i, shares + i, count - i);
}

/* Pixels, or sums of a few, with room above each channel. */
typedef struct split_pixels {
    vword red_blue, green_alpha;
} split_pixels;

RFX_INLINE split_pixels split(const rfx_pixel *pixels)
{
    const vword v = v_load(pixels);
    return (split_pixels){v & EVEN_BYTES, (vword)((vhalves)v >> 8)};
}

RFX_INLINE vint dot(split_pixels pixels, int red, int green, int blue)
{
    return v_dot(pixels.red_blue, v_splat((uint16_t)red | (uint32_t)(uint16_t)blue << 16)) +
           v_dot(pixels.green_alpha, v_splat((uint16_t)green));
}

RFX_INLINE vword luma(split_pixels pixels)
{
    return (vword)((dot(pixels, RFX_Y_RED, RFX_Y_GREEN, RFX_Y_BLUE) + RFX_LUMA_OFFSET) >>
                   RFX_LUMA_SHIFT);
}

RFX_INLINE vword chroma(split_pixels blocks, int red, int green, int blue)
{
    return (vword)((dot(blocks, red, green, blue) + RFX_CHROMA_OFFSET) >> RFX_CHROMA_SHIFT);
}

static void to_yuv(rfx_yuv_rows out, const rfx_pixel *upper, const rfx_pixel *lower, int count)
{
    enum { BLOCK = 4 * LANES };
    int i = 0;
    for (; i + BLOCK <= count; i += BLOCK) {
        vword upper_luma[4], lower_luma[4], u_then_v[4];
        split_pixels columns[4];
        for (int k = 0; k < 4; k++) {
            const split_pixels a = split(upper + i + k * LANES), b = split(lower + i + k * LANES);
            upper_luma[k] = luma(a);
            lower_luma[k] = luma(b);
            columns[k] = (split_pixels){a.red_blue + b.red_blue, a.green_alpha + b.green_alpha};
        }
        for (int k = 0; k < 2; k++) {
            const split_pixels left = columns[2 * k], right = columns[2 * k + 1];
            const split_pixels blocks = {v_pair_sums(left.red_blue, right.red_blue),
                                         v_pair_sums(left.green_alpha, right.green_alpha)};
            u_then_v[k] = chroma(blocks, RFX_U_RED, RFX_U_GREEN, RFX_U_BLUE);
            u_then_v[k + 2] = chroma(blocks, RFX_V_RED, RFX_V_GREEN, RFX_V_BLUE);
        }
        v_store(out.upper + i, v_to_bytes(upper_luma));
        v_store(out.lower + i, v_to_bytes(lower_luma));
        const vword bytes = v_to_bytes(u_then_v);
        memcpy(out.u + i / 2, &bytes, BLOCK / 2);
        memcpy(out.v + i / 2, (const uint8_t *)&bytes + BLOCK / 2, BLOCK / 2);
    }
    const rfx_yuv_rows rest = {out.upper + i, out.lower + i, out.u + i / 2, out.v + i / 2};
    rfx_kernels_c.to_yuv(rest, upper + i, lower + i, count - i);
}

static void to_bytes(uint8_t *out, const uint32_t *indices, int count)
{
    int i = 0;
    for (; i + 4 * LANES <= count; i += 4 * LANES) {
        vword words[4];
        for (int k = 0; k < 4; k++)
            words[k] = v_load(indices + i + k * LANES);
        v_store(out + i, v_to_bytes(words));
    }
    rfx_kernels_c.to_bytes(out + i, indices + i, count - i);
}

const rfx_kernels RFX_SIMD_NAME(rfx_kernels) = {
    .nearest = nearest,
    .widen = widen,
    .linear = linear,
    .over = over,
    .blend = blend,
    .mix = mix,
    .to_yuv = to_yuv,
    .to_bytes = to_bytes,
    .boxes = &RFX_SIMD_NAME(rfx_box_kernels),
    .taps = &RFX_SIMD_NAME(rfx_tap_kernels),
};
