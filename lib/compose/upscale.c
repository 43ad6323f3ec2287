/* --pixel: the canvas, enlarged into blocks. */
#include "compose/compose.h"
#include "graph/worker.h"

#include <stdlib.h>

typedef struct upscale_renderer {
    rfx_renderer base;
    rfx_pixel *canvas_row;
    int canvas_y;
} upscale_renderer;

static bool open_upscale(rfx_renderer *base, rfx_error *error)
{
    return (((upscale_renderer *)base)->canvas_row =
                rfx_pixels_alloc((size_t)base->node->child->size.width, error));
}

static void close_upscale(rfx_renderer *base)
{
    free(((upscale_renderer *)base)->canvas_row);
}

static bool seek_canvas(rfx_renderer *base, rfx_rational time, const rfx_view *view,
                        rfx_error *error)
{
    const rfx_frame_geometry *frame = &base->worker->clip->graph->frame;
    const rfx_view canvas = rfx_view_of_canvas(frame->canvas, view->scale / frame->pixel);
    return rfx_renderer_seek_child(base, time, &canvas, error);
}

static bool seek(rfx_renderer *base, rfx_rational time, const rfx_view *view, rfx_error *error)
{
    ((upscale_renderer *)base)->canvas_y = -1;
    return seek_canvas(base, time, view, error);
}

static rfx_sampler_result row(rfx_renderer *base, int y, rfx_pixel *out)
{
    upscale_renderer *upscale = (upscale_renderer *)base;
    const rfx_clip *clip = base->worker->clip;
    const int pixel = clip->graph->frame.pixel;
    if (upscale->canvas_y != y / pixel) {
        upscale->canvas_y = y / pixel;
        rfx_renderer_row(base->child, upscale->canvas_y, upscale->canvas_row);
    }
    clip->kernels->nearest(out, upscale->canvas_row, clip->width, 0,
                           RFX_CEIL_DIV(RFX_FIXED_ONE, pixel));
    return RFX_SPAN_DRAWN;
}

static const rfx_node_ops OPS = {sizeof(upscale_renderer),
                                 open_upscale,
                                 close_upscale,
                                 seek,
                                 .row = row,
                                 .summarize = rfx_node_summarize_child};

rfx_node *rfx_upscale_create(rfx_node *child, const rfx_inherited *in, rfx_error *error)
{
    if (in->graph->frame.pixel == 1)
        return child;
    rfx_node *node = rfx_node_alloc(in, &OPS, sizeof *node, child, error);
    if (node)
        node->size = in->graph->frame.size;
    return node;
}

rfx_node rfx_upscale_get_canvas(const rfx_node *upscale)
{
    static const rfx_node_ops ops = {
        .seek = seek_canvas, .row = rfx_renderer_child_row, .summarize = rfx_node_summarize_child};
    rfx_node canvas = *upscale;
    canvas.ops = &ops;
    canvas.size = upscale->child->size;
    return canvas;
}
