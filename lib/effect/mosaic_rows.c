#include "effect/mosaic_rows.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Beyond any canvas, and within an int. */
enum { FAR_PIXELS = 1 << 24 };

bool rfx_mosaic_init(rfx_mosaic *mosaic, int canvas_width, rfx_cpu cpu, rfx_error *error)
{
    static const rfx_mosaic_kernels *const builds[RFX_CPU_COUNT] = {RFX_BY_CPU(rfx_mosaic_kernels)};
    const int stride = (canvas_width / RFX_ROW_PADDING + 1) * RFX_ROW_PADDING;
    const size_t words = (size_t)stride;
    *mosaic = (rfx_mosaic){.kernels = builds[cpu], .stride = stride};
    return (mosaic->drawn = rfx_pixels_alloc(words, error)) &&
           (mosaic->means = rfx_pixels_alloc(words, error)) &&
           (mosaic->sums = rfx_words_alloc_zeroed(4 * words, error)) &&
           (mosaic->columns = rfx_alloc(4 * words, sizeof *mosaic->columns, error)) &&
           (mosaic->borders = rfx_alloc(words + 1, sizeof *mosaic->borders, error));
}

void rfx_mosaic_free(rfx_mosaic *mosaic)
{
    free(mosaic->drawn);
    free(mosaic->means);
    free(mosaic->sums);
    free(mosaic->columns);
    free(mosaic->borders);
}

typedef struct interval {
    int start, end;
} interval;

/* The pixels whose centres lie in the same block as this one's, along one axis. */
static interval block_around(int pixel, double origin, double side)
{
    const double start = origin + side * floor((pixel + 0.5 - origin) / side);
    /* The limits keep rounding error from leaving the pixel out. */
    return (interval){(int)fmax(fmin(ceil(start - 0.5), pixel), -FAR_PIXELS),
                      (int)fmin(fmax(ceil(start + side - 0.5), pixel + 1), FAR_PIXELS)};
}

rfx_rect rfx_mosaic_cover(rfx_mosaic_grid grid, rfx_rect rect)
{
    return (rfx_rect){block_around(rect.left, grid.x, grid.side).start,
                      block_around(rect.top, grid.y, grid.side).start,
                      block_around(rect.right - 1, grid.x, grid.side).end,
                      block_around(rect.bottom - 1, grid.y, grid.side).end};
}

void rfx_mosaic_start(rfx_mosaic *mosaic, rfx_mosaic_grid grid, rfx_rect area)
{
    mosaic->grid = grid;
    mosaic->area = area;
    mosaic->top = mosaic->bottom = mosaic->block_count = 0;
    for (int x = area.left; x < area.right;) {
        const int end = block_around(x, grid.x, grid.side).end;
        x = RFX_MIN(end, area.right);
        mosaic->borders[++mosaic->block_count] = x - area.left;
    }
}

static void sum_band(rfx_mosaic *mosaic, rfx_renderer *source, int y)
{
    const interval band = block_around(y, mosaic->grid.y, mosaic->grid.side);
    mosaic->top = RFX_MAX(band.start, mosaic->area.top);
    mosaic->bottom = RFX_MIN(band.end, mosaic->area.bottom);
    const bool is_packed =
        source->node->traits.opaque && mosaic->bottom - mosaic->top <= RFX_MOST_PACKED_ROWS;
    for (y = mosaic->top; y < mosaic->bottom; y++) {
        rfx_renderer_whole_row(source, y, mosaic->drawn, mosaic->area.right, RFX_TRANSPARENT);
        mosaic->kernels->add_row(mosaic, is_packed);
    }
    mosaic->kernels->finish_band(mosaic, is_packed);
}

rfx_sampler_result rfx_mosaic_row(rfx_mosaic *mosaic, rfx_renderer *source, int y, rfx_pixel *out)
{
    const rfx_rect area = mosaic->area;
    if (y < area.top || y >= area.bottom || area.left == area.right)
        return RFX_SPAN_MISSED;
    const bool repeats = y >= mosaic->top && y < mosaic->bottom;
    if (!repeats)
        sum_band(mosaic, source, y);
    memcpy(out + area.left, mosaic->means, (size_t)(area.right - area.left) * sizeof *out);
    return repeats ? RFX_SPAN_REPEATED : RFX_SPAN_DRAWN;
}
