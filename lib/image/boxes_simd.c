/* The area filter along one row: prefix sums of a band of rows, and the means of boxes on them. */
#include "image/footprint_simd.h"

/* So many vectors of each row are read together, so that a tall band is read in whole cache lines.
 */
enum { STRIP_VECTORS = 4, STRIP = STRIP_VECTORS * LANES };
_Static_assert((int)STRIP <= RFX_ROW_PADDING, "a strip may start at a picture's last texel");

RFX_INLINE void mean_of_rows(wide_pixels means[STRIP_VECTORS], const rfx_row_band *band, int x,
                             bool opaque)
{
    vhalves red_blue[STRIP_VECTORS] = {{0}}, green_alpha[STRIP_VECTORS] = {{0}};
    for (int row = 0; row < band->count; row++) {
        const vhalves weight = (vhalves)v_splat((uint32_t)band->weights[row] * 0x10001);
#pragma GCC unroll 4
        for (int i = 0; i < STRIP_VECTORS; i++) {
            const wide_pixels texels = widened(v_load(band->rows[row] + x + i * LANES), opaque);
            red_blue[i] += v_weighted((vhalves)texels.red_blue, weight);
            green_alpha[i] += v_weighted((vhalves)texels.green_alpha, weight);
        }
    }
    for (int i = 0; i < STRIP_VECTORS; i++)
        means[i] = (wide_pixels){(vword)red_blue[i], (vword)green_alpha[i]};
}

/* Halved channels keep the longest sum within 31 bits. */
RFX_INLINE void add_up(rfx_prefix_sum *sums, rfx_prefix_sum *running, wide_pixels means)
{
    const vword rb = (vword)((vhalves)means.red_blue >> 1),
                ga = (vword)((vhalves)means.green_alpha >> 1);
    vfloat texels[4] = {(vfloat)(rb & 0xffff), (vfloat)(ga & 0xffff), (vfloat)(rb >> 16),
                        (vfloat)(ga >> 16)};
    v_transpose(texels);
#pragma GCC unroll 16
    for (int lane = 0; lane < LANES; lane++) {
        rfx_prefix_sum texel;
        v_store_four(&texel, texels[lane % 4], lane / 4);
        sums[lane] = *running += texel;
    }
}

/* Entry i + 1 sums the texels before texel i. An extra texel at each end holds the edge's value,
 * and a mirrored band is followed by its reverse. */
static void sum_band(rfx_prefix_sum *sums, const rfx_row_band *band, int width, rfx_edge edge)
{
    rfx_prefix_sum running = {0};
    for (int x = 0; x < width; x += STRIP) {
        wide_pixels means[STRIP_VECTORS];
        if (band->opaque)
            mean_of_rows(means, band, x, true);
        else
            mean_of_rows(means, band, x, false);
        for (int i = 0; i < STRIP_VECTORS && x + i * LANES < width; i++)
            add_up(sums + x + i * LANES + 2, &running, means[i]);
    }
    const rfx_prefix_sum none = {0}, whole = sums[width + 1];
    sums[1] = none;
    sums[0] = edge == RFX_EDGE_CLAMP ? -sums[2] : none;
    sums[width + 2] = whole + (edge == RFX_EDGE_CLAMP ? whole - sums[width] : none);
    for (int i = 0; edge == RFX_EDGE_MIRROR && i < width; i++)
        sums[width + 2 + i] = 2 * whole - sums[width - i];
}

/* A vector of boxes. Each side is the offset of its texel's sums, and the part of that texel before
 * it. */
typedef struct box_sides {
    uint32_t offsets[2][LANES];
    vfloat parts[2];
    vfloat laps, per_width;
} box_sides;

typedef enum box_range { INSIDE_PICTURE, PAST_AN_EDGE, ACROSS_REPEATS } box_range;

/* A slice's footprint is a trapezium, approximated by a box of the same variance. */
RFX_INLINE vfloat box_widths(const rfx_boxes *walk, rfx_ramp centres, vfloat x)
{
    const vfloat shear = along(walk->shear, x);
    return v_max(v_sqrt(shear * shear + centres.step * centres.step), v_real(walk->narrowest));
}

