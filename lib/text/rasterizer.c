#include "text/rasterizer.h"

/* Ends of lines are snapped to a grid of this many steps to a pixel, so areas are whole numbers. */
enum { STEP_BITS = 8, STEPS = 1 << STEP_BITS, PIXEL_AREA = 2 * STEPS * STEPS };
enum { MAX_LINES_TO_A_CURVE = 256, MAX_COORDINATE = 1 << 30 };

/* Pixels: how far a line may stray from the curve that it stands for. */
#define TOLERANCE 0.02

typedef struct grid_point {
    int64_t x, y;
} grid_point;

typedef struct line_sink {
    void (*add)(const struct line_sink *sink, grid_point from, grid_point to);
    const rfx_mask *mask;
    bool is_reversed;
    double radius;
} line_sink;

static int64_t snap(double coordinate)
{
    return (int64_t)floor(RFX_CLAMP(coordinate * STEPS + 0.5, -MAX_COORDINATE, MAX_COORDINATE));
}

static double bend_at(const rfx_vertex *p)
{
    return fabs(p[0].x - 2 * p[1].x + p[2].x) + fabs(p[0].y - 2 * p[1].y + p[2].y);
}

static void flatten(const rfx_glyph_shape *shape, const rfx_transform *transform,
                    const line_sink *sink)
{
    RFX_EACH (curve, shape->curves, shape->curve_count) {
        rfx_vertex p[4];
        for (int i = 0; i < 4; i++)
            p[i] = rfx_transform_apply(transform, curve->points[i]);
        const bool is_line =
            p[0].x == p[1].x && p[0].y == p[1].y && p[2].x == p[3].x && p[2].y == p[3].y;
        /* Wang's formula. */
        const double needed = ceil(sqrt(0.75 * fmax(bend_at(p), bend_at(p + 1)) / TOLERANCE));
        const int count = is_line ? 1 : (int)RFX_CLAMP(needed, 1, MAX_LINES_TO_A_CURVE);
        grid_point from = {snap(p->x), snap(p->y)};
        for (int i = 1; i <= count; i++) {
            const double t = (double)i / count, s = 1 - t;
            const double a = s * s * s, b = 3 * s * s * t, c = 3 * s * t * t, d = t * t * t;
            const grid_point to = {snap(a * p[0].x + b * p[1].x + c * p[2].x + d * p[3].x),
                                   snap(a * p[0].y + b * p[1].y + c * p[2].y + d * p[3].y)};
            sink->add(sink, from, to);
            from = to;
        }
    }
}

/* Adds the area to the right of a line that crosses part of one row: from `left` to `right`, and
 * `rise` steps up or down. Sums may wrap, as only their total counts. */
static void add_crossing(uint32_t *areas, int width, int64_t left, int64_t right, int64_t rise)
{
    const int64_t first = RFX_MAX(left, 0), end = RFX_MIN(right, (int64_t)width * STEPS);
    if (right <= 0 || left >= (int64_t)width * STEPS) {
        areas[0] += right <= 0 ? (uint32_t)(rise * 2 * STEPS) : 0;
        return;
    }
    int64_t risen = left < 0 ? rise * -left / (right - left) : 0, x = first;
    areas[0] += (uint32_t)(risen * 2 * STEPS);
    do {
        const int64_t cell = x >> STEP_BITS, next = RFX_MIN((cell + 1) * STEPS, end);
        const int64_t part =
            (left == right || next == right ? rise : rise * (next - left) / (right - left)) - risen;
        const int64_t on_left = x + next - 2 * cell * STEPS;
        areas[cell] += (uint32_t)(part * (2 * (int64_t)STEPS - on_left));
        areas[cell + 1] += (uint32_t)(part * on_left);
        risen += part;
        x = next;
    } while (x < end);
}

static void fill_line(const line_sink *sink, grid_point from, grid_point to)
{
    const rfx_mask *mask = sink->mask;
    const grid_point top = from.y < to.y ? from : to, bottom = from.y < to.y ? to : from;
    const int sign = (from.y < to.y) == sink->is_reversed ? 1 : -1;
    const int64_t end = RFX_MIN(bottom.y, (int64_t)(mask->top + mask->height) * STEPS);
    for (int64_t y = RFX_MAX(top.y, (int64_t)mask->top * STEPS), next; y < end; y = next) {
        const int64_t row = y >> STEP_BITS;
        next = RFX_MIN((row + 1) * STEPS, end);
        const int64_t upper = top.x + (bottom.x - top.x) * (y - top.y) / (bottom.y - top.y),
                      lower = top.x + (bottom.x - top.x) * (next - top.y) / (bottom.y - top.y);
        add_crossing(mask->areas + (row - mask->top) * (mask->width + 1), mask->width,
                     RFX_MIN(upper, lower), RFX_MAX(upper, lower), sign * (next - y));
    }
}

void rfx_mask_add_outline(const rfx_mask *mask, const rfx_glyph_shape *shape,
                          const rfx_transform *transform)
{
    flatten(shape, transform, &(line_sink){fill_line, mask, shape->is_reversed, 0});
}

