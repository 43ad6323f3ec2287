#include "image/gaussian.h"

#include "base/common.h"
#include "base/maths.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    /* Downsampling carries a clamped picture's detail this far out. Beyond, a level is flat. */
    FRINGE = 3,
    /* Filters read up to this far beside a row: their radius, past the fringe. */
    BORDER = 16,
    /* Downsampling from this far left starts reading at the border, which is aligned. */
    ALIGNED_FRINGE = (BORDER - 2) / 2,
};

/* Wider than any canvas, and within the pyramid's levels. */
#define LARGEST_SIGMA 10000.0

int rfx_gaussian_reach(double sigma)
{
    return (int)ceil(3.5 * fmin(sigma, LARGEST_SIGMA));
}

size_t rfx_gaussian_bytes(int width)
{
    return (size_t)width * 4 * sizeof(float) * 2 * RFX_GAUSSIAN_ROWS;
}

/* A level takes over once the blur is 1.25 of its pixels wide, when it differs from the finer one
 * by about one 8-bit level. The first comes sooner, since the full size is costly to convolve. */
static int level_for(double sigma)
{
    int level = sigma >= 2;
    while (level > 0 && sigma >= 2.5 * (1 << level))
        level++;
    return level;
}

/* Each halving and doubling adds a variance of 2, in the finer level's pixels. The kernel supplies
 * the rest. */
static void choose_kernel(rfx_gaussian *gaussian, double sigma)
{
    const double area = 1 << 2 * gaussian->top_level;
    const double variance = (sigma * sigma - 2 * (area - 1) / 3) / area;
    double weights[RFX_GAUSSIAN_RADIUS + 1] = {1}, sum = 1;
    gaussian->radius = (int)ceil(3 * sqrt(variance));
    for (int k = 1; k <= gaussian->radius; k++)
        sum += 2 * (weights[k] = Sleef_cinz_expd1_u10purec(-k * k / (2 * variance)));
    for (int k = 0; k <= gaussian->radius; k++)
        gaussian->weights[k] = weights[k] < 1e-6 ? 0 : (float)(weights[k] / sum);
}

static size_t stride_for(int width)
{
    return (size_t)RFX_CEIL_DIV(width, BORDER) * BORDER + 2 * BORDER + RFX_ROW_PADDING;
}

/* Lays the rings out in its memory, if it has enough, and gives how many floats they take. */
static size_t lay_out(rfx_gaussian *gaussian)
{
    const rfx_gaussian_params *params = &gaussian->params;
    size_t used = RFX_GAUSSIAN_BATCH * stride_for(params->width);
    for (int level = 0; level <= gaussian->top_level; level++) {
        rfx_gaussian_ring *const rings[] = {&gaussian->sharp[level], &gaussian->blurred[level]};
        const bool is_top = level == gaussian->top_level;
        const int counts[] = {is_top ? 2 * gaussian->radius + RFX_GAUSSIAN_BATCH
                                     : RFX_DOWNSAMPLE_TAPS,
                              (is_top ? RFX_GAUSSIAN_BATCH : 1) + (level > 0)};
        const int width = RFX_CEIL_DIV(params->width, 1 << level);
        for (size_t i = 0; i < RFX_COUNT(rings); i++) {
            *rings[i] = (rfx_gaussian_ring){
                .first = {used + BORDER < gaussian->capacity ? gaussian->memory + used + BORDER
                                                             : NULL,
                          (ptrdiff_t)stride_for(width)},
                .width = width,
                .height = RFX_CEIL_DIV(params->height, 1 << level),
                .count = counts[i],
            };
            RFX_EACH (held, rings[i]->held, (size_t)counts[i])
                *held = INT_MIN;
            used += stride_for(width) * (size_t)(params->planes * counts[i]);
        }
    }
    return used;
}

bool rfx_gaussian_start(rfx_gaussian *gaussian, const rfx_gaussian_params *params, rfx_error *error)
{
    static const rfx_gaussian_kernels *const builds[RFX_CPU_COUNT] = {
        RFX_BY_CPU(rfx_gaussian_kernels)};
    const double sigma = params->sigma < 0.1 ? 0 : fmin(params->sigma, LARGEST_SIGMA);
    gaussian->params = *params;
    gaussian->kernels = builds[params->cpu];
    gaussian->top_level = level_for(sigma);
    choose_kernel(gaussian, sigma);
    const size_t needed = lay_out(gaussian);
    if (needed > gaussian->capacity) {
        rfx_gaussian_free(gaussian);
        if (!(gaussian->memory = rfx_words_alloc_zeroed(needed, error)))
            return false;
        gaussian->capacity = needed;
        lay_out(gaussian);
    }
    gaussian->scratch = gaussian->memory + BORDER;
    return true;
}

void rfx_gaussian_free(rfx_gaussian *gaussian)
{
    free(gaussian->memory);
    gaussian->memory = NULL;
    gaussian->capacity = 0;
}

/* Gives row y's place, and whether it is already there. If not, the caller puts it there. */
static bool claim(rfx_gaussian_ring *ring, int planes, int y, rfx_planar_row *row)
{
    const int place = (y + FRINGE * ring->count) % ring->count;
    const bool is_held = ring->held[place] == y;
    ring->held[place] = y;
    *row = ring->first;
    row->values += row->stride * planes * place;
    return is_held;
}

