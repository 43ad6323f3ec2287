#include "base/common.h"
#include "image/footprint.h"
#include "image/pixels_simd.h"

RFX_INLINE vfloat along(rfx_ramp slope, vfloat x)
{
    return slope.first + slope.step * x;
}

/* `unit` is an opaque pixel's alpha. */
RFX_INLINE vword from_sums(const vfloat sums[4], float unit)
{
    const vword alpha = nearest_whole(v_clamp(sums[3] * (255 / unit), 0, 255));
    const vfloat gain = 255.0f / v_max(sums[3], v_real(1));
    vword pixels = alpha << 24;
    for (int c = 0; c < 3; c++)
        pixels |= nearest_whole(v_clamp(sums[c] * gain, 0, 255)) << 8 * c;
    return pixels & (vword)(alpha != 0);
}

typedef struct wide_pixels {
    vword red_blue, green_alpha;
} wide_pixels;

RFX_INLINE wide_pixels widened(vword pixels, bool opaque)
{
    if (!opaque)
        return (wide_pixels){wide_red_blue(pixels), wide_green_alpha(pixels)};
    return (wide_pixels){(vword)(even_bytes(pixels) * 255 >> 1),
                         (vword)(odd_bytes(pixels) * 255 >> 1)};
}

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

/* Pixels per batch. Running each stage over a whole batch avoids pipeline stalls. */
enum { BATCH = 64, BATCH_VECTORS = BATCH / LANES };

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

/* Wraps or clamps a position to within a texel or two of the picture. */
RFX_INLINE vfloat folded(vfloat x, float size, rfx_edge edge)
{
    if (edge == RFX_EDGE_WRAP)
        return x - v_floor(x * (1 / size)) * size;
    if (edge != RFX_EDGE_MIRROR)
        return v_clamp(x, -2, size + 2);
    x -= v_floor(x * (0.5f / size)) * (2 * size);
    return v_min(x, 2 * size - x);
}

/* Clears `seen` for a texel that is transparent because it is outside. */
RFX_INLINE vint texel_for(vint index, int size, rfx_edge edge, vint *seen)
{
    if (edge == RFX_EDGE_WRAP)
        index += ((index < 0) & size) - ((index >= size) & size);
    if (edge == RFX_EDGE_TRANSPARENT)
        *seen &= (index >= 0) & (index < size);
    return v_min_int(v_max_int(index, (vint){0}), (vint){0} + (size - 1));
}

static void points(rfx_pixel *out, const rfx_taps *taps, int count)
{
    const rfx_taps walk = *taps;
    const rfx_picture picture = *walk.picture;
    for (int i = 0; i < count; i += LANES) {
        const vfloat x = v_to_float(v_lane_numbers() + i);
        vint seen_across = ~(vint){0}, seen_down = seen_across;
        const vint column = texel_for(
            v_to_int(v_floor(folded(along(walk.x, x), (float)picture.width, walk.edges.across))),
            picture.width, walk.edges.across, &seen_across);
        const vint row = texel_for(
            v_to_int(v_floor(folded(along(walk.y, x), (float)picture.height, walk.edges.down))),
            picture.height, walk.edges.down, &seen_down);
        v_store_some(out + i,
                     v_select(seen_across & seen_down,
                              v_gather(picture.pixels, (vword)(row * picture.width + column)),
                              v_splat(walk.blank)),
                     count - i);
    }
}

RFX_INLINE wide_pixels lerp_wide(wide_pixels from, wide_pixels to, vhalves weight)
{
    return (wide_pixels){lerp(from.red_blue, to.red_blue, weight),
                         lerp(from.green_alpha, to.green_alpha, weight)};
}

/* A vector of taps. Along each axis, a tap touches the texels on both sides of one border. */
typedef struct tap_places {
    voffsets upper_left;
    vint borders[2];
    vhalves weights[2]; /* of the texel after the border */
    bool is_inside;
} tap_places;