void rfx_mask_resolve(const rfx_mask *mask)
{
    const size_t width = (size_t)mask->width;
    for (size_t y = 0; y < (size_t)mask->height; y++) {
        uint32_t *areas = mask->areas + y * (width + 1), sum = 0;
        uint8_t *coverage = mask->coverage + y * width;
        for (size_t x = 0; x < width; x++)
            areas[x] = sum += areas[x];
        for (size_t x = 0; x < width; x++) {
            const uint32_t area = RFX_MIN(RFX_MIN(areas[x], -areas[x]), PIXEL_AREA);
            const uint32_t total = coverage[x] + (area * 255 + PIXEL_AREA / 2) / PIXEL_AREA;
            coverage[x] = (uint8_t)RFX_MIN(total, 255);
        }
        memset(areas, 0, (width + 1) * sizeof *areas);
    }
}

static int column_within(const rfx_mask *mask, double x)
{
    return (int)RFX_CLAMP(x, 0, mask->width);
}

static int row_within(const rfx_mask *mask, double y)
{
    return (int)RFX_CLAMP(y, mask->top, mask->top + mask->height);
}

/* A pixel's coverage follows from its centre's distance to the line, which gives round joins. */
static void stroke_line(const line_sink *sink, grid_point from, grid_point to)
{
    const rfx_mask *mask = sink->mask;
    const double reach = sink->radius + 0.5;
    const double x0 = (double)from.x / STEPS, dx = (double)(to.x - from.x) / STEPS;
    const double y0 = (double)from.y / STEPS, dy = (double)(to.y - from.y) / STEPS;
    const double inverse = dx != 0 || dy != 0 ? 1 / (dx * dx + dy * dy) : 0;
    const int bottom = row_within(mask, ceil(fmax(y0, y0 + dy) + reach));
    for (int y = row_within(mask, floor(fmin(y0, y0 + dy) - reach)); y < bottom; y++) {
        const double v = y + 0.5 - y0;
        /* The part of the line that is near this row. */
        const double a = dy != 0 ? dx * RFX_CLAMP((v - reach) / dy, 0, 1) : 0,
                     b = dy != 0 ? dx * RFX_CLAMP((v + reach) / dy, 0, 1) : dx;
        const int right = column_within(mask, x0 + RFX_MAX(a, b) + reach + 1);
        uint8_t *row = mask->coverage + (size_t)(y - mask->top) * (size_t)mask->width;
        for (int x = column_within(mask, x0 + RFX_MIN(a, b) - reach); x < right; x++) {
            if (row[x] == 255)
                continue;
            const double u = x + 0.5 - x0, t = RFX_CLAMP((u * dx + v * dy) * inverse, 0, 1);
            const double squared = (u - t * dx) * (u - t * dx) + (v - t * dy) * (v - t * dy);
            if (squared >= reach * reach)
                continue;
            const double depth = reach - sqrt(squared);
            const uint8_t covered = (uint8_t)(255 * RFX_MIN(depth, 1) + 0.5);
            row[x] = RFX_MAX(row[x], covered);
        }
    }
}

void rfx_mask_stroke_outline(const rfx_mask *mask, const rfx_glyph_shape *shape,
                             const rfx_transform *transform, double radius)
{
    flatten(shape, transform, &(line_sink){stroke_line, mask, false, radius});
}

static rfx_pixel mean_color(rfx_pixel a, int a_weight, rfx_pixel b, int b_weight)
{
    rfx_pixel mean = RFX_BLACK;
    for (int i = 0; i < 3; i++)
        mean |= (rfx_pixel)((rfx_channel(a, i) * a_weight + rfx_channel(b, i) * b_weight) /
                            (a_weight + b_weight))
                << 8 * i;
    return mean;
}

static inline void draw_rectangle(const rfx_mask *mask, rfx_text_bounds bounds, rfx_pixel pixel,
                                  rfx_pixel *colors, bool adds)
{
    const int left = column_within(mask, bounds.left),
              right = column_within(mask, ceil(bounds.right)),
              bottom = row_within(mask, ceil(bounds.bottom));
    for (int y = row_within(mask, bounds.top); y < bottom; y++) {
        const double alpha =
            rfx_alpha(pixel) * (RFX_MIN(bounds.bottom, y + 1) - RFX_MAX(bounds.top, y));
        const size_t row = (size_t)(y - mask->top) * (size_t)mask->width;
        for (int x = left; x < right; x++) {
            const size_t at = row + (size_t)x;
            const int old = mask->coverage[at];
            const int added =
                (int)(alpha * (RFX_MIN(bounds.right, x + 1) - RFX_MAX(bounds.left, x)) + 0.5);
            if (colors && added)
                colors[at] = mean_color(colors[at], RFX_MIN(old, 255 - added), pixel, added);
            mask->coverage[at] = (uint8_t)(adds ? RFX_MIN(old + added, 255) : RFX_MAX(old, added));
        }
    }
}

void rfx_mask_add_rectangle(const rfx_mask *mask, rfx_text_bounds bounds, rfx_pixel pixel,
                            rfx_pixel *colors)
{
    draw_rectangle(mask, bounds, pixel, colors, true);
}

void rfx_mask_cover_rectangle(const rfx_mask *mask, rfx_text_bounds bounds, rfx_pixel pixel)
{
    draw_rectangle(mask, bounds, pixel, NULL, false);
}
