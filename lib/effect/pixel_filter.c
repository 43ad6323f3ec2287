#include "effect/pixel_filter.h"

#include "effect/scanline.h"

#include <stdlib.h>
#include <string.h>

void *rfx_filter_node_create(const rfx_spec *spec, const rfx_pixel_filter *filter, size_t size,
                             rfx_node *child, const rfx_inherited *in, rfx_error *error)
{
    rfx_filter_node *node = (child = rfx_node_as_rows(child, in, error))
                                ? rfx_node_alloc(in, &filter->ops, size, child, error)
                                : NULL;
    if (!node)
        return NULL;
    node->node.spec = spec;
    node->filter = filter;
    /* The view's blank is what lies behind, which must not be filtered. */
    node->node.traits.hard_edged = node->node.traits.opaque;
    node->node.traits.copies_texels = false;
    return node;
}

bool rfx_filter_seek(rfx_renderer *renderer, rfx_rational time, const rfx_view *view,
                     rfx_error *error)
{
    rfx_filter_renderer *filter = (rfx_filter_renderer *)renderer;
    rfx_view clear = *view;
    clear.blank = RFX_TRANSPARENT;
    if (!rfx_renderer_seek_child(renderer, time, &clear, error))
        return false;
    renderer->bounds = renderer->child->bounds;
    filter->last_out = NULL;
    filter->is_idle = filter->varies_by_row = false;
    return filter->below || (filter->below = rfx_pixels_alloc((size_t)view->canvas.width, error));
}

rfx_sampler_result rfx_filter_row(rfx_renderer *renderer, int y, rfx_pixel *out)
{
    rfx_filter_renderer *filter = (rfx_filter_renderer *)renderer;
    if (filter->is_idle)
        return rfx_renderer_row(renderer->child, y, out);
    const rfx_sampler_result result = rfx_renderer_row(renderer->child, y, filter->below);
    if (result == RFX_SPAN_MISSED)
        return result;
    const int left = renderer->bounds.left, count = renderer->bounds.right - left;
    const bool repeats = result == RFX_SPAN_REPEATED && filter->last_out && !filter->varies_by_row;
    if (!repeats)
        ((const rfx_filter_node *)renderer->node)
            ->filter->apply(filter, out + left, filter->below + left, left, y, count);
    else if (out != filter->last_out)
        memcpy(out + left, filter->last_out + left, (size_t)count * sizeof *out);
    filter->last_out = out;
    return repeats ? RFX_SPAN_REPEATED : RFX_SPAN_DRAWN;
}

void rfx_filter_close(rfx_renderer *renderer)
{
    free(((rfx_filter_renderer *)renderer)->below);
}
