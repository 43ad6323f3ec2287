#include "image/sampler.h"

#include "base/common.h"
#include "image/footprint.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The largest coordinate, in texels, that is safe in fixed point. */
#define MAX_COORDINATE 536870912.0

/* The largest footprint and slant, in texels, at which linear sampling does not shimmer. */
#define MAX_LINEAR_FOOTPRINT 1.25
#define MAX_LINEAR_SLANT 2.0

#define HALF_TEXEL (RFX_FIXED_ONE / 2)

bool rfx_sampler_init(rfx_sampler *sampler, const rfx_sampler_params *params, rfx_error *error)
{
    *sampler = (rfx_sampler){.kernels = params->kernels,
                             .picture = params->picture,
                             .filter = params->filter,
                             .edges = params->edges};
    if (sampler->filter == RFX_FILTER_NEAREST)
        return true;
    if (rfx_filter_averages(sampler->filter) && !rfx_sampler_init_area(sampler, error))
        return false;
    const size_t entries = (size_t)sampler->picture->width + 2;
    uint32_t **const rows[] = {&sampler->wide.red_blue, &sampler->wide.green_alpha,
                               &sampler->transparent_row};
    for (size_t i = 0; i < RFX_COUNT(rows); i++) {
        if (!(*rows[i] = rfx_pixels_alloc(entries, error)))
            return false;
        memset(*rows[i], 0, entries * sizeof(uint32_t));
    }
    return true;
}

void rfx_sampler_free(rfx_sampler *sampler)
{
    free(sampler->wide.red_blue);
    free(sampler->wide.green_alpha);
    free(sampler->transparent_row);
    rfx_sampler_free_area(sampler);
}

void rfx_sampler_forget(rfx_sampler *sampler)
{
    sampler->last.pixels = NULL;
}

static int64_t floor_modulo(int64_t value, int64_t modulus)
{
    const int64_t rest = value % modulus;
    return rest < 0 ? rest + modulus : rest;
}

/* Applies the edge mode to `index` on an axis of `size`. -1 means transparent. */
int rfx_texel_at(int64_t index, int size, rfx_edge edge)
{
    if (index >= 0 && index < size)
        return (int)index;
    switch (edge) {
    case RFX_EDGE_WRAP:
        return (int)floor_modulo(index, size);
    case RFX_EDGE_CLAMP:
        return index < 0 ? 0 : size - 1;
    case RFX_EDGE_MIRROR:
        index = floor_modulo(index, 2 * (int64_t)size);
        return (int)(index < size ? index : 2 * (int64_t)size - 1 - index);
    default:
        return -1;
    }
}

const rfx_pixel *rfx_sampler_row(const rfx_sampler *sampler, int64_t y)
{
    const rfx_picture *picture = sampler->picture;
    const int row = rfx_texel_at(y, picture->height, sampler->edges.down);
    return row < picture->blank_above || row >= picture->height - picture->blank_below
               ? NULL
               : rfx_picture_row(picture, row);
}

static rfx_fixed to_fixed(double texels)
{
    return (rfx_fixed)(texels * (double)RFX_FIXED_ONE + (texels < 0 ? -0.5 : 0.5));
}

static rfx_row_pair rows_of(const rfx_sampler *sampler, const rfx_span *span)
{
    const double height = sampler->picture->height;
    double y = span->v * height;
    if (sampler->filter == RFX_FILTER_NEAREST)
        return (rfx_row_pair){.upper = rfx_sampler_row(sampler, to_fixed(y + RFX_TIE_BREAK) >> 32)};

    if (span->lane_top != span->lane_bottom) {
        const double first = floor(span->lane_top * height + RFX_TIE_BREAK) + 0.5;
        const double last = ceil(span->lane_bottom * height - RFX_TIE_BREAK) - 0.5;
        y = RFX_CLAMP(y, first, last);
    }
    const rfx_fixed between = to_fixed(y + RFX_TIE_BREAK) - HALF_TEXEL;
    const int weight = (int)((uint32_t)between >> (32 - RFX_WEIGHT_BITS));
    return (rfx_row_pair){rfx_sampler_row(sampler, between >> 32),
                          rfx_sampler_row(sampler, (between >> 32) + (weight != 0)), weight};
}

/* A factor that keeps one axis of a span within MAX_COORDINATE. That far out, the footprint or the
 * rounding error is so large that the exact position does not matter. */
