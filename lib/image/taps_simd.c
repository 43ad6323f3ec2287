/* Sampling along a span that crosses rows, and the tint of fog and of a flash. */
#include "image/footprint_simd.h"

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

static void tint(rfx_pixel *out, const rfx_pixel *pixels, int count, rfx_pixel color)
{
    int i = 0;
    for (; i + LANES <= count; i += LANES)
        v_store(out + i, tinted(v_load(pixels + i), color));
    vword rest = {0};
    memcpy(&rest, pixels + i, (size_t)(count - i) * sizeof *pixels);
    v_store_some(out + i, tinted(rest, color), count - i);
}

const rfx_tap_kernels RFX_SIMD_NAME(rfx_tap_kernels) = {taps, points, tint};
