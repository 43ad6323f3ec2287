/* A layer's `flip` and `rotate`. A picture is resampled once, straight onto the canvas. Rows are
 * first drawn upright into a buffer, at the canvas's resolution. */
#include "base/maths.h"
#include "compose/compose.h"
#include "graph/worker.h"

#include <math.h>
#include <stdlib.h>

/* Pixels that are drawn upright beyond those that the canvas shows, for the filter to read. */
enum { MARGIN = 2 };

typedef struct transform_node {
    rfx_node node;
    const rfx_layer_options *options;
    rfx_filter filter;
    double fringe; /* pixels beyond the edge that fade out; 0 for a hard edge */
} transform_node;

/* One upright coordinate as a function of the canvas's x and y. */
typedef struct plane {
    double at_origin, across, down;
} plane;

typedef struct transform_renderer {
    rfx_renderer base;
    rfx_sampler sampler;
    rfx_picture buffer;
    size_t capacity;
    rfx_pixel *row;
    plane x, y;           /* counted from the corner of what is sampled */
    double width, height; /* of that, in canvas pixels */
    rfx_pixel blank;
} transform_renderer;

static void close_transform(rfx_renderer *base)
{
    transform_renderer *renderer = (transform_renderer *)base;
    rfx_sampler_free(&renderer->sampler);
    free(renderer->buffer.pixels);
    free(renderer->row);
}

static double value_at(plane of, double x, double y)
{
    return of.at_origin + of.across * x + of.down * y;
}

static plane mirrored(plane of, double start, double length)
{
    return (plane){2 * start + length - of.at_origin, -of.across, -of.down};
}

static void find_planes(transform_renderer *renderer, const rfx_layer_options *options,
                        const rfx_view *view)
{
    const rfx_box box = view->box;
    const int column = options->anchor % RFX_ANCHORS_A_SIDE,
              line = options->anchor / RFX_ANCHORS_A_SIDE;
    const double x = box.left + box.width * column / 2, y = box.top + box.height * line / 2;
    const double sine = rfx_sin(view->angle / 360), cosine = rfx_cos(view->angle / 360);
    renderer->x = (plane){x - cosine * x - sine * y, cosine, sine};
    renderer->y = (plane){y + sine * x - cosine * y, -sine, cosine};
    if (options->flip & RFX_FLIP_ACROSS)
        renderer->x = mirrored(renderer->x, box.left, box.width);
    if (options->flip & RFX_FLIP_DOWN)
        renderer->y = mirrored(renderer->y, box.top, box.height);
}

/* The box round a rectangle of that size and centre, once it is turned. */
static rfx_box turned_box(plane by, double x, double y, double width, double height, double margin)
{
    const double reach_x = (fabs(by.across) * width + fabs(by.down) * height) / 2 + margin,
                 reach_y = (fabs(by.down) * width + fabs(by.across) * height) / 2 + margin;
    return (rfx_box){x - reach_x, y - reach_y, 2 * reach_x, 2 * reach_y};
}

/* The upright canvas has the same centre as the real one, and holds it at any angle. */
static rfx_view upright_view(transform_renderer *renderer, const rfx_layer_options *options,
                             const rfx_view *view)
{
    const rfx_size real = view->canvas;
    const int diagonal =
        (int)sqrt((double)real.width * real.width + (double)real.height * real.height) + 4 * MARGIN;
    rfx_view upright = *view;
    upright.angle = 0;
    upright.canvas = options->rotate != 0 ? (rfx_size){diagonal, diagonal} : real;
    const double middle_x = upright.canvas.width / 2.0, middle_y = upright.canvas.height / 2.0;
    upright.box.left += middle_x - value_at(renderer->x, real.width / 2.0, real.height / 2.0);
    upright.box.top += middle_y - value_at(renderer->y, real.width / 2.0, real.height / 2.0);
    /* On whole pixels, it does not shimmer as it turns. */
    if (options->rotate != 0) {
        upright.box.left = round(upright.box.left);
        upright.box.top = round(upright.box.top);
        upright.visible = (rfx_box){0, 0, 1, 1};
    }
    renderer->x.at_origin += upright.box.left - view->box.left;
    renderer->y.at_origin += upright.box.top - view->box.top;
    const rfx_box shown =
        turned_box(renderer->x, middle_x, middle_y, real.width, real.height, MARGIN);
    upright.scissor = rfx_box_pixels(upright.box, options->tile,
                                     rfx_box_pixels(shown, 0, rfx_rect_of_canvas(upright.canvas)));
    return upright;
}