static double range_scale(double start, double step, double down, double down_step, int count,
                          int size)
{
    const double reach = (fabs(start) + fabs(down) + (fabs(step) + fabs(down_step)) * count) * size;
    return reach < MAX_COORDINATE ? 1 : MAX_COORDINATE / 2 / reach;
}

/* False if it is not finite. */
static bool limit_range(const rfx_picture *picture, rfx_span *span, int count)
{
    const double across = range_scale(span->u, span->du, span->down.u, span->down.du, count,
                                      picture->width),
                 down = range_scale(span->v, span->dv, span->down.v, span->down.dv, count,
                                    picture->height);
    span->u *= across;
    span->du *= across;
    span->down.u *= across;
    span->down.du *= across;
    span->v *= down;
    span->dv *= down;
    span->down.v *= down;
    span->down.dv *= down;
    return across > 0 && down > 0;
}

static bool needs_area(const rfx_sampler *sampler, const rfx_span *span, int count)
{
    const double width = sampler->picture->width;
    const double slant = fmax(fabs(span->down.u), fabs(span->down.u + span->down.du * count));
    return sampler->filter == RFX_FILTER_AREA ||
           (sampler->filter == RFX_FILTER_SMOOTH &&
            (fmax(fabs(span->du) * width, fabs(span->down.v) * sampler->picture->height) >
                 MAX_LINEAR_FOOTPRINT ||
             slant * width > MAX_LINEAR_SLANT));
}

static rfx_texel_span walk_of(const rfx_sampler *sampler, const rfx_span *span, int count)
{
    const double width = sampler->picture->width;
    return (rfx_texel_span){rows_of(sampler, span), to_fixed(span->u * width + RFX_TIE_BREAK),
                            to_fixed(span->du * width), count};
}

static bool same_walk(const rfx_texel_span *a, const rfx_texel_span *b)
{
    return a->rows.upper == b->rows.upper && a->rows.lower == b->rows.lower &&
           a->rows.weight == b->rows.weight && a->start == b->start && a->step == b->step;
}

/* Fills entries `first` to `last` of the wide row. */
static void widen(rfx_sampler *sampler, rfx_row_pair rows, int first, int last)
{
    const int width = sampler->picture->width;
    const rfx_pixel *upper = rows.upper ? rows.upper : sampler->transparent_row;
    const rfx_pixel *lower = rows.lower ? rows.lower : sampler->transparent_row;
    const int from = RFX_MAX(first, 1), to = RFX_MIN(last, width);
    sampler->kernels->widen(rfx_wide_row_advance(sampler->wide, from), upper + from - 1,
                            lower + from - 1, to - from + 1, rows.weight);

    for (int entry = 0; entry <= width + 1; entry += width + 1) {
        const int texel = rfx_texel_at(entry - 1, width, sampler->edges.across);
        if (entry >= first && entry <= last && texel >= 0)
            rfx_kernels_c.widen(rfx_wide_row_advance(sampler->wide, entry), upper + texel,
                                lower + texel, 1, rows.weight);
    }
}

/* A part of a span that crosses no edge of the picture. */
typedef struct run {
    rfx_fixed start, step;
    int count;
    bool blank;
} run;

/* How many of `most` steps stay in [low, high). `start` must lie in that range. */
static int steps_within(rfx_fixed start, rfx_fixed step, rfx_fixed low, rfx_fixed high, int most)
{
    const rfx_fixed end = start + (most - 1) * step;
    if (end >= low && end < high)
        return most;
    return (int)((step > 0 ? high - 1 - start : low - start) / step) + 1;
}

static run next_run(const rfx_sampler *sampler, rfx_fixed start, rfx_fixed step, int most)
{
    const rfx_fixed width = sampler->picture->width * RFX_FIXED_ONE;
    const rfx_edge edge = sampler->edges.across;
    if (rfx_edge_repeats(edge)) {
        start = floor_modulo(start, edge == RFX_EDGE_MIRROR ? 2 * width : width);
        if (start >= width) {
            start = 2 * width - 1 - start;
            step = -step;
        }
        return (run){start, step, steps_within(start, step, 0, width, most), false};
    }

    /* A filtered picture fades out over the half texel beyond its border. */
    const bool blank = edge == RFX_EDGE_TRANSPARENT;
    const rfx_fixed fringe = blank && sampler->filter != RFX_FILTER_NEAREST ? HALF_TEXEL : 0;
    const rfx_fixed low = -fringe, high = width + fringe;
    if (start < low)
        return (run){0, 0, steps_within(start, step, INT64_MIN, low, most), blank};
    if (start >= high)
        return (run){width - 1, 0, steps_within(start, step, high, INT64_MAX, most), blank};
    return (run){start, step, steps_within(start, step, low, high, most), false};
}

