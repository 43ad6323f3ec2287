/* Drawing a scanline effect: its formula gives each row's spans, and the sampler draws them. */
#include "effect/recolorer.h"
#include "effect/scanline_node.h"
#include "graph/colors.h"
#include "graph/worker.h"

#include <stdlib.h>

typedef struct scanline_renderer {
    rfx_renderer base;
    const rfx_scanline *effect;
    const rfx_cycle *cycle;
    void *values;             /* as the keyframes leave them */
    rfx_recolorer *recolorer; /* if the effect changes colours */
    rfx_sampler sampler;
    rfx_moment moment;
    rfx_box box;
} scanline_renderer;

static void close_renderer(rfx_renderer *base)
{
    scanline_renderer *renderer = (scanline_renderer *)base;
    rfx_sampler_free(&renderer->sampler);
    rfx_recolorer_free(renderer->recolorer);
    free(renderer->values);
}

/* After the child's first seek, which gives its picture. */
static bool start_sampling(scanline_renderer *renderer, rfx_error *error)
{
    const rfx_scanline_node *node = (const rfx_scanline_node *)renderer->base.node;
    const rfx_clip *clip = renderer->base.worker->clip;
    const rfx_picture *picture = renderer->base.child->picture;
    const size_t values_size = node->node.spec->kind->values_size;
    renderer->effect = node->effect;
    renderer->cycle = rfx_motion_find(&clip->motion, &node->cycle);
    /* After a palette or a grade, the colours to move are those that it gives. */
    rfx_source_picture recolored = {0};
    const rfx_node *child = node->node.child;
    recolored.few_colors = child->colors && rfx_node_list_colors(child, &recolored.palette);
    const bool in_file_order = node->traits.file_colors > 0;
    const rfx_source_picture *source =
        recolored.few_colors && !in_file_order ? &recolored : renderer->base.source;
    if (!(renderer->values = rfx_alloc(1, values_size, error)) ||
        (node->effect->recolor &&
         !(renderer->recolorer = rfx_recolorer_create(picture, source, in_file_order, error))))
        return false;
    const rfx_sampler_params params = {
        .kernels = clip->kernels,
        .picture = renderer->recolorer ? rfx_recolored(renderer->recolorer) : picture,
        .filter = node->averages_if_shrunk ? RFX_FILTER_SMOOTH : node->filter,
        .edges = node->edges,
    };
    return rfx_sampler_init(&renderer->sampler, &params, error);
}

static int spans_at(const scanline_renderer *renderer, double v, rfx_span *spans)
{
    const int count = renderer->effect->row(renderer->values, &renderer->moment, v, spans);
    const rfx_pair border = ((const rfx_scanline_node *)renderer->base.node)->border;
    for (int i = 0; i < count && (border.x > 0 || border.y > 0); i++) {
        rfx_span *span = &spans[i];
        const double across = 1 - 2 * border.x, down = 1 - 2 * border.y;
        span->u = border.x + span->u * across;
        span->du *= across;
        span->v = border.y + span->v * down;
        span->dv *= down;
        span->lane_top = border.y + span->lane_top * down;
        span->lane_bottom = border.y + span->lane_bottom * down;
    }
    return count;
}

static int pixel_within(double x, int limit)
{
    return (int)fmin(fmax(x, 0), limit);
}

/* Grows the bounds, along each axis that has a transparent edge, over all that the rows show. */
static void find_overflow(scanline_renderer *renderer, rfx_size canvas)
{
    const rfx_picture *picture = renderer->sampler.picture;
    const rfx_edges edges = renderer->sampler.edges;
    const rfx_box box = renderer->box;
    const bool across = edges.across == RFX_EDGE_TRANSPARENT,
               down = edges.down == RFX_EDGE_TRANSPARENT;
    const double fringe_u = 1.0 / picture->width, fringe_v = 1.0 / picture->height;
    rfx_rect *bounds = &renderer->base.bounds;
    const int last = down && !renderer->effect->keeps_spread ? canvas.height : bounds->bottom;
    for (int y = down ? 0 : bounds->top; y < last; y++) {
        rfx_span spans[RFX_MOST_SPANS];
        if (!spans_at(renderer, (y + 0.5 - box.top) / box.height, spans) ||
            (down && spans->dv == 0 && (spans->v < -fringe_v || spans->v > 1 + fringe_v)))
            continue;
        bounds->top = RFX_MIN(bounds->top, y);
        bounds->bottom = RFX_MAX(bounds->bottom, y + 1);
        /* A row that reads one column has no ends, and keeps to the rectangle. */
        if (!across || spans->du == 0)
            continue;
        const double a = box.left + box.width * (-fringe_u - spans->u) / spans->du,
                     b = box.left + box.width * (1 + fringe_u - spans->u) / spans->du;
        bounds->left = RFX_MIN(bounds->left, pixel_within(floor(fmin(a, b)), canvas.width));
        bounds->right = RFX_MAX(bounds->right, pixel_within(ceil(fmax(a, b)), canvas.width));
    }
}

