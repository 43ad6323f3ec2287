#include "graph/node.h"

#include "graph/worker.h"

#include <stdlib.h>

// NOLINTNEXTLINE(misc-no-recursion): as deep as the tree
void rfx_renderer_close(rfx_renderer **handle)
{
    rfx_renderer *renderer = *handle;
    if (!renderer)
        return;
    if (renderer->node->ops->close)
        renderer->node->ops->close(renderer);
    rfx_renderer_close(&renderer->child);
    rfx_asset_release(renderer->asset);
    free(renderer);
    *handle = NULL;
}

bool rfx_renderer_open(rfx_renderer **renderer, const rfx_node *node, const rfx_worker *worker,
                       rfx_error *error)
{
    rfx_renderer_close(renderer);
    if (!(*renderer = rfx_alloc(1, RFX_MAX(node->ops->renderer_size, sizeof **renderer), error)))
        return false;
    **renderer = (rfx_renderer){.node = node, .worker = worker};
    if (node->ops->open && !node->ops->open(*renderer, error))
        rfx_renderer_close(renderer);
    return *renderer != NULL;
}

bool rfx_renderer_seek(rfx_renderer **renderer, const rfx_node *node, const rfx_worker *worker,
                       rfx_rational time, const rfx_view *view, rfx_error *error)
{
    if (!(*renderer && (*renderer)->node == node) &&
        !rfx_renderer_open(renderer, node, worker, error))
        return false;
    (*renderer)->bounds = view->scissor;
    if (node->ops->seek && !node->ops->seek(*renderer, time, view, error))
        rfx_renderer_close(renderer);
    return *renderer != NULL;
}

bool rfx_renderer_is_unchanged(rfx_renderer *renderer, rfx_rational time, const rfx_view *view)
{
    const double numbers[] = {view->scale, view->blank, view->angle, view->margin};
    rfx_summary summary = {0};
    RFX_SUMMARY_ADD(&summary, view->canvas);
    RFX_SUMMARY_ADD(&summary, view->box);
    RFX_SUMMARY_ADD(&summary, view->scissor);
    RFX_SUMMARY_ADD(&summary, view->visible);
    RFX_SUMMARY_ADD(&summary, numbers);
    rfx_node_summarize(renderer->node, renderer->worker, time, &summary);
    renderer->is_unchanged = summary.key == renderer->key;
    renderer->key = summary.key;
    return renderer->is_unchanged;
}

bool rfx_renderer_seek_child(rfx_renderer *renderer, rfx_rational time, const rfx_view *view,
                             rfx_error *error)
{
    if (!rfx_renderer_seek(&renderer->child, renderer->node->child, renderer->worker, time, view,
                           error))
        return false;
    renderer->source = renderer->child->source;
    return true;
}

rfx_sampler_result rfx_renderer_child_row(rfx_renderer *renderer, int y, rfx_pixel *out)
{
    return rfx_renderer_row(renderer->child, y, out);
}

void rfx_renderer_whole_row(rfx_renderer *renderer, int y, rfx_pixel *out, int width,
                            rfx_pixel blank)
{
    const rfx_rect *bounds = &renderer->bounds;
    const bool missed = rfx_renderer_row(renderer, y, out) == RFX_SPAN_MISSED;
    rfx_pixels_fill(out, missed ? bounds->right : bounds->left, blank);
    rfx_pixels_fill(out + bounds->right, width - bounds->right, blank);
}