static bool fill_buffer(transform_renderer *renderer, const rfx_view *view, rfx_error *error)
{
    rfx_renderer *child = renderer->base.child;
    const rfx_rect area = child->bounds;
    rfx_picture *buffer = &renderer->buffer;
    buffer->width = area.right - area.left;
    buffer->height = area.bottom - area.top;
    if (rfx_picture_area(buffer) > renderer->capacity) {
        free(buffer->pixels);
        renderer->capacity = rfx_picture_area(buffer) * 5 / 4;
        buffer->pixels = rfx_pixels_alloc(renderer->capacity, error);
    }
    if (!buffer->pixels ||
        (!renderer->row && !(renderer->row = rfx_pixels_alloc((size_t)view->canvas.width, error))))
        return false;
    for (int y = area.top; y < area.bottom; y++) {
        rfx_pixel *out = rfx_picture_row(buffer, y - area.top);
        if (rfx_renderer_row(child, y, renderer->row) == RFX_SPAN_MISSED)
            rfx_pixels_fill(out, buffer->width, view->blank);
        else
            memcpy(out, renderer->row + area.left, (size_t)buffer->width * sizeof *out);
    }
    return true;
}

static bool start_sampling(transform_renderer *renderer, const rfx_picture *picture,
                           rfx_error *error)
{
    const rfx_node *child = renderer->base.node->child;
    if (renderer->sampler.picture == picture && child->traits.is_still && !child->ops->row)
        return true;
    rfx_sampler_free(&renderer->sampler);
    return rfx_sampler_init(
        &renderer->sampler,
        &(rfx_sampler_params){renderer->base.worker->clip->kernels,
                              picture,
                              ((const transform_node *)renderer->base.node)->filter,
                              {RFX_EDGE_CLAMP, RFX_EDGE_CLAMP}},
        error);
}

static bool seek(rfx_renderer *base, rfx_rational time, const rfx_view *view, rfx_error *error)
{
    transform_renderer *renderer = (transform_renderer *)base;
    const transform_node *node = (const transform_node *)base->node;
    const bool is_buffered = node->node.child->ops->row;
    find_planes(renderer, node->options, view);
    const rfx_view upright = is_buffered ? upright_view(renderer, node->options, view) : *view;
    if (!rfx_renderer_seek_child(base, time, &upright, error))
        return false;
    const rfx_rect drawn = base->child->bounds;
    if (is_buffered && rfx_rect_is_empty(drawn)) {
        base->bounds = (rfx_rect){0};
        return true;
    }
    const rfx_box area = is_buffered ? (rfx_box){drawn.left, drawn.top, drawn.right - drawn.left,
                                                 drawn.bottom - drawn.top}
                                     : view->box;
    const plane x = renderer->x, y = renderer->y;
    /* The planes are orthogonal, so their transpose takes the area's centre back to the canvas. */
    const double centre_x = area.left + area.width / 2 - x.at_origin,
                 centre_y = area.top + area.height / 2 - y.at_origin;
    base->bounds = rfx_box_pixels(turned_box(x, x.across * centre_x + y.across * centre_y,
                                             x.down * centre_x + y.down * centre_y, area.width,
                                             area.height, 2 * node->fringe),
                                  0, rfx_rect_of_canvas(view->canvas));
    renderer->x.at_origin -= area.left;
    renderer->y.at_origin -= area.top;
    renderer->width = area.width;
    renderer->height = area.height;
    renderer->blank = view->blank;
    return (!is_buffered || fill_buffer(renderer, &upright, error)) &&
           start_sampling(renderer, is_buffered ? &renderer->buffer : base->child->picture, error);
}

typedef struct interval {
    int start, end;
} interval;

/* Keeps the pixels x for which `first + x * step` lies from `-margin` up to `length + margin`. */
static interval narrow(interval pixels, double first, double step, double length, double margin)
{
    const double low = -margin - first, high = length + margin - first;
    if (step == 0 || low >= high)
        return low <= 0 && high > 0 ? pixels : (interval){pixels.start, pixels.start};
    const double start = step > 0 ? ceil(low / step) : floor(high / step) + 1,
                 end = step > 0 ? ceil(high / step) : floor(low / step) + 1;
    const int kept = (int)fmin(fmax(start, pixels.start), pixels.end);
    return (interval){kept, (int)fmin(fmax(end, kept), pixels.end)};
}

static interval pixels_inside(const transform_renderer *renderer, interval pixels, int y,
                              double margin)
{
    pixels = narrow(pixels, value_at(renderer->x, 0.5, y + 0.5), renderer->x.across,
                    renderer->width, margin);
    return narrow(pixels, value_at(renderer->y, 0.5, y + 0.5), renderer->y.across, renderer->height,
                  margin);
}

/* The share of a pixel at that place that lies between 0 and `length`. */
static double overlap(double place, double length)
{
    return fmax(fmin(place + 0.5, length) - fmax(place - 0.5, 0), 0);
}

