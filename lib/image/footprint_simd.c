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

/* The channels of a vector of texels, each in a group of four lanes as v_transpose leaves them.
 * Halved channels keep the longest sum within 31 bits. */
RFX_INLINE void mean_of_rows(vfloat texels[4], const rfx_band *band, int x)
{
    vhalves red_blue = {0}, green_alpha = {0};
    for (int i = 0; i < band->count; i++) {
        const vword pixels = v_load(band->rows[i] + x);
        const vhalves weight = both_halves(v_splat((uint32_t)band->weights[i]));
        red_blue += v_weighted((vhalves)wide_red_blue(pixels), weight);
        green_alpha += v_weighted((vhalves)wide_green_alpha(pixels), weight);
    }
    const vword rb = (vword)(red_blue >> 1), ga = (vword)(green_alpha >> 1);
    texels[0] = (vfloat)(rb & 0xffff);
    texels[1] = (vfloat)(ga & 0xffff);
    texels[2] = (vfloat)(rb >> 16);
    texels[3] = (vfloat)(ga >> 16);
    v_transpose(texels);
}

/* Entry i + 1 sums the texels before texel i. An extra texel at each end holds the edge's value,
 * and a mirrored band is followed by its reverse. */
static void sum_band(rfx_prefix_sum *sums, const rfx_band *band, int width, rfx_edge edge)
{
    rfx_prefix_sum running = {0};
    for (int x = 0; x < width; x += LANES) {
        vfloat texels[4];
        mean_of_rows(texels, band, x);
#pragma GCC unroll 16
        for (int lane = 0; lane < LANES; lane++) {
            rfx_prefix_sum texel;
            v_store_four(&texel, texels[lane % 4], lane / 4);
            sums[x + lane + 2] = running += texel;
        }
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
        *seen = (index >= 0) & (index < size);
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

/* The two texels that a tap can touch along one axis, and the second's share. */
typedef struct texel_pair {
    vint index[2], seen[2];
    vhalves weight;
    bool is_inside;
} texel_pair;

RFX_INLINE vhalves weight_past(vfloat x, vfloat border, float per_width)
{
    const vfloat share = v_clamp((x - border) * per_width + 0.5f, 0, 1);
    return both_halves((vword)v_to_int(share * ((1 << RFX_WEIGHT_BITS) - 1)));
}

RFX_INLINE texel_pair pair_at(vfloat x, int size, rfx_edge edge, float per_width)
{
    x = folded(x, (float)size, edge);
    const vfloat border = v_floor(x + 0.5f);
    texel_pair pair = {.weight = weight_past(x, border, per_width)};
    pair.is_inside = v_all((border > 0) & (border < (float)size));
    for (int i = 0; i < 2; i++) {
        pair.seen[i] = ~(vint){0};
        pair.index[i] = v_to_int(border) + (i - 1);
        if (!pair.is_inside)
            pair.index[i] = texel_for(pair.index[i], size, edge, &pair.seen[i]);
    }
    return pair;
}

typedef struct wide_pixels {
    vword red_blue, green_alpha;
} wide_pixels;

RFX_INLINE wide_pixels tap(const rfx_picture *picture, texel_pair across, texel_pair down)
{
    vword red_blue[2], green_alpha[2];

    for (int j = 0; j < 2; j++) {
        const vint start = down.index[j] * picture->width;
        vfloat texels[4];
        if (across.is_inside)
            v_load_records(picture->pixels,
                           (vword)(start + across.index[0]) * (uint32_t)sizeof(rfx_pixel), texels);
        for (int i = 0; !across.is_inside && i < 2; i++)
            texels[i] = (vfloat)v_gather(picture->pixels, (vword)(start + across.index[i]));
        const vword left = (vword)texels[0] & (vword)(down.seen[j] & across.seen[0]);
        const vword right = (vword)texels[1] & (vword)(down.seen[j] & across.seen[1]);
        red_blue[j] = lerp(wide_red_blue(left), wide_red_blue(right), across.weight);
        green_alpha[j] = lerp(wide_green_alpha(left), wide_green_alpha(right), across.weight);
    }
    return (wide_pixels){lerp(red_blue[0], red_blue[1], down.weight),
                         lerp(green_alpha[0], green_alpha[1], down.weight)};
}

RFX_INLINE void taps_loop(rfx_pixel *out, const rfx_taps walk, int first, int count,
                          rfx_edges edges, bool lone)
{
    const rfx_picture picture = *walk.picture;
    const int across = lone ? 1 : walk.across, down = lone ? 1 : walk.down;
    const float per_width = 1 / walk.width, per_height = 1 / walk.height;
    const float per_across = 1 / (float)across, per_down = 1 / (float)down;
    for (int i = first; i < count; i += LANES) {
        vword sums[4] = {{0}};
        wide_pixels last = {0};
        for (int a = 0; a < across; a++) {
            const vfloat x =
                v_to_float(v_lane_numbers() + i) + (((float)a + 0.5f) * per_across - 0.5f);
            for (int d = 0; d < down; d++) {
                const float y = ((float)d + 0.5f) * per_down - 0.5f;
                const vfloat at_x =
                    lone ? along(walk.x, x) : along(walk.x, x) + along(walk.down_x, x) * y;
                const vfloat at_y =
                    lone ? along(walk.y, x) : along(walk.y, x) + along(walk.down_y, x) * y;
                last = tap(&picture, pair_at(at_x, picture.width, edges.across, per_width),
                           pair_at(at_y, picture.height, edges.down, per_height));
                sums[0] += last.red_blue & 0xffff;
                sums[1] += last.green_alpha & 0xffff;
                sums[2] += last.red_blue >> 16;
                sums[3] += last.green_alpha >> 16;
            }
        }
        const vfloat totals[4] = {to_float(sums[0]), to_float(sums[1]), to_float(sums[2]),
                                  to_float(sums[3])};
        v_store_some(out + i,
                     lone ? straightened(last.red_blue, last.green_alpha)
                          : from_sums(totals, (float)(across * down * RFX_WIDE_OPAQUE)),
                     count - i);
    }
}

/* Whether the taps of a whole batch, from that pixel on, read only texels that the picture has. */
RFX_INLINE bool is_batch_inside(rfx_ramp ramp, int first, int size)
{
    const vfloat ends = along(ramp, v_to_float((v_lane_numbers() & 1) * (BATCH - 1) + first));
    return v_all((ends >= 1) & (ends <= (float)size - 1));
}

/* The same as lone taps, for a batch that meets no edge. */
RFX_INLINE void inner_taps(rfx_pixel *out, const rfx_taps *walk, int first, int count, bool opaque)
{
    const rfx_picture picture = *walk->picture;
    const float per_side[2] = {1 / walk->width, 1 / walk->height};
    /* The CPU cannot foresee a slanting walk, so it is told what a later row will read. */
    enum { ROWS_AHEAD = 4, PREFETCH_STEP = 4 };
    const uintptr_t later =
        (uintptr_t)picture.pixels +
        sizeof(rfx_pixel) *
            (uintptr_t)((intptr_t)(ROWS_AHEAD * walk->down_y.first) * picture.width +
                        (intptr_t)(ROWS_AHEAD * walk->down_x.first));
    uint32_t offsets[BATCH];
    vhalves weights[BATCH_VECTORS][2];
    for (int i = 0; i < BATCH_VECTORS; i++) {
        const vfloat x = v_to_float(v_lane_numbers() + (first + i * LANES));
        vint texel[2];
        for (int axis = 0; axis < 2; axis++) {
            const vfloat at = along(axis ? walk->y : walk->x, x), border = v_floor(at + 0.5f);
            weights[i][axis] = weight_past(at, border, per_side[axis]);
            texel[axis] = v_to_int(border) - 1;
        }
        v_store(offsets + i * LANES,
                (vword)(texel[1] * picture.width + texel[0]) * (uint32_t)sizeof(rfx_pixel));
    }
    __asm__("" : "+m"(offsets)); /* see v_load_records */
    for (int i = 0, x = first; i < BATCH_VECTORS && x < count; i++, x += LANES) {
        for (int lane = 0; lane < LANES; lane += PREFETCH_STEP)
            // NOLINTNEXTLINE(performance-no-int-to-ptr): it may lie outside the picture
            __builtin_prefetch((const void *)(later + offsets[i * LANES + lane]));
        vword red_blue[2], green_alpha[2];
        for (int j = 0; j < 2; j++) {
            vfloat texels[4];
            for (int k = 0; k < 4; k++)
                texels[k] = v_load_fours((const char *)rfx_picture_row(&picture, j),
                                         offsets + i * LANES + k);
            v_transpose(texels);
            const vword left = (vword)texels[0] | (opaque ? RFX_BLACK : 0),
                        right = (vword)texels[1] | (opaque ? RFX_BLACK : 0);
            red_blue[j] = lerp(wide_red_blue(left), wide_red_blue(right), weights[i][0]);
            green_alpha[j] = lerp(wide_green_alpha(left), wide_green_alpha(right), weights[i][0]);
        }
        v_store_some(out + x,
                     straightened(lerp(red_blue[0], red_blue[1], weights[i][1]),
                                  lerp(green_alpha[0], green_alpha[1], weights[i][1])),
                     count - x);
    }
}

static void clamped_taps(rfx_pixel *out, const rfx_taps *walk, int count)
{
    const rfx_edges clamping = {RFX_EDGE_CLAMP, RFX_EDGE_CLAMP};
    for (int first = 0; first < count; first += BATCH) {
        if (!is_batch_inside(walk->x, first, walk->picture->width) ||
            !is_batch_inside(walk->y, first, walk->picture->height))
            taps_loop(out, *walk, first, RFX_MIN(first + BATCH, count), clamping, true);
        else if (walk->picture->opaque)
            inner_taps(out, walk, first, count, true);
        else
            inner_taps(out, walk, first, count, false);
    }
}

/* Constant arguments let the compiler specialise the common cases. */
static void taps(rfx_pixel *out, const rfx_taps *walk, int count)
{
    const rfx_edges wrapped = {RFX_EDGE_WRAP, RFX_EDGE_WRAP};
    const bool wraps = walk->edges.across == RFX_EDGE_WRAP && walk->edges.down == RFX_EDGE_WRAP;
    const bool lone = walk->across * walk->down == 1;
    if (wraps && lone)
        taps_loop(out, *walk, 0, count, wrapped, true);
    else if (wraps)
        taps_loop(out, *walk, 0, count, wrapped, false);
    else if (lone && walk->edges.across == RFX_EDGE_CLAMP && walk->edges.down == RFX_EDGE_CLAMP)
        clamped_taps(out, walk, count);
    else if (lone)
        taps_loop(out, *walk, 0, count, walk->edges, true);
    else
        taps_loop(out, *walk, 0, count, walk->edges, false);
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