RFX_INLINE void place_boxes(box_sides *places, const rfx_boxes *walk, rfx_ramp centres, int first,
                            float period, box_range reach)
{
    const vfloat x = v_to_float(v_lane_numbers() + first),
                 half = 0.5f * box_widths(walk, centres, x);
    const vfloat sides[2] = {along(centres, x) - half, along(centres, x) + half};
    const bool repeats = reach == ACROSS_REPEATS;
    vfloat laps[2];
    for (int i = 0; i < 2; i++) {
        laps[i] = repeats ? v_floor(sides[i] * (1 / period)) : v_real(0);
        const vfloat in_lap = repeats ? sides[i] - laps[i] * period : sides[i];
        const vfloat texel = reach == INSIDE_PICTURE ? v_floor(in_lap)
                                                     : v_clamp(v_floor(in_lap), repeats ? 0 : -1,
                                                               period - (float)repeats);
        v_store(places->offsets[i],
                (vword)v_to_int(texel) * (uint32_t)sizeof(rfx_prefix_sum) +
                    (reach == INSIDE_PICTURE ? 0 : (uint32_t)sizeof(rfx_prefix_sum)));
        places->parts[i] = in_lap - texel;
    }
    if (repeats)
        places->laps = laps[1] - laps[0];
    places->per_width = 1.0f / (sides[1] - sides[0]);
}

/* Each group of four lanes holds the channels of one pixel: that group's lane `k` in `places`. */
RFX_INLINE vfloat box_means(const rfx_prefix_sum *band, const box_sides *places, int k, vfloat lap,
                            bool crosses_laps)
{
    vword before[2];
    vfloat parts[2];
    for (int i = 0; i < 2; i++) {
        before[i] = (vword)v_load_fours((const char *)band, places->offsets[i] + k);
        const vword after = (vword)v_load_fours((const char *)(band + 1), places->offsets[i] + k);
        parts[i] = to_float(after - before[i]) * v_of_each_four(places->parts[i], k);
    }
    vfloat sum = to_float(before[1] - before[0]);
    if (crosses_laps)
        sum += v_of_each_four(places->laps, k) * lap;
    return (sum + (parts[1] - parts[0])) * v_of_each_four(places->per_width, k);
}

typedef struct batch_sums {
    vfloat fours[BATCH_VECTORS][4];
} batch_sums;

RFX_INLINE void add_boxes(batch_sums *sums, const rfx_boxes *walk, int slice, rfx_ramp centres,
                          int first, int period, box_range reach)
{
    static const uint32_t same_place[LANES];
    const rfx_prefix_sum *band = walk->sums[slice];
    const vfloat lap = to_float((vword)v_load_fours((const char *)(band + period + 1), same_place));
    box_sides places[BATCH_VECTORS];
    for (int i = 0; i < BATCH_VECTORS; i++)
        place_boxes(&places[i], walk, centres, first + i * LANES, (float)period, reach);
    for (int i = 0; i < BATCH_VECTORS; i++)
#pragma GCC unroll 4
        for (int k = 0; k < 4; k++)
            sums->fours[i][k] += box_means(band + (reach == INSIDE_PICTURE), &places[i], k, lap,
                                           reach == ACROSS_REPEATS);
}

static void add_slice(batch_sums *sums, const rfx_boxes *walk, int slice, int first)
{
    const int period = walk->width * (walk->edge == RFX_EDGE_MIRROR ? 2 : 1);
    const bool repeats = rfx_edge_repeats(walk->edge);
    const vfloat ends = v_to_float((v_lane_numbers() & 1) * (BATCH - 1) + first);
    rfx_ramp centres = walk->centres[slice];
    const vfloat middles = along(centres, ends),
                 margins = 0.5f * box_widths(walk, centres, ends) + 2 * walk->narrowest;
    const float start = repeats ? v_floor(middles / (float)period)[0] * (float)period : 0;
    if (v_all((middles - margins > start) & (middles + margins < start + (float)period))) {
        centres.first -= start;
        add_boxes(sums, walk, slice, centres, first, period, INSIDE_PICTURE);
    } else if (repeats) {
        add_boxes(sums, walk, slice, centres, first, period, ACROSS_REPEATS);
    } else {
        add_boxes(sums, walk, slice, centres, first, period, PAST_AN_EDGE);
    }
}

static void boxes(rfx_pixel *out, const rfx_boxes *walk, int count)
{
    const float unit = (float)(walk->slices * RFX_WIDE_OPAQUE) / 2;
    for (int first = 0; first < count; first += BATCH) {
        batch_sums sums = {0};
        for (int slice = 0; slice < walk->slices; slice++)
            add_slice(&sums, walk, slice, first);
        for (int i = 0, x = first; i < BATCH_VECTORS && x < count; i++, x += LANES) {
            v_transpose(sums.fours[i]);
            v_store_some(out + x, from_sums(sums.fours[i], unit), count - x);
        }
    }
}

const rfx_box_kernels RFX_SIMD_NAME(rfx_box_kernels) = {sum_band, boxes};
