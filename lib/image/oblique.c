/* Spans that cross the picture's rows. Their area filter is a grid of taps on a mipmap. */
#include "base/common.h"
#include "image/footprint.h"

#include <math.h>

/* The greatest distance between taps, in texels, and the most taps along one side. */
#define AREA_TAP_SPACING 0.75
#define SMOOTH_TAP_SPACING 1.5
enum { MOST_AREA_TAPS = 32, MOST_SMOOTH_TAPS = 8 };

static rfx_ramp slope_of(double first, double step, int size)
{
    return (rfx_ramp){(float)(first * size), (float)(step * size)};
}

static rfx_ramp position_of(double first, double step, int count, int size, rfx_edge edge)
{
    return slope_of(first - rfx_whole_repeats(first, step, count, edge) + RFX_TIE_BREAK / size,
                    step, size);
}

static rfx_taps taps_on(const rfx_picture *picture, const rfx_sampler *sampler,
                        const rfx_span *span, int count)
{
    return (rfx_taps){
        .picture = picture,
        .edges = sampler->edges,
        .x = position_of(span->u, span->du, count, picture->width, sampler->edges.across),
        .y = position_of(span->v, span->dv, count, picture->height, sampler->edges.down),
        .down_x = slope_of(span->down.u, span->down.du, picture->width),
        .down_y = slope_of(span->down.v, span->down.dv, picture->height),
        .across = 1,
        .down = 1,
        .width = 1,
        .height = 1,
        .blank = sampler->blank,
    };
}

static double length_of(double x, double y)
{
    return sqrt(x * x + y * y);
}

/* Chooses the mipmap and the grid for the footprint of the middle pixel. */
static rfx_taps taps_for_area(rfx_sampler *sampler, const rfx_span *span, int count)
{
    const bool is_smooth = sampler->filter == RFX_FILTER_SMOOTH;
    const double spacing = is_smooth ? SMOOTH_TAP_SPACING : AREA_TAP_SPACING,
                 most = is_smooth ? MOST_SMOOTH_TAPS : MOST_AREA_TAPS;
    const rfx_picture *picture = sampler->picture;
    const double down_u = span->down.u + span->down.du * count / 2,
                 down_v = span->down.v + span->down.dv * count / 2;
    const double across =
        length_of(span->du * picture->width, span->dv * picture->height) / spacing;
    const double down = length_of(down_u * picture->width, down_v * picture->height) / spacing;
    int level = 0;
    while (level < RFX_MAX_MIPMAPS && (fmin(across, down) > (is_smooth ? 2 : 4) << level ||
                                       fmax(across, down) > most * (1 << level)))
        level++;
    picture = rfx_sampler_mipmap(sampler, level);

    rfx_taps taps = taps_on(picture, sampler, span, count);
    taps.across = (int)RFX_CLAMP(ceil(across / (1 << level)), 1, most);
    taps.down = (int)RFX_CLAMP(ceil(down / (1 << level)), 1, most);
    if (!is_smooth) {
        taps.width = (float)fmin(
            fmax(length_of(span->du / taps.across, down_u / taps.down) * picture->width, 1e-3), 1);
        taps.height = (float)fmin(
            fmax(length_of(span->dv / taps.across, down_v / taps.down) * picture->height, 1e-3), 1);
    }
    return taps;
}

void rfx_sampler_draw_oblique(rfx_sampler *sampler, const rfx_span *span, rfx_pixel *out, int count)
{
    enum { CHUNK = 128 };
    const rfx_tap_kernels *kernels = sampler->kernels->taps;
    if (!rfx_filter_averages(sampler->filter)) {
        const rfx_taps taps = taps_on(sampler->picture, sampler, span, count);
        (sampler->filter == RFX_FILTER_NEAREST ? kernels->points : kernels->taps)(out, &taps,
                                                                                  count);
        return;
    }
    /* The footprint changes along the row. */
    for (int x = 0; x < count; x += CHUNK) {
        const rfx_span part = rfx_span_advance(span, x);
        const int length = RFX_MIN(CHUNK, count - x);
        const rfx_taps taps = taps_for_area(sampler, &part, length);

        kernels->taps(out + x, &taps, length);
    }
}