/* `x` counts pixels, and `y` is how far down the pixel the taps lie, from its centre. */
RFX_INLINE void place_taps(tap_places *places, const rfx_taps *taps, vfloat x, float y,
                           bool is_single)
{
    const int sizes[2] = {taps->picture->width, taps->picture->height};
    const rfx_edge edges[2] = {taps->edges.across, taps->edges.down};
    const rfx_ramp centres[2] = {taps->x, taps->y}, downs[2] = {taps->down_x, taps->down_y};
    const float sides[2] = {taps->width, taps->height};
    vfloat margin = v_real(1);
#pragma GCC unroll 2
    for (int axis = 0; axis < 2; axis++) {
        vfloat at = along(centres[axis], x);
        if (!is_single)
            at += along(downs[axis], x) * y;
        at = folded(at, (float)sizes[axis], edges[axis]);
        const vfloat border = v_floor(at + 0.5f),
                     share = v_clamp((at - border) * (1 / sides[axis]) + 0.5f, 0, 1);
        places->weights[axis] = both_halves((vword)v_to_int(share * ((1 << RFX_WEIGHT_BITS) - 1)));
        places->borders[axis] = v_to_int(border);
        margin = v_min(margin, v_min(border, (float)sizes[axis] - border));
    }
    places->is_inside = v_greater_bits(margin, v_real(0)) == (1u << LANES) - 1;
    v_set_offsets(&places->upper_left, ((vword)(places->borders[1] - 1) * (uint32_t)sizes[0] +
                                        (vword)places->borders[0] - 1) *
                                           (uint32_t)sizeof(rfx_pixel));
}

static wide_pixels taps_at_an_edge(const rfx_taps *taps, const tap_places *places)
{
    const rfx_picture *picture = taps->picture;
    wide_pixels rows[2];
    for (int j = 0; j < 2; j++) {
        wide_pixels texels[2];
        for (int i = 0; i < 2; i++) {
            vint seen = ~(vint){0};
            const vint column = texel_for(places->borders[0] + (i - 1), picture->width,
                                          taps->edges.across, &seen),
                       row = texel_for(places->borders[1] + (j - 1), picture->height,
                                       taps->edges.down, &seen);
            const vword index = (vword)(row * picture->width + column);
            texels[i] = widened(v_gather(picture->pixels, index) & (vword)seen, false);
        }
        rows[j] = lerp_wide(texels[0], texels[1], places->weights[0]);
    }
    return lerp_wide(rows[0], rows[1], places->weights[1]);
}

RFX_INLINE wide_pixels taps_inside(const rfx_picture *picture, tap_places *places, bool opaque)
{
    wide_pixels rows[2];
#pragma GCC unroll 2
    for (int j = 0; j < 2; j++) {
        vfloat from_left[4];
        v_load_records_at(rfx_picture_row(picture, j), &places->upper_left, from_left);
        rows[j] = lerp_wide(widened((vword)from_left[0], opaque),
                            widened((vword)from_left[1], opaque), places->weights[0]);
        /* Keeping the offsets for the lower row would take more registers than there are. */
        __asm__("" : "+m"(places->upper_left));
    }
    return lerp_wide(rows[0], rows[1], places->weights[1]);
}

/* The CPU cannot foresee a slanting walk, so it is told what a later row will read. */
RFX_INLINE void prefetch_later_row(const rfx_taps *taps, const tap_places *places)
{
    enum { ROWS_AHEAD = 4, LANES_APART = 4 };
    const intptr_t ahead = (intptr_t)(ROWS_AHEAD * taps->down_y.first) * taps->picture->width +
                           (intptr_t)(ROWS_AHEAD * taps->down_x.first);
    const uintptr_t later = (uintptr_t)taps->picture->pixels + sizeof(rfx_pixel) * (uintptr_t)ahead;
    for (int lane = 0; lane < LANES; lane += LANES_APART)
        // NOLINTNEXTLINE(performance-no-int-to-ptr): it may lie outside the picture
        __builtin_prefetch((const void *)(later + places->upper_left.each[lane]));
}

/* How far tap `index` of `count` lies from its pixel's centre, in pixels. */
RFX_INLINE float tap_offset(int index, int count)
{
    return ((float)index + 0.5f) * (1 / (float)count) - 0.5f;
}

