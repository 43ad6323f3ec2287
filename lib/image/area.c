/* The area filter for a span along one row: exact sums down and across the picture. */
#include "base/error.h"
#include "image/footprint.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The relative precision of a box's sides, as floats. */
#define FLOAT_PRECISION 0x1p-18

/* A mipmap is used only if a footprint is this many of its texels wide, and this tall for its
 * width. */
#define MIPMAP_TEXELS 1.5
#define MIPMAP_ASPECT 4

struct rfx_area {
    rfx_row_band bands[RFX_MAX_SLICES]; /* what `sums` was computed from; empty if stale */
    rfx_prefix_sum *sums[RFX_MAX_SLICES];
    rfx_boxes last; /* has no slices if the sums have changed since */
};

bool rfx_sampler_init_area(rfx_sampler *sampler, rfx_error *error)
{
    bool made = (sampler->area = rfx_alloc(1, sizeof *sampler->area, error));
    for (int i = 0; made && i < RFX_MAX_SLICES; i++)
        made = (sampler->area->sums[i] =
                    rfx_alloc(2 * (size_t)sampler->picture->width + RFX_ROW_PADDING,
                              sizeof(rfx_prefix_sum), error));
    for (int i = 0; made && i < RFX_MAX_MIPMAPS; i++) {
        const rfx_picture *larger = i ? &sampler->mipmaps[i - 1] : sampler->picture;
        made = rfx_picture_alloc(&sampler->mipmaps[i], RFX_CEIL_DIV(larger->width, 2),
                                 RFX_CEIL_DIV(larger->height, 2), error);
    }
    return made;
}

void rfx_sampler_free_area(rfx_sampler *sampler)
{
    for (int i = 0; sampler->area && i < RFX_MAX_SLICES; i++)
        free(sampler->area->sums[i]);
    free(sampler->area);
    for (int i = 0; i < RFX_MAX_MIPMAPS; i++)
        rfx_picture_free(&sampler->mipmaps[i]);
}

static void forget_sums(const rfx_sampler *sampler)
{
    for (int i = 0; sampler->area && i < RFX_MAX_SLICES; i++)
        sampler->area->bands[i].count = 0;
}

void rfx_sampler_refresh(rfx_sampler *sampler)
{
    forget_sums(sampler);
    sampler->mipmap_count = 0;
    rfx_sampler_forget(sampler);
}

static void add_row(rfx_row_band *band, const rfx_pixel *row, double from, double to)
{
    enum { WHOLE = (1 << RFX_WEIGHT_BITS) - 1 };
    const int weight = (int)(to * WHOLE + 0.5) - (int)(from * WHOLE + 0.5);
    if (!row || weight == 0)
        return;
    band->rows[band->count] = row;
    band->weights[band->count++] = weight;
}

/* Finds the rows from `top` to `bottom` and their weights. Too many rows are subsampled. */
static void find_band(const rfx_sampler *sampler, double top, double bottom, rfx_row_band *band)
{
    const rfx_edge edge = sampler->edges.down;
    const double period = sampler->picture->height * (edge == RFX_EDGE_MIRROR ? 2.0 : 1.0);
    if (rfx_edge_repeats(edge) && bottom - top > 4 * period) {
        top = 0;
        bottom = period;
    }
    const double height = bottom - top, rows = ceil(bottom) - floor(top);
    band->count = 0;
    band->opaque = sampler->picture->opaque;
    for (int i = 0; i < fmin(rows, RFX_MAX_BAND_ROWS); i++) {
        const double y = floor(top) + i;
        const bool is_subsampled = rows > RFX_MAX_BAND_ROWS;
        const double from =
            is_subsampled ? (double)i / RFX_MAX_BAND_ROWS : fmax((y - top) / height, 0);
        const double to =
            is_subsampled ? (i + 1.0) / RFX_MAX_BAND_ROWS : fmin((y + 1 - top) / height, 1);
        add_row(band,
                rfx_sampler_row(
                    sampler, (int64_t)(is_subsampled ? floor(top + height * (from + to) / 2) : y)),
                from, to);
    }
}

