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
} blur_node;

typedef struct blur_renderer {
    rfx_renderer base;
    rfx_blur blur;
    rfx_pixel *row;
    bool is_sharp; /* at this time, so the child's rows pass straight through */
} blur_renderer;

static void close_blur(rfx_renderer *base)
{
    rfx_blur_free(&((blur_renderer *)base)->blur);
    free(((blur_renderer *)base)->row);
}

/* A picture spreads past its own rectangle, into transparency. Where it meets the canvas's edge it
 * is taken to go on, so that a full frame stays opaque. */
static rfx_rect spread(rfx_rect bounds, int reach, rfx_size canvas)
{
    return (rfx_rect){RFX_MAX(bounds.left - reach, 0), RFX_MAX(bounds.top - reach, 0),
                      RFX_MIN(bounds.right + reach, canvas.width),
                      RFX_MIN(bounds.bottom + reach, canvas.height)};
}

static bool seek(rfx_renderer *base, rfx_rational time, const rfx_view *view, rfx_error *error)
{
    blur_renderer *renderer = (blur_renderer *)base;
    const rfx_spec *spec = ((const blur_node *)base->node)->spec;
    values now = *(const values *)spec->values;
    rfx_settings_store_at(&spec->settings, &now, rfx_rational_to_double(time));
    const double sigma =
        rfx_frame_length(&base->worker->clip->graph->frame, now.radius, RFX_DOWN) * view->scale;
    rfx_view clear = *view;
    clear.blank = RFX_TRANSPARENT;
    if (!rfx_renderer_seek_child(base, time, &clear, error))
        return false;
    base->bounds = base->child->bounds;
    if ((renderer->is_sharp = sigma == 0))
        return true;

    const rfx_rect area = base->bounds = spread(base->bounds, rfx_blur_reach(sigma), view->canvas);
    if ((!renderer->row &&
         !(renderer->row = rfx_pixels_alloc((size_t)view->canvas.width, error))) ||
        !rfx_blur_start(&renderer->blur, area.right - area.left, area.bottom - area.top, sigma,
                        base->worker->clip->graph->cpu, error))
        return false;
    for (int y = area.top; y < area.bottom; y++) {
        rfx_renderer_whole_row(base->child, y, renderer->row, view->canvas.width, RFX_TRANSPARENT);
        rfx_blur_put_row(&renderer->blur, y - area.top, renderer->row + area.left);
    }
    rfx_blur_finish(&renderer->blur);
    return true;
}

static rfx_sampler_result row(rfx_renderer *base, int y, rfx_pixel *out)
{
    const blur_renderer *renderer = (const blur_renderer *)base;
    if (renderer->is_sharp)
        return rfx_renderer_row(base->child, y, out);
    if (y < base->bounds.top || y >= base->bounds.bottom)
        return RFX_SPAN_MISSED;
    rfx_blur_get_row(&renderer->blur, y - base->bounds.top, out + base->bounds.left);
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
    if (!blur || !rfx_node_add_motion(&blur->node, rfx_settings_end(&spec->settings), in, error))
        return NULL;
    blur->spec = spec;
    rfx_node_traits *traits = &blur->node.traits;
    traits->hard_edged = traits->opaque &=
        in->scanline_depth > 0 || rfx_layer_fills_frame(in, child);
    traits->is_pixel_art = traits->copies_texels = false;
    blur->node.bytes +=
        rfx_blur_bytes(in->graph->frame.canvas.width, in->graph->frame.canvas.height);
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
};