/* The tap in that column and row of the grid, for each pixel of a batch. */
RFX_INLINE void batch_of_taps(wide_pixels found[BATCH_VECTORS], const rfx_taps *taps, int first,
                              int vectors, int column, int row, bool is_single, bool opaque)
{
    const float x = is_single ? 0 : tap_offset(column, taps->across),
                y = tap_offset(row, taps->down);
    tap_places places[BATCH_VECTORS];
    for (int i = 0; i < vectors; i++)
        place_taps(&places[i], taps, v_to_float(v_lane_numbers() + (first + i * LANES)) + x, y,
                   is_single);
    for (int i = 0; i < vectors; i++) {
        if (column == 0 && row == 0)
            prefetch_later_row(taps, &places[i]);
        found[i] = places[i].is_inside ? taps_inside(taps->picture, &places[i], opaque)
                                       : taps_at_an_edge(taps, &places[i]);
    }
}

RFX_INLINE void single_taps(rfx_pixel *out, const rfx_taps *taps, int first, int count, bool opaque)
{
    const int vectors = RFX_CEIL_DIV(count, LANES);
    wide_pixels found[BATCH_VECTORS];
    batch_of_taps(found, taps, first, vectors, 0, 0, true, opaque);
    for (int i = 0; i < vectors; i++)
        v_store_some(out + i * LANES, straightened(found[i].red_blue, found[i].green_alpha),
                     count - i * LANES);
}

RFX_INLINE void grids_of_taps(rfx_pixel *out, const rfx_taps *taps, int first, int count,
                              bool opaque)
{
    const int vectors = RFX_CEIL_DIV(count, LANES);
    vword sums[BATCH_VECTORS][4] = {{{0}}};
    for (int column = 0; column < taps->across; column++) {
        for (int row = 0; row < taps->down; row++) {
            wide_pixels found[BATCH_VECTORS];
            batch_of_taps(found, taps, first, vectors, column, row, false, opaque);
            for (int i = 0; i < vectors; i++) {
                sums[i][0] += found[i].red_blue & 0xffff;
                sums[i][1] += found[i].green_alpha & 0xffff;
                sums[i][2] += found[i].red_blue >> 16;
                sums[i][3] += found[i].green_alpha >> 16;
            }
        }
    }
    for (int i = 0; i < vectors; i++) {
        const vfloat totals[4] = {to_float(sums[i][0]), to_float(sums[i][1]), to_float(sums[i][2]),
                                  to_float(sums[i][3])};
        v_store_some(out + i * LANES,
                     from_sums(totals, (float)(taps->across * taps->down * RFX_WIDE_OPAQUE)),
                     count - i * LANES);
    }
}

RFX_INLINE void taps_in_batches(rfx_pixel *out, const rfx_taps *given, int count, bool opaque)
{
    /* Stores cannot change these copies, so their fields stay in registers. */
    const rfx_picture picture = *given->picture;
    rfx_taps taps = *given;
    taps.picture = &picture;
    for (int first = 0; first < count; first += BATCH) {
        const int length = RFX_MIN(BATCH, count - first);
        if (taps.across * taps.down == 1)
            single_taps(out + first, &taps, first, length, opaque);
        else
            grids_of_taps(out + first, &taps, first, length, opaque);
    }
}

static void taps(rfx_pixel *out, const rfx_taps *walk, int count)
{
    if (walk->picture->opaque)
        taps_in_batches(out, walk, count, true);
    else
        taps_in_batches(out, walk, count, false);
}

RFX_INLINE vword tinted(vword pixels, rfx_pixel tint)
{
    const vword colors = between(pixels, v_splat(tint), v_splat(tint >> 24));
    return ((colors & ~RFX_BLACK) | (pixels & RFX_BLACK)) & (vword)(pixels != 0);
}

static void tint(rfx_pixel *pixels, int count, rfx_pixel color)
{
    int i = 0;
    for (; i + LANES <= count; i += LANES)
        v_store(pixels + i, tinted(v_load(pixels + i), color));
    vword rest = {0};
    memcpy(&rest, pixels + i, (size_t)(count - i) * sizeof *pixels);
    v_store_some(pixels + i, tinted(rest, color), count - i);
}

const rfx_footprints RFX_SIMD_NAME(rfx_footprints) = {sum_band, boxes, taps, points, tint};