static bool same_band(const rfx_row_band *a, const rfx_row_band *b)
{
    const size_t count = (size_t)a->count;
    return count > 0 && a->count == b->count &&
           memcmp(a->rows, b->rows, count * sizeof *a->rows) == 0 &&
           memcmp(a->weights, b->weights, count * sizeof *a->weights) == 0;
}

/* An enlarged picture gives the same band to many slices and rows. */
static const rfx_prefix_sum *sums_of(rfx_sampler *sampler, const rfx_row_band *band, int slice)
{
    struct rfx_area *area = sampler->area;
    for (int i = 0; i <= slice; i++)
        if (same_band(band, &area->bands[i]))
            return area->sums[i];
    area->bands[slice] = *band;
    area->last.slices = 0;
    sampler->kernels->boxes->sum_band(area->sums[slice], band, sampler->picture->width,
                                      sampler->edges.across);
    return area->sums[slice];
}

static int slices_for(const rfx_sampler *sampler, const rfx_span *span, int count)
{
    const double slant = fmax(fabs(span->down.u), fabs(span->down.u + span->down.du * count));
    const double width = fabs(span->du);
    if (sampler->filter == RFX_FILTER_SMOOTH)
        return slant > 4 * width && fabs(span->down.v) * sampler->picture->height > 1 ? 2 : 1;
    return slant < width / 2 ? 1 : slant < 4 * width ? 2 : RFX_MAX_SLICES;
}

static void find_slice(const rfx_sampler *sampler, const rfx_span *span, double offset, int slices,
                       rfx_row_band *band)
{
    const double rows = sampler->picture->height, centre = (span->v + span->down.v * offset) * rows;
    const double half =
        fmax(fabs(span->down.v) * rows / slices, sampler->filter == RFX_FILTER_SMOOTH ? 1 : 1e-3) /
        2;
    double top = centre - half + RFX_TIE_BREAK, bottom = centre + half - RFX_TIE_BREAK;
    if (span->lane_top != span->lane_bottom) {
        const double first = floor(span->lane_top * rows + RFX_TIE_BREAK),
                     end = fmax(ceil(span->lane_bottom * rows - RFX_TIE_BREAK), first + 1);
        top = RFX_CLAMP(top, first, end - RFX_TIE_BREAK);
        bottom = RFX_CLAMP(bottom, top + RFX_TIE_BREAK, end);
    }
    find_band(sampler, top, bottom, band);
}

static bool same_slope(rfx_ramp a, rfx_ramp b)
{
    return a.first == b.first && a.step == b.step;
}

static bool same_boxes(const rfx_boxes *a, const rfx_boxes *b)
{
    bool same =
        a->slices == b->slices && a->narrowest == b->narrowest && same_slope(a->shear, b->shear);
    for (int i = 0; same && i < a->slices; i++)
        same = a->sums[i] == b->sums[i] && same_slope(a->centres[i], b->centres[i]);
    return same;
}

