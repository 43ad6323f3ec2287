#include "kernel/footprint.h"
#include "kernel/pixels_simd.h"

RFX_INLINE void store_some(rfx_pixel *out, vword pixels, int count)
{
    if (count >= LANES)
        v_store(out, pixels);
    else
        memcpy(out, &pixels, (size_t)count * sizeof *out);
}

RFX_INLINE vfloat along(rfx_slope slope, vfloat x)
{
    return slope.first + slope.step * x;
}

RFX_INLINE vfloat clamped(vfloat v, float low, float high)
{
    return v_min(v_max(v, v_real(low)), v_real(high));
}

/* `unit` is an opaque pixel's alpha. */
RFX_INLINE vword from_sums(const vfloat sums[4], float unit)
{
    const vword alpha = nearest_whole(clamped(sums[3] * (255 / unit), 0, 255));
    const vfloat gain = 255.0f / v_max(sums[3], v_real(1));
    vword pixels = alpha << 24;
    for (int c = 0; c < 3; c++)
        pixels |= nearest_whole(clamped(sums[c] * gain, 0, 255)) << 8 * c;
    return pixels & (vword)(alpha != 0);
}

static void add_up(rfx_sum *sum, const rfx_sum *before, rfx_sum texel)
{
    for (int c = 0; c < 4; c++)
        texel.channels[c] += before->channels[c];
    *sum = texel;
}

static rfx_sum texel_between(const rfx_sum *before)
{
    rfx_sum texel = before[1];
    for (int c = 0; c < 4; c++)
        texel.channels[c] -= before->channels[c];
    return texel;
}

/* Entry i + 1 sums all before texel i. One more texel at each end stands for what lies beyond, and
 * a mirrored band goes on backward. Halved channels keep the longest sum within 31 bits. */
static void sum_band(rfx_sum *sums, const rfx_band *band, int width, rfx_edge edge)
{
    for (int x = 0; x < width; x += LANES) {
        vhalves red_blue = {0}, green_alpha = {0};
        for (int i = 0; i < band->count; i++) {
            const vword pixels = v_load(band->rows[i] + x);
            const vhalves weight = both_halves(v_splat((uint32_t)band->weights[i]));
            red_blue += v_weighted((vhalves)wide_red_blue(pixels), weight);
            green_alpha += v_weighted((vhalves)wide_green_alpha(pixels), weight);
        }
        const vword rb = (vword)(red_blue >> 1), ga = (vword)(green_alpha >> 1);
        v_store_records(sums + x + 2, sizeof *sums, (vfloat)(rb & 0xffff), (vfloat)(ga & 0xffff),
                        (vfloat)(rb >> 16), (vfloat)(ga >> 16));
    }
    const rfx_sum none = {{0}};
    sums[0] = none;
    sums[1] = edge == RFX_EDGE_CLAMP ? sums[2] : none;
    sums[width + 2] = edge == RFX_EDGE_CLAMP ? sums[width + 1] : none;
    rfx_sum running = sums[1];
    for (int i = 2; i <= width + 2; i++) {
        add_up(&running, &running, sums[i]);
        sums[i] = running;
    }
    for (int i = 0; edge == RFX_EDGE_MIRROR && i < width; i++)
        add_up(&sums[width + 2 + i], &sums[width + 1 + i], texel_between(&sums[width - i]));
}

/* A box's side: whole laps, the sums before its texel, and the part of that texel before it. */
typedef struct box_side {
    vfloat laps;
    vword before[4];
    vfloat part[4];
} box_side;

RFX_INLINE box_side side_at(const rfx_sum *sums, vfloat x, float period, bool repeats)
{
    box_side side = {.laps = repeats ? v_floor(x * (1 / period)) : v_real(0)};
    x -= side.laps * period;
    const vfloat texel = clamped(v_floor(x), repeats ? 0 : -1, period - (float)repeats);
    const vword offsets = (vword)(v_to_int(texel) + 1) * (uint32_t)sizeof *sums;
    vfloat before[4], after[4];
    v_load_records(sums, offsets, before);
    v_load_records(sums + 1, offsets, after);
    for (int c = 0; c < 4; c++) {
        side.before[c] = (vword)before[c];
        side.part[c] = to_float((vword)after[c] - (vword)before[c]) * (x - texel);
    }
    return side;
}

