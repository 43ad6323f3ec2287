#include "compose/downscale.h"

#include "graph/worker.h"

typedef struct downscale_renderer {
    rfx_renderer base;
    rfx_picture frame, shrunk;
} downscale_renderer;

static bool open_downscale(rfx_renderer *base, rfx_error *error)
{
    downscale_renderer *renderer = (downscale_renderer *)base;
    const rfx_size from = base->worker->clip->graph->frame.size, to = base->node->size;
    return rfx_picture_alloc(&renderer->frame, from.width, from.height, error) &&
           rfx_picture_alloc(&renderer->shrunk, to.width, to.height, error);
}

static void close_downscale(rfx_renderer *base)
{
    rfx_picture_free(&((downscale_renderer *)base)->frame);
    rfx_picture_free(&((downscale_renderer *)base)->shrunk);
}

static bool seek(rfx_renderer *base, rfx_rational time, const rfx_view *view, rfx_error *error)
{
    downscale_renderer *renderer = (downscale_renderer *)base;
    const rfx_clip *clip = base->worker->clip;
    const rfx_view whole = rfx_view_of_canvas(clip->graph->frame.size, view->scale);
    if (!rfx_renderer_seek_child(base, time, &whole, error))
        return false;
    for (int y = 0; y < renderer->frame.height; y++)
        rfx_renderer_whole_row(base->child, y, rfx_picture_row(&renderer->frame, y),
                               renderer->frame.width, RFX_TRANSPARENT);
    return rfx_picture_shrink(clip->kernels, &renderer->frame, &renderer->shrunk, error);
}

static rfx_sampler_result row(rfx_renderer *base, int y, rfx_pixel *out)
{
    const rfx_picture *shrunk = &((const downscale_renderer *)base)->shrunk;
    memcpy(out, rfx_picture_row(shrunk, y), (size_t)shrunk->width * sizeof *out);
    return RFX_SPAN_DRAWN;
}

static void summarize(const rfx_node *node, const rfx_worker *worker, rfx_rational time,
                      rfx_summary *summary)
{
    RFX_SUMMARY_ADD(summary, node->size);
    rfx_node_summarize_child(node, worker, time, summary);
}

static const rfx_node_ops OPS = {
    sizeof(downscale_renderer), open_downscale, close_downscale, seek, .row = row,
    .summarize = summarize};

void rfx_downscale_init(rfx_node *node, const rfx_node *root, rfx_size size)
{
    const size_t pixels = (size_t)root->size.width * (size_t)root->size.height +
                          (size_t)size.width * (size_t)size.height;
    *node = (rfx_node){
        .ops = &OPS,
        .children = &node->child,
        .child_count = 1,
        .child = root,
        .size = size,
        .traits = {.opaque = root->traits.opaque, .is_sequential = root->traits.is_sequential},
        .bytes = root->bytes + pixels * sizeof(rfx_pixel),
    };
}
