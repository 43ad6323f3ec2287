/* A Gaussian blur, over the pixels that its child draws on the frame. */
#include "image/blur.h"
#include "effect/scanline.h"
#include "graph/worker.h"

#include <stdlib.h>

typedef struct values {
    rfx_length radius;
} values;

static const rfx_param PARAMS[] = {
    RFX_LENGTH_PARAM(radius, 4, 1000, "The Gaussian's sigma"),
    {0},
};

typedef struct blur_node {
    rfx_node node;
    const rfx_spec *spec;
    rfx_tiling tile;
    int margin; /* its child draws this far past the canvas, so that what is about to enter shows */
} blur_node;

typedef struct blur_renderer {
    rfx_renderer base;
    rfx_blur blur;
    rfx_rect area; /* that is blurred, on the child's canvas */
    rfx_pixel *row;
    bool is_sharp; /* at this time, so the child's rows are only copied */
} blur_renderer;

static void close_blur(rfx_renderer *base)
{
    rfx_blur_free(&((blur_renderer *)base)->blur);
    free(((blur_renderer *)base)->row);
}

static rfx_rect grown(rfx_rect rect, int by)
{
    return (rfx_rect){rect.left - by, rect.top - by, rect.right + by, rect.bottom + by};
}

static rfx_rect moved(rfx_rect rect, int by)
{
    return (rfx_rect){rect.left + by, rect.top + by, rect.right + by, rect.bottom + by};
}

/* A picture spreads past its own rectangle, into transparency. But along an axis on which it spans
 * the canvas it is taken to go on, so that a full frame stays opaque. Gives the limits of the blur.
 */
static rfx_rect add_margin(rfx_view *view, const blur_node *node)
{
    const int margin = node->margin;
    rfx_rect limit = moved(rfx_rect_of_canvas(view->canvas), margin);
    const bool spans_across = node->tile & RFX_TILE_ACROSS ||
                              view->scissor.right - view->scissor.left == view->canvas.width,
               spans_down = node->tile & RFX_TILE_DOWN ||
                            view->scissor.bottom - view->scissor.top == view->canvas.height;
    const rfx_rect wide = grown(limit, margin);
    limit = (rfx_rect){(spans_across ? limit : wide).left, (spans_down ? limit : wide).top,
                       (spans_across ? limit : wide).right, (spans_down ? limit : wide).bottom};
    view->canvas = (rfx_size){wide.right, wide.bottom};
    view->box.left += margin;
    view->box.top += margin;
    view->scissor = margin ? rfx_box_pixels(view->box, node->tile, limit) : view->scissor;
    view->blank = RFX_TRANSPARENT;
    return limit;
}

static bool seek(rfx_renderer *base, rfx_rational time, const rfx_view *view, rfx_error *error)
{
    blur_renderer *renderer = (blur_renderer *)base;
    const blur_node *node = (const blur_node *)base->node;
    const rfx_graph *graph = base->worker->clip->graph;
    values now;
    rfx_spec_values_at(node->spec, time, &now);
    const double sigma = rfx_frame_length(&graph->frame, now.radius, RFX_DOWN) * view->scale;
    rfx_view wide = *view;
    const rfx_rect limit = add_margin(&wide, node);
    if (!rfx_renderer_seek_child(base, time, &wide, error) ||
        (!renderer->row && !(renderer->row = rfx_pixels_alloc((size_t)wide.canvas.width, error))))
        return false;
    base->is_unchanged =
        base->child->is_unchanged && rfx_renderer_is_steady(base, node->spec, time, view);
    renderer->is_sharp = sigma == 0 || rfx_rect_is_empty(base->child->bounds);
    const rfx_rect area = renderer->area = rfx_rect_intersect(
        grown(base->child->bounds, renderer->is_sharp ? 0 : rfx_blur_reach(sigma)), limit);
    base->bounds = rfx_rect_intersect(moved(area, -node->margin), rfx_rect_of_canvas(view->canvas));
    if (base->is_unchanged || renderer->is_sharp || rfx_rect_is_empty(base->bounds))
        return true;

    if (!rfx_blur_start(&renderer->blur, area.right - area.left, area.bottom - area.top, sigma,
                        graph->cpu, error))
        return false;
    for (int y = area.top; y < area.bottom; y++) {
        rfx_renderer_whole_row(base->child, y, renderer->row, wide.canvas.width, RFX_TRANSPARENT);
        rfx_blur_put_row(&renderer->blur, y - area.top, renderer->row + area.left);
    }
    rfx_blur_finish(&renderer->blur);
    return true;
}

static rfx_sampler_result row(rfx_renderer *base, int y, rfx_pixel *out)
{
    const blur_renderer *renderer = (const blur_renderer *)base;
    const int margin = ((const blur_node *)base->node)->margin;
    const rfx_rect bounds = base->bounds;
    if (y < bounds.top || y >= bounds.bottom || rfx_rect_is_empty(bounds))
        return RFX_SPAN_MISSED;
    if (!renderer->is_sharp)
        rfx_blur_get_row(&renderer->blur, y + margin - renderer->area.top,
                         renderer->row + renderer->area.left);
    else if (rfx_renderer_row(base->child, y + margin, renderer->row) == RFX_SPAN_MISSED)
        return RFX_SPAN_MISSED;
    memcpy(out + bounds.left, renderer->row + bounds.left + margin,
           (size_t)(bounds.right - bounds.left) * sizeof *out);
    return RFX_SPAN_DRAWN;
}

static const rfx_node_ops OPS = {sizeof(blur_renderer), .close = close_blur, .seek = seek,
                                 .row = row};

static rfx_node *create(const rfx_spec *spec, rfx_node *child, const rfx_inherited *in,
                        rfx_error *error)
{
    blur_node *blur = (child = rfx_node_as_rows(child, in, error))
                          ? rfx_node_alloc(in, &OPS, sizeof *blur, child, error)
                          : NULL;
    if (!blur)
        return NULL;
    blur->spec = spec;
    rfx_node_traits *traits = &blur->node.traits;
    const rfx_frame_geometry *frame = &in->graph->frame;
    const double sigma = rfx_frame_length(frame, ((const values *)spec->values)->radius, RFX_DOWN) *
                         frame->magnification / frame->pixel;
    const bool is_last = in->scanline_depth == 0;
    traits->overflows = is_last && !rfx_layer_fills_frame(in, child);
    traits->hard_edged = traits->opaque &= !traits->overflows;
    blur->tile = is_last ? in->layer->options->tile : 0;
    blur->margin = traits->overflows ? RFX_MIN(rfx_blur_reach(sigma), frame->canvas.height) : 0;
    traits->is_pixel_art = traits->copies_texels = false;
    blur->node.bytes +=
        rfx_blur_bytes(frame->canvas.width + blur->margin, frame->canvas.height + blur->margin);
    return &blur->node;
}

const rfx_node_kind rfx_blur_effect = {
    .info = {.name = "blur",
             .summary = "Put the picture out of focus",
             .description =
                 "Blurs the picture as it lies on the frame. A large radius costs no more than "
                 "a small one, and a transparent edge does not darken.",
             .edge = "clamp",
             .params = PARAMS},
    .values_size = sizeof(values),
    .create = create,
    .is_screen_effect = true,
};
