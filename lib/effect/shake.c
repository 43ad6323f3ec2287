/* Jolts that die away. The picture moves by whole pixels, so it is never resampled. */
#include "effect/impulse.h"
#include "effect/scanline.h"
#include "graph/worker.h"

#include <stdlib.h>

enum { JOLTS_A_SECOND = 30 };

/* In turns. The golden angle throws each jolt well away from the last, at any frame rate. */
#define FIRST_ANGLE 0.15
#define GOLDEN_ANGLE 0.381966

typedef struct values {
    rfx_impulses impulses;
    rfx_length amount;
} values;

static const rfx_param PARAMS[] = {
    RFX_IMPULSE_PARAMS("0.15"),
    RFX_LENGTH_PARAM(amount, "3%", RFX_LONGEST_SIDE, "How far the first jolt moves it"),
    {0},
};

typedef struct shake_node {
    rfx_node node;
    const rfx_layer *layer;
    bool is_confined; /* a sprite under a scanline effect, whose rectangle is all its canvas */
} shake_node;

typedef struct shift {
    int x, y;
} shift;

typedef struct shake_renderer {
    rfx_renderer base;
    shift rows_by; /* unless the child is drawn in its new place */
    rfx_pixel *drawn;
} shake_renderer;

static void close_shake(rfx_renderer *base)
{
    free(((shake_renderer *)base)->drawn);
}

typedef struct jolt {
    double level, number;
} jolt;

static jolt jolt_at(const rfx_node *node, const rfx_worker *worker, rfx_rational time)
{
    values now;
    rfx_spec_values_at(node->spec, time, &now);
    const double age =
        rfx_seconds_since_last(&now.impulses.at, ((const shake_node *)node)->layer, worker, time);
    const double level = rfx_impulse_level(&now.impulses, age);
    return (jolt){level, level == 0 ? 0 : floor(age * JOLTS_A_SECOND + 1e-6)};
}

static shift shift_at(const rfx_renderer *base, rfx_rational time, double scale)
{
    values now;
    rfx_spec_values_at(base->node->spec, time, &now);
    const jolt last = jolt_at(base->node, base->worker, time);
    const double amount = rfx_frame_length(&base->worker->clip->graph->frame, now.amount, RFX_DOWN),
                 reach = fmin(last.level * amount * scale, RFX_LONGEST_SIDE),
                 angle = FIRST_ANGLE + GOLDEN_ANGLE * last.number;
    return (shift){(int)lround(reach * rfx_cos(angle)), (int)lround(reach * rfx_sin(angle))};
}

static bool spans_an_axis(rfx_rect rect, rfx_size canvas)
{
    return rect.right - rect.left == canvas.width || rect.bottom - rect.top == canvas.height;
}

/* Scenery stays on each edge of the frame that it touches. */
static rfx_rect shifted_bounds(rfx_rect rect, shift by, rfx_size canvas, bool is_scenery)
{
    const rfx_rect moved = {
        is_scenery && rect.left == 0 ? 0 : rect.left + by.x,
        is_scenery && rect.top == 0 ? 0 : rect.top + by.y,
        is_scenery && rect.right == canvas.width ? rect.right : rect.right + by.x,
        is_scenery && rect.bottom == canvas.height ? rect.bottom : rect.bottom + by.y};
    return rfx_rect_is_empty(moved) || rfx_rect_is_empty(rect)
               ? (rfx_rect){0}
               : rfx_rect_intersect(moved, rfx_rect_of_canvas(canvas));
}

static bool seek(rfx_renderer *base, rfx_rational time, const rfx_view *view, rfx_error *error)
{
    shake_renderer *renderer = (shake_renderer *)base;
    const shake_node *node = (const shake_node *)base->node;
    shift by = shift_at(base, time, view->scale);
    rfx_view moved = *view;
    /* A sprite is drawn in its new place, so that what was just off the frame comes in. */
    if ((by.x || by.y) && !spans_an_axis(view->scissor, view->canvas)) {
        moved.box.left += by.x;
        moved.box.top += by.y;
        moved.scissor =
            rfx_box_pixels(moved.box, node->layer->options->tile, rfx_rect_of_canvas(view->canvas));
        by = (shift){0, 0};
    }
    if (!rfx_renderer_seek_child(base, time, &moved, error))
        return false;
    const rfx_rect bounds = base->child->bounds;
    base->bounds = shifted_bounds(bounds, by, view->canvas,
                                  !node->is_confined && spans_an_axis(bounds, view->canvas));
    renderer->rows_by = by;
    return renderer->drawn ||
           (renderer->drawn = rfx_pixels_alloc((size_t)view->canvas.width, error));
}