static void extend(float *values, int width, int fringe)
{
    const float first = values[-fringe], last = values[width - 1 + fringe];
    for (int x = fringe; x < BORDER; x++) {
        values[-1 - x] = first;
        values[width + x] = last;
    }
}

// NOLINTBEGIN(misc-no-recursion): as deep as the pyramid

static rfx_planar_row sharp_row(rfx_gaussian *gaussian, int level, int y);

static void gather_rows(rfx_gaussian *gaussian, int level, int top, int count, const float **rows)
{
    for (int i = 0; i < count; i++)
        rows[i] = sharp_row(gaussian, level, top + i).values;
}

static void step_to_next_plane(const float **rows, int count, ptrdiff_t stride)
{
    for (int i = 0; i < count; i++)
        rows[i] += stride;
}

static rfx_planar_row sharp_row(rfx_gaussian *gaussian, int level, int y)
{
    const rfx_gaussian_params *params = &gaussian->params;
    rfx_gaussian_ring *ring = &gaussian->sharp[level];
    const int fringe = level ? FRINGE : 0;
    const float *rows[RFX_DOWNSAMPLE_TAPS];
    rfx_planar_row row;
    y = RFX_CLAMP(y, -fringe, ring->height - 1 + fringe);
    if (claim(ring, params->planes, y, &row))
        return row;
    if (level)
        gather_rows(gaussian, level - 1, 2 * y - 2, RFX_DOWNSAMPLE_TAPS, rows);
    else
        params->read(params->context, y, row);
    for (int plane = 0; plane < params->planes; plane++) {
        float *out = row.values + plane * row.stride;
        if (level) {
            step_to_next_plane(rows, RFX_DOWNSAMPLE_TAPS,
                               plane ? ring[-1].first.stride : -2 * ALIGNED_FRINGE);
            gaussian->kernels->downsample(out - ALIGNED_FRINGE,
                                          gaussian->scratch - 2 * ALIGNED_FRINGE, rows,
                                          ALIGNED_FRINGE + ring->width + FRINGE);
        }
        extend(out, ring->width, fringe);
    }
    return row;
}

/* A blurred row is worked out this far beyond each end, for the doublings that follow. */
enum { OVERHANG = 2 };

/* Convolves row `top` and those that follow it. */
static void convolve_batch(rfx_gaussian *gaussian, int top)
{
    const int level = gaussian->top_level, planes = gaussian->params.planes,
              radius = gaussian->radius, taps = 2 * radius + RFX_GAUSSIAN_BATCH,
              overhang = level ? OVERHANG : 0, width = gaussian->sharp[level].width;
    const ptrdiff_t stride = gaussian->sharp[level].first.stride;
    const float *rows[RFX_GAUSSIAN_ROWS], *columns[RFX_GAUSSIAN_ROWS];
    gather_rows(gaussian, level, top - radius, taps, rows);
    for (int plane = 0; plane < planes; plane++) {
        step_to_next_plane(rows, taps, plane ? stride : -BORDER);
        gaussian->kernels->convolve(gaussian->scratch - BORDER, stride, RFX_GAUSSIAN_BATCH,
                                    rows + radius, gaussian->weights, radius, width + 2 * BORDER);
        for (int line = 0; line < RFX_GAUSSIAN_BATCH; line++) {
            rfx_planar_row out;
            claim(&gaussian->blurred[level], planes, top + line, &out);
            for (int i = 0; i <= 2 * radius; i++)
                columns[i] = gaussian->scratch + line * stride - overhang + i - radius;
            gaussian->kernels->convolve(out.values + plane * stride - overhang, 0, 1,
                                        columns + radius, gaussian->weights, radius,
                                        width + 2 * overhang);
        }
    }
}

static rfx_planar_row blurred_row(rfx_gaussian *gaussian, int level, int y)
{
    rfx_planar_row row;
    if (claim(&gaussian->blurred[level], gaussian->params.planes, y, &row))
        return row;
    if (level == gaussian->top_level) {
        convolve_batch(gaussian, y);
        return row;
    }
    const int upper = (y + 2 * FRINGE - 1) / 2 - FRINGE;
    const rfx_planar_row above = blurred_row(gaussian, level + 1, upper),
                         below = blurred_row(gaussian, level + 1, upper + 1);
    const float *near = (y % 2 ? above : below).values, *far = (y % 2 ? below : above).values;
    const ptrdiff_t beyond = level ? OVERHANG / 2 : 0;
    for (int plane = 0; plane < gaussian->params.planes; plane++)
        gaussian->kernels->upsample(row.values + plane * row.stride - 2 * beyond, gaussian->scratch,
                                    near + plane * above.stride - beyond,
                                    far + plane * above.stride - beyond,
                                    gaussian->blurred[level + 1].width + 2 * beyond);
    return row;
}

// NOLINTEND(misc-no-recursion)

rfx_planar_row rfx_gaussian_row(rfx_gaussian *gaussian, int y)
{
    return blurred_row(gaussian, 0, y);
}