/* A slice's footprint is a trapezium. A box of the same variance stands for it. */
RFX_INLINE void boxes_loop(rfx_pixel *out, const rfx_boxes *walk, int count, bool repeats)
{
    const int period = walk->width * (walk->edge == RFX_EDGE_MIRROR ? 2 : 1);
    for (int i = 0; i < count; i += LANES) {
        const vfloat x = v_to_float(v_lane_numbers() + i), shear = along(walk->shear, x);
        vfloat sums[4] = {{0}};
        for (int slice = 0; slice < walk->slices; slice++) {
            const rfx_sum *band = walk->sums[slice];
            const rfx_slope centres = walk->centres[slice];
            const vfloat half = 0.5f * v_max(v_sqrt(shear * shear + centres.step * centres.step),
                                             v_real(walk->narrowest));
            const vfloat left = along(centres, x) - half, right = along(centres, x) + half;
            const box_side from = side_at(band, left, (float)period, repeats),
                           to = side_at(band, right, (float)period, repeats);
            const vfloat share = 1.0f / (right - left);
            for (int c = 0; c < 4; c++) {
                vfloat sum = to_float(to.before[c] - from.before[c]);
                if (repeats)
                    sum += (to.laps - from.laps) * (float)(int32_t)band[period + 1].channels[c];
                sums[c] += (sum + (to.part[c] - from.part[c])) * share;
            }
        }
        store_some(out + i, from_sums(sums, (float)(walk->slices * RFX_WIDE_OPAQUE) / 2),
                   count - i);
    }
}

static void boxes(rfx_pixel *out, const rfx_boxes *walk, int count)
{
    if (rfx_edge_repeats(walk->edge))
        boxes_loop(out, walk, count, true);
    else
        boxes_loop(out, walk, count, false);
}

/* Brings a place to within a texel or two of the picture. */
RFX_INLINE vfloat folded(vfloat x, float size, rfx_edge edge)
{
    if (edge == RFX_EDGE_WRAP)
        return x - v_floor(x * (1 / size)) * size;
    if (edge != RFX_EDGE_MIRROR)
        return clamped(x, -2, size + 2);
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
        store_some(out + i,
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

RFX_INLINE texel_pair pair_at(vfloat x, int size, rfx_edge edge, float per_width)
{
    x = folded(x, (float)size, edge);
    const vfloat border = v_floor(x + 0.5f);
    const vfloat share = clamped((x - border) * per_width + 0.5f, 0, 1);
    texel_pair pair = {.weight =
                           both_halves((vword)v_to_int(share * ((1 << RFX_WEIGHT_BITS) - 1)))};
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
        red_blue[j] = blend(wide_red_blue(left), wide_red_blue(right), across.weight);
        green_alpha[j] = blend(wide_green_alpha(left), wide_green_alpha(right), across.weight);
    }
    return (wide_pixels){blend(red_blue[0], red_blue[1], down.weight),
                         blend(green_alpha[0], green_alpha[1], down.weight)};
}

RFX_INLINE void taps_loop(rfx_pixel *out, const rfx_taps walk, int count, rfx_edges edges,
                          bool lone)
{
    const rfx_picture picture = *walk.picture;
    const int across = lone ? 1 : walk.across, down = lone ? 1 : walk.down;
    const float per_width = 1 / walk.width, per_height = 1 / walk.height;
    const float per_across = 1 / (float)across, per_down = 1 / (float)down;
    for (int i = 0; i < count; i += LANES) {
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
        store_some(out + i,
                   lone ? straightened(last.red_blue, last.green_alpha)
                        : from_sums(totals, (float)(across * down * RFX_WIDE_OPAQUE)),
                   count - i);
    }
}

/* The usual cases each get code of their own. */
static void taps(rfx_pixel *out, const rfx_taps *walk, int count)
{
    const rfx_edges wrapped = {RFX_EDGE_WRAP, RFX_EDGE_WRAP};
    const bool wraps = walk->edges.across == RFX_EDGE_WRAP && walk->edges.down == RFX_EDGE_WRAP;
    const bool lone = walk->across * walk->down == 1;
    if (wraps && lone)
        taps_loop(out, *walk, count, wrapped, true);
    else if (wraps)
        taps_loop(out, *walk, count, wrapped, false);
    else if (lone)
        taps_loop(out, *walk, count, walk->edges, true);
    else
        taps_loop(out, *walk, count, walk->edges, false);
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
    store_some(pixels + i, tinted(rest, color), count - i);
}

const rfx_footprints RFX_SIMD_NAME(rfx_footprints) = {sum_band, boxes, taps, points, tint};