/* Brings a place into the pixels from `start` up to `end`. Only an opaque picture is mirrored,
 * since a cut-out would get a second copy beside it. */
static int place_within(int place, int start, int end, bool mirrors)
{
    return start +
           rfx_texel_at(place - start, end - start, mirrors ? RFX_EDGE_MIRROR : RFX_EDGE_CLAMP);
}

static rfx_sampler_result row(rfx_renderer *base, int y, rfx_pixel *out)
{
    const shake_renderer *renderer = (const shake_renderer *)base;
    const shift by = renderer->rows_by;
    if (!by.x && !by.y)
        return rfx_renderer_row(base->child, y, out);
    const rfx_rect to = base->bounds, from = base->child->bounds;
    if (y < to.top || y >= to.bottom || to.left == to.right)
        return RFX_SPAN_MISSED;
    const bool mirrors = base->node->traits.opaque;
    const rfx_pixel *drawn = renderer->drawn;
    const rfx_sampler_result result = rfx_renderer_row(
        base->child, place_within(y - by.y, from.top, from.bottom, mirrors), renderer->drawn);
    if (result == RFX_SPAN_MISSED)
        return result;
    const int left = RFX_CLAMP(from.left + by.x, to.left, to.right),
              right = RFX_CLAMP(from.right + by.x, to.left, to.right);
    for (int x = to.left; x < left; x++)
        out[x] = drawn[place_within(x - by.x, from.left, from.right, mirrors)];
    if (left < right)
        memcpy(out + left, drawn + (left - by.x), (size_t)(right - left) * sizeof *out);
    for (int x = right; x < to.right; x++)
        out[x] = drawn[place_within(x - by.x, from.left, from.right, mirrors)];
    return result;
}

static void summarize(const rfx_node *base, const rfx_worker *worker, rfx_rational time,
                      rfx_summary *summary)
{
    const jolt last = jolt_at(base, worker, time);
    RFX_SUMMARY_ADD(summary, last);
    rfx_node_summarize_child(base, worker, time, summary);
}

static const rfx_node_ops OPS = {sizeof(shake_renderer), .close = close_shake, .seek = seek,
                                 .row = row, .summarize = summarize};

/* Has a later scanline effect read all that a sprite's jolts reach. */
static void add_spread(rfx_node_traits *traits, const values *largest, const rfx_node *child,
                       const rfx_inherited *in)
{
    const rfx_frame_geometry *frame = &in->graph->frame;
    if (spans_an_axis(rfx_layer_place(in->layer->options, child, frame).scissor, frame->canvas))
        return;
    const double amount = rfx_frame_length(frame, largest->amount, RFX_DOWN);
    const int reach =
        (int)fmin(ceil(amount * frame->magnification / frame->pixel), RFX_LONGEST_SIDE);
    traits->spread.width += reach;
    traits->spread.height += reach;
}

static rfx_node *create(const rfx_spec *spec, rfx_node *child, const rfx_inherited *in,
                        rfx_error *error)
{
    shake_node *shake = (child = rfx_node_as_rows(child, in, error))
                            ? rfx_node_alloc(in, &OPS, sizeof *shake, child, error)
                            : NULL;
    if (!shake)
        return NULL;
    shake->layer = in->layer;
    rfx_node_traits *traits = &shake->node.traits;
    shake->is_confined =
        in->scanline_depth > 0 && !traits->opaque && !rfx_layer_fills_frame(in, child);
    traits->overflows |= !rfx_layer_fills_frame(in, child);
    if (in->scanline_depth > 0)
        add_spread(traits, spec->values, child, in);
    return rfx_impulse_add_motion(&((const values *)spec->values)->impulses, &shake->node, in,
                                  error);
}

const rfx_node_kind rfx_shake_effect = {
    .info = {.name = "shake",
             .summary = "Jolt at given times",
             .description = "Throws the picture about at each given time, and lets it settle. It "
                            "leaves no gap at the frame's edge.",
             .edge = "mirror",
             .params = PARAMS},
    .values_size = sizeof(values),
    .create = create,
    .is_screen_effect = true,
};