static bool seek(rfx_renderer *base, rfx_rational time, const rfx_view *view, rfx_error *error)
{
    scanline_renderer *renderer = (scanline_renderer *)base;
    const rfx_scanline_node *node = (const rfx_scanline_node *)base->node;
    if (!rfx_renderer_seek_child(base, time, view, error) ||
        (!renderer->values && !start_sampling(renderer, error)))
        return false;
    rfx_spec_values_at(node->node.spec, time, renderer->values);
    const double lap = rfx_cycle_lap_at(renderer->cycle, time);
    renderer->moment = (rfx_moment){lap, node->node.size, view->visible};
    renderer->box = view->box;
    renderer->sampler.blank = view->blank;
    if (node->averages_if_shrunk)
        renderer->sampler.filter = view->box.height + 0.5 < renderer->sampler.picture->height
                                       ? RFX_FILTER_SMOOTH
                                       : RFX_FILTER_NEAREST;
    if (node->node.traits.overflows && !rfx_rect_fills(view->scissor, view->canvas))
        find_overflow(renderer, view->canvas);

    const bool is_new_picture = !node->node.child->traits.is_still && !base->child->is_unchanged;
    if (renderer->recolorer)
        rfx_recolor(renderer->recolorer, is_new_picture, renderer->effect, renderer->values,
                    &renderer->moment);
    if (is_new_picture || renderer->recolorer)
        rfx_sampler_refresh(&renderer->sampler);
    else
        rfx_sampler_forget(&renderer->sampler);
    return true;
}

static double gentler(double a, double b)
{
    return fabs(a) < fabs(b) ? a : b;
}

/* The area filter needs to know how a span changes down the rows. An effect may jump between two
 * rows, so this takes the gentler of the slopes just above and just below. */
static void find_slopes(const scanline_renderer *renderer, double v, rfx_span *spans, int count)
{
    enum { PARTS_OF_A_ROW = 64 };
    const double row_height = 1 / renderer->box.height;
    rfx_span above[RFX_MOST_SPANS], below[RFX_MOST_SPANS];
    const bool has_above = spans_at(renderer, v - row_height / PARTS_OF_A_ROW, above) == count,
               has_below = spans_at(renderer, v + row_height / PARTS_OF_A_ROW, below) == count;
    for (int i = 0; i < count && (has_above || has_below); i++) {
        rfx_span *span = &spans[i];
#define SLOPE(field)                                                               \
    (PARTS_OF_A_ROW * gentler(has_above ? span->field - above[i].field : INFINITY, \
                              has_below ? below[i].field - span->field : INFINITY))
        span->down.u = SLOPE(u);
        span->down.du = SLOPE(du);
        span->down.v = SLOPE(v);
        span->down.dv = SLOPE(dv);
    }
}

/* Draws the span from pixel `left` to `right`. */
static rfx_sampler_result draw_span(scanline_renderer *renderer, rfx_span span, int left, int right,
                                    rfx_pixel *row)
{
    const rfx_box *box = &renderer->box;
    span.du /= box->width;
    span.dv /= box->width;
    span.down.du /= box->width;
    span.down.dv /= box->width;
    span = rfx_span_advance(&span, left + 0.5 - box->left);
    return rfx_sampler_draw(&renderer->sampler, &span, row + left, right - left);
}

static int pixel_at(const scanline_renderer *renderer, double u)
{
    const double x = ceil(renderer->box.left + u * renderer->box.width - 0.5);
    return (int)fmin(fmax(x, renderer->base.bounds.left), renderer->base.bounds.right);
}

static rfx_sampler_result draw_row(rfx_renderer *base, int y, rfx_pixel *row)
{
    scanline_renderer *renderer = (scanline_renderer *)base;
    const rfx_rect bounds = base->bounds;
    const double v = (y + 0.5 - renderer->box.top) / renderer->box.height;
    rfx_sampler *sampler = &renderer->sampler;
    rfx_span spans[RFX_MOST_SPANS];
    const int count = y < bounds.top || y >= bounds.bottom || bounds.left == bounds.right
                          ? 0
                          : spans_at(renderer, v, spans);
    if (count && rfx_filter_averages(sampler->filter))
        find_slopes(renderer, v, spans, count);
    if (count == 1 && !spans->is_part)
        return draw_span(renderer, *spans, bounds.left, bounds.right, row);

    int done = bounds.left;
    RFX_EACH (span, spans, count) {
        const int left = RFX_MAX(pixel_at(renderer, span->left), done),
                  right = pixel_at(renderer, span->right);
        rfx_sampler_forget(sampler);
        if (left < right && draw_span(renderer, *span, left, right, row) != RFX_SPAN_MISSED) {
            rfx_pixels_fill(row + done, left - done, sampler->blank);
            done = right;
        }
    }
    rfx_sampler_forget(sampler);
    if (done == bounds.left)
        return RFX_SPAN_MISSED;
    rfx_pixels_fill(row + done, bounds.right - done, sampler->blank);
    return RFX_SPAN_DRAWN;
}

static void summarize(const rfx_node *base, const rfx_worker *worker, rfx_rational time,
                      rfx_summary *summary)
{
    const rfx_scanline_node *node = (const rfx_scanline_node *)base;
    const rfx_cycle *cycle = rfx_motion_find(&worker->clip->motion, &node->cycle);
    const double lap = rfx_cycle_lap_at(cycle, time);
    const double numbers[] = {lap, node->filter, node->edges.across, node->edges.down};
    RFX_SUMMARY_ADD(summary, numbers);
    if (rfx_cycle_moves(cycle) || cycle->keyed_speed.count) {
        summary->movements |= node->effect->only_slides ? RFX_MOVES_SLIDING : RFX_MOVES_WARPING;
        if (node->effect->stretches || node->traits.enlarges)
            summary->movements |= RFX_MOVES_STRETCHING;
        const bool down = node->traits.scrolls_down;
        if (node->effect->only_slides && summary->slide_count < RFX_MOST_SLIDES)
            summary->slides[summary->slide_count++] =
                (rfx_slide){lap, down ? summary->layer_height : summary->layer_width, down};
    }
    rfx_node_summarize_child(base, worker, time, summary);
}

const rfx_node_ops rfx_scanline_ops = {sizeof(scanline_renderer), .close = close_renderer,
                                       .seek = seek, .row = draw_row, .summarize = summarize};