static void draw_linear(rfx_sampler *sampler, rfx_row_pair rows, bool widened, run part,
                        rfx_pixel *out)
{
    /* Minus half a texel for texel centres, plus one for the wide row's leading entry. */
    const rfx_fixed start = part.start + HALF_TEXEL, end = start + (part.count - 1) * part.step;
    if (!widened)
        widen(sampler, rows, (int)(RFX_MIN(start, end) >> 32),
              (int)(RFX_MAX(start, end) >> 32) + 1);
    sampler->kernels->linear(out, sampler->wide, part.count, start, part.step);
}

/* If every sample is at a texel's centre, linear filtering is just a copy. */
static bool is_texel_aligned(const rfx_sampler *sampler, const rfx_texel_span *walk)
{
    return sampler->picture->opaque && walk->step == RFX_FIXED_ONE && walk->rows.weight == 0 &&
           (uint32_t)(walk->start - HALF_TEXEL) >> (32 - RFX_WEIGHT_BITS) == 0;
}

static void draw(rfx_sampler *sampler, const rfx_texel_span *walk, rfx_pixel *out)
{
    const int width = sampler->picture->width;
    const bool linear = sampler->filter != RFX_FILTER_NEAREST && !is_texel_aligned(sampler, walk);
    /* If the span is as wide as the picture, widen the whole row once for all runs. */
    const bool widened = linear && llabs(walk->step) * walk->count >= width * RFX_FIXED_ONE;
    if (widened)
        widen(sampler, walk->rows, 0, width + 1);

    for (int x = 0; x < walk->count;) {
        const run part =
            next_run(sampler, walk->start + x * walk->step, walk->step, walk->count - x);
        if (part.blank)
            rfx_pixels_fill(out + x, part.count, sampler->blank);
        else if (linear)
            draw_linear(sampler, walk->rows, widened, part, out + x);
        else
            sampler->kernels->nearest(out + x, walk->rows.upper, part.count, part.start, part.step);
        x += part.count;
    }
}

static rfx_sampler_result sample_row(rfx_sampler *sampler, const rfx_span *span, rfx_pixel *out,
                                     int count, bool may_repeat)
{
    const rfx_texel_span walk = walk_of(sampler, span, count);
    if (!walk.rows.upper && !walk.rows.lower)
        return RFX_SPAN_MISSED;
    if (may_repeat && same_walk(&walk, &sampler->last_walk))
        return RFX_SPAN_REPEATED;
    draw(sampler, &walk, out);
    sampler->last_walk = walk;
    return RFX_SPAN_DRAWN;
}

rfx_sampler_result rfx_sampler_draw(rfx_sampler *sampler, const rfx_span *span, rfx_pixel *out,
                                    int count)
{
    const rfx_drawn_row last = sampler->last;
    rfx_sampler_forget(sampler);
    if (span->is_flat) {
        rfx_pixel color = sampler->blank;
        rfx_kernels_c.over(&color, &span->tint, 1);
        rfx_pixels_fill(out, count, color);
        return RFX_SPAN_DRAWN;
    }
    rfx_span limited = *span;
    if (!limit_range(sampler->picture, &limited, count))
        return RFX_SPAN_MISSED;
    span = &limited;
    rfx_sampler_result sampled = RFX_SPAN_DRAWN;
    if (span->dv != 0 || span->down.dv != 0) {
        rfx_sampler_draw_oblique(sampler, span, out, count);
    } else {
        const bool by_area = needs_area(sampler, span, count);
        const bool may_repeat = last.pixels && last.count == count && last.tint == span->tint &&
                                last.by_area == by_area;
        sampled =
            (by_area ? rfx_sampler_draw_area : sample_row)(sampler, span, out, count, may_repeat);
        sampler->last =
            (rfx_drawn_row){sampled == RFX_SPAN_MISSED ? NULL : out, count, span->tint, by_area};
    }
    if (sampled == RFX_SPAN_REPEATED && out != last.pixels)
        memcpy(out, last.pixels, (size_t)count * sizeof *out);
    if (sampled == RFX_SPAN_DRAWN && rfx_alpha(span->tint))
        sampler->kernels->taps->tint(out, out, count, span->tint);
    return sampled;
}