static void fade_edge(const transform_renderer *renderer, interval pixels, int y, rfx_pixel *out)
{
    for (int x = pixels.start; x < pixels.end; x++) {
        const double covered = overlap(value_at(renderer->x, x + 0.5, y + 0.5), renderer->width) *
                               overlap(value_at(renderer->y, x + 0.5, y + 0.5), renderer->height);
        const uint32_t alpha = (uint32_t)(rfx_alpha(out[x]) * covered + 0.5);
        const rfx_pixel faded = (out[x] & ~RFX_BLACK) | alpha << 24;
        out[x] = renderer->blank;
        rfx_kernels_c.over(&out[x], &faded, alpha > 0);
    }
}

static rfx_sampler_result row(rfx_renderer *base, int y, rfx_pixel *out)
{
    transform_renderer *renderer = (transform_renderer *)base;
    const double fringe = ((const transform_node *)base->node)->fringe;
    const rfx_rect bounds = base->bounds;
    const interval touched =
        pixels_inside(renderer, (interval){bounds.left, bounds.right}, y, fringe);
    if (y < bounds.top || y >= bounds.bottom || touched.start == touched.end)
        return RFX_SPAN_MISSED;
    const rfx_span span = {
        .u = value_at(renderer->x, touched.start + 0.5, y + 0.5) / renderer->width,
        .v = value_at(renderer->y, touched.start + 0.5, y + 0.5) / renderer->height,
        .du = renderer->x.across / renderer->width,
        .dv = renderer->y.across / renderer->height,
        .down = {.u = renderer->x.down / renderer->width, .v = renderer->y.down / renderer->height},
    };
    rfx_sampler_forget(&renderer->sampler);
    if (rfx_sampler_draw(&renderer->sampler, &span, out + touched.start,
                         touched.end - touched.start) == RFX_SPAN_MISSED)
        return RFX_SPAN_MISSED;
    const interval covered = pixels_inside(renderer, touched, y, -fringe);
    fade_edge(renderer, (interval){touched.start, covered.start}, y, out);
    fade_edge(renderer, (interval){covered.end, touched.end}, y, out);
    rfx_pixels_fill(out + bounds.left, touched.start - bounds.left, renderer->blank);
    rfx_pixels_fill(out + touched.end, bounds.right - touched.end, renderer->blank);
    return RFX_SPAN_DRAWN;
}

static const rfx_node_ops OPS = {sizeof(transform_renderer), .close = close_transform, .seek = seek,
                                 .row = row, .summarize = rfx_node_summarize_child};

/* Turned pixel art keeps square texels, but with smooth sides. */
static rfx_filter choose_filter(const rfx_node *child, const rfx_inherited *in)
{
    const rfx_filter asked = in->layer->options->filter;
    if (asked == RFX_FILTER_NEAREST || !rfx_layer_rotates(in->layer))
        return RFX_FILTER_NEAREST;
    if (child->ops->row)
        return RFX_FILTER_LINEAR;
    const rfx_filter upright = rfx_layer_filter(in, child);
    return upright == RFX_FILTER_NEAREST ? RFX_FILTER_AREA : upright;
}

static rfx_node *create(const rfx_node *child, const rfx_inherited *in, rfx_error *error)
{
    transform_node *transform = rfx_node_alloc(in, &OPS, sizeof *transform, child, error);
    if (!transform)
        return NULL;
    transform->options = in->layer->options;
    transform->filter = choose_filter(child, in);
    transform->fringe = transform->filter == RFX_FILTER_NEAREST ? 0 : 0.5;
    in->layer->filter = in->layer->filter ? in->layer->filter : transform->filter;
    rfx_node_traits *traits = &transform->node.traits;
    if (rfx_layer_rotates(in->layer)) {
        traits->hard_edged = traits->opaque && !child->ops->row;
        traits->opaque = traits->copies_texels = false;
        traits->overflows = true;
    }
    const rfx_box box = rfx_layer_largest_box(in, child);
    const rfx_size canvas = in->graph->frame.canvas;
    if (child->ops->row)
        transform->node.bytes +=
            sizeof(rfx_pixel) *
            (size_t)fmin(box.width * box.height, 3.0 * canvas.width * canvas.height);
    return &transform->node;
}

rfx_node *rfx_transform_create(rfx_node *child, const rfx_inherited *in, rfx_error *error)
{
    if (!in->layer->options->flip && !rfx_layer_rotates(in->layer))
        return child;
    rfx_node *node = create(child, in, error);
    if (!node || !child->successor)
        return node;
    node->successor_time = child->successor_time;
    return (node->successor = create(child->successor, in, error)) ? node : NULL;
}
