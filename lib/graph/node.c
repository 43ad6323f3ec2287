#include "graph/node.h"

#include "graph/worker.h"

#include <stdlib.h>
#include <string.h>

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
    (*renderer)->is_unchanged =
        node->traits.is_still && !node->ops->row && rfx_rational_is_set((*renderer)->time);
    if (node->ops->seek && !node->ops->seek(*renderer, time, view, error)) {
        rfx_renderer_close(renderer);
        return false;
    }
    (*renderer)->time = time;
    (*renderer)->view = *view;
    return true;
}

static bool are_equal(rfx_box a, rfx_box b)
{
    return a.left == b.left && a.top == b.top && a.width == b.width && a.height == b.height;
}

bool rfx_renderer_had_view(const rfx_renderer *renderer, const rfx_view *view)
{
    const rfx_view *last = &renderer->view;
    return rfx_rational_is_set(renderer->time) && last->canvas.width == view->canvas.width &&
           last->canvas.height == view->canvas.height && are_equal(last->box, view->box) &&
           memcmp(&last->scissor, &view->scissor, sizeof view->scissor) == 0 &&
           are_equal(last->visible, view->visible) && last->scale == view->scale &&
           last->blank == view->blank && last->angle == view->angle;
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
