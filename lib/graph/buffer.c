/* Draws a child's rows into a picture, for a parent that reads it in any order. */
#include "graph/spec.h"

typedef struct buffer_node {
    rfx_node node;
    rfx_size resolution; /* with the border */
    rfx_size border;
} buffer_node;

typedef struct buffer_renderer {
    rfx_renderer base;
    rfx_picture picture;
} buffer_renderer;

static bool open_buffer(rfx_renderer *base, rfx_error *error)
{
    const rfx_size size = ((const buffer_node *)base->node)->resolution;
    rfx_picture *picture = &((buffer_renderer *)base)->picture;
    base->picture = picture;
    return rfx_picture_alloc(picture, size.width, size.height, error);
}

static void close_buffer(rfx_renderer *base)
{
    rfx_picture_free(&((buffer_renderer *)base)->picture);
}

static bool seek(rfx_renderer *base, rfx_rational time, const rfx_view *view, rfx_error *error)
{
    const rfx_size size = ((const buffer_node *)base->node)->resolution;
    const rfx_size border = ((const buffer_node *)base->node)->border;
    const rfx_rect inside = {border.width, border.height, size.width - border.width,
                             size.height - border.height};
    rfx_view whole =
        rfx_view_of_canvas(size, view->scale * (inside.right - inside.left) / view->box.width);
    whole.box =
        (rfx_box){inside.left, inside.top, inside.right - inside.left, inside.bottom - inside.top};
    whole.scissor = inside;
    whole.visible = view->visible;
    if (rfx_renderer_is_unchanged(base, time, &whole))
        return true;
    if (!rfx_renderer_seek_child(base, time, &whole, error))
        return false;
    for (int y = 0; y < size.height; y++)
        rfx_renderer_whole_row(base->child, y, rfx_picture_row(base->picture, y), size.width,
                               RFX_TRANSPARENT);
    return true;
}

static void summarize(const rfx_node *base, const struct rfx_worker *worker, rfx_rational time,
                      rfx_summary *summary)
{
    RFX_SUMMARY_ADD(summary, ((const buffer_node *)base)->resolution);
    rfx_node_summarize_child(base, worker, time, summary);
}

static const rfx_node_ops OPS = {sizeof(buffer_renderer), open_buffer, close_buffer, .seek = seek,
                                 .summarize = summarize};

rfx_node *rfx_node_as_picture(rfx_node *node, rfx_size size, const rfx_inherited *in,
                              rfx_error *error)
{
    return rfx_node_as_bordered_picture(node, size, (rfx_size){0}, in, error);
}

rfx_node *rfx_node_as_bordered_picture(rfx_node *node, rfx_size size, rfx_size border,
                                       const rfx_inherited *in, rfx_error *error)
{
    if (!node->ops->row)
        return node;
    buffer_node *buffer = rfx_node_alloc(in, &OPS, sizeof *buffer, node, error);
    if (!buffer)
        return NULL;
    size = (rfx_size){size.width + 2 * border.width, size.height + 2 * border.height};
    buffer->resolution = size;
    buffer->node.traits.overflows = false;
    /* Its gaps are transparent, which a picture of indices cannot hold. */
    buffer->node.traits.copies_texels &= node->colors != NULL;
    buffer->border = border;
    buffer->node.traits.spread = (rfx_size){border.width ? node->traits.spread.width : 0,
                                            border.height ? node->traits.spread.height : 0};
    buffer->node.bytes += (size_t)size.width * (size_t)size.height * sizeof(rfx_pixel);
    return &buffer->node;
}