static rfx_sampler_result sample_boxes(rfx_sampler *sampler, const rfx_span *span, rfx_pixel *out,
                                       int count, bool may_repeat)
{
    const double width = sampler->picture->width;
    const rfx_edge edge = sampler->edges.across;
    const double laps = rfx_whole_repeats(span->u, span->du, count, edge);
    const int slices = slices_for(sampler, span, count);
    const double farthest = (fabs(span->u - laps) + fabs(span->down.u) +
                             (fabs(span->du) + fabs(span->down.du)) * count + 1) *
                            width;
    rfx_boxes boxes = {
        .slices = slices,
        .shear = {(float)(span->down.u * width / slices), (float)(span->down.du * width / slices)},
        .narrowest = (float)fmax(farthest * FLOAT_PRECISION, sampler->filter == RFX_FILTER_SMOOTH),
        .width = sampler->picture->width,
        .edge = edge,
    };
    bool shows = false;
    for (int i = 0; i < slices; i++) {
        const double offset = (i + 0.5) / slices - 0.5;
        rfx_row_band band;
        find_slice(sampler, span, offset, slices, &band);
        shows |= band.count > 0;
        boxes.sums[i] = sums_of(sampler, &band, i);
        boxes.centres[i] = (rfx_ramp){(float)((span->u - laps + span->down.u * offset) * width),
                                      (float)((span->du + span->down.du * offset) * width)};
    }
    if (!shows)
        return RFX_SPAN_MISSED;
    if (may_repeat && same_boxes(&boxes, &sampler->area->last))
        return RFX_SPAN_REPEATED;
    sampler->area->last = boxes;
    sampler->kernels->boxes->boxes(out, &boxes, count);
    return RFX_SPAN_DRAWN;
}

/* The smooth filter uses mipmaps for tall footprints, as in a road's distant rows. For plain
 * shrinking, a mipmap would cost more than it saves. */
static int level_for(const rfx_sampler *sampler, const rfx_span *span)
{
    const double across = fabs(span->du) * sampler->picture->width,
                 down = fabs(span->down.v) * sampler->picture->height;
    const bool use_mipmap = sampler->filter == RFX_FILTER_SMOOTH &&
                            span->lane_top == span->lane_bottom && down >= MIPMAP_ASPECT * across;
    int level = 0;
    while (use_mipmap && level < RFX_MAX_MIPMAPS && across >= MIPMAP_TEXELS * (2 << level))
        level++;
    return level;
}

/* Borrows the scratch buffers of `lender`, whose picture must be at least as large as `from`. */
static void shrink_with(rfx_sampler *lender, const rfx_picture *from, rfx_picture *to)
{
    rfx_sampler sampler = {lender->kernels,
                           from,
                           RFX_FILTER_AREA,
                           {RFX_EDGE_CLAMP, RFX_EDGE_CLAMP},
                           .area = lender->area};
    forget_sums(lender);
    for (int y = 0; y < to->height; y++) {
        const rfx_span span = {.u = 0.5 / to->width,
                               .du = 1.0 / to->width,
                               .v = (y + 0.5) / to->height,
                               .down = {.v = 1.0 / to->height}};
        if (sample_boxes(&sampler, &span, rfx_picture_row(to, y), to->width, false) ==
            RFX_SPAN_MISSED)
            rfx_pixels_fill(rfx_picture_row(to, y), to->width, RFX_TRANSPARENT);
    }
    to->opaque = from->opaque;
    forget_sums(lender);
}

const rfx_picture *rfx_sampler_mipmap(rfx_sampler *sampler, int level)
{
    for (; sampler->mipmap_count < level; sampler->mipmap_count++) {
        rfx_picture *half = &sampler->mipmaps[sampler->mipmap_count];
        shrink_with(sampler, sampler->mipmap_count ? half - 1 : sampler->picture, half);
    }
    return level ? &sampler->mipmaps[level - 1] : sampler->picture;
}

rfx_sampler_result rfx_sampler_draw_area(rfx_sampler *sampler, const rfx_span *span, rfx_pixel *out,
                                         int count, bool may_repeat)
{
    const rfx_picture *picture = sampler->picture;
    sampler->picture = rfx_sampler_mipmap(sampler, level_for(sampler, span));
    const rfx_sampler_result sampled = sample_boxes(sampler, span, out, count, may_repeat);
    sampler->picture = picture;
    return sampled;
}

bool rfx_picture_shrink(const rfx_kernels *kernels, const rfx_picture *from, rfx_picture *to,
                        rfx_error *error)
{
    rfx_sampler sampler = {.kernels = kernels, .picture = from};
    const bool ready = rfx_sampler_init_area(&sampler, error);
    if (ready)
        shrink_with(&sampler, from, to);
    rfx_sampler_free_area(&sampler);
    return ready;
}
