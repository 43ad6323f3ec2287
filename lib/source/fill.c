/* A rectangle of one colour or a gradient. It is drawn at the output's resolution, so it stays
 * sharp at any size. */
#include "graph/layer.h"
#include "graph/worker.h"
#include "image/gradient.h"
#include "source/gradient_params.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>

typedef struct values {
    rfx_color_option fill, from, to;
    rfx_lengths_option size;
    rfx_length corner;
    double angle;
    bool radial;
} values;

static const rfx_param PARAMS[] = {
    {.name = "fill",
     .type = RFX_TYPE_COLOR,
     .help = "A colour, or a gradient such as {from: navy, to: black}",
     .offset = offsetof(values, fill)},
    {.name = "size",
     .steady = true,
     .type = RFX_TYPE_OFFSET,
     .unit = "pixels, or % of the frame",
     .min = 1,
     .max = RFX_LONGEST_SIDE,
     .automatic = "the frame's",
     .help = "The fill's width and height",
     .offset = offsetof(values, size)},
    RFX_LENGTH_PARAM(corner, "0", RFX_LONGEST_SIDE, "The radius of its corners"),
    {0},
};

static const rfx_param GRADIENT[] = {
    RFX_GRADIENT_PARAMS,
    {0},
};

typedef struct fill_renderer {
    rfx_renderer base;
    values now;
    rfx_box box;
    double corner; /* in canvas pixels */
    rfx_gradient gradient;
    rfx_pixel *from, *to; /* rows of each colour */
    uint32_t *shares;
    int last_plain_y; /* the last row drawn, if it had no corner in it */
} fill_renderer;

static void close_fill(rfx_renderer *base)
{
    fill_renderer *fill = (fill_renderer *)base;
    free(fill->from);
    free(fill->to);
    free(fill->shares);
}

static bool seek(rfx_renderer *base, rfx_rational time, const rfx_view *view, rfx_error *error)
{
    fill_renderer *fill = (fill_renderer *)base;
    const int width = view->canvas.width;
    if (!fill->shares && !((fill->from = rfx_pixels_alloc((size_t)width, error)) &&
                           (fill->to = rfx_pixels_alloc((size_t)width, error)) &&
                           (fill->shares = rfx_pixels_alloc((size_t)width, error))))
        return false;
    rfx_spec_values_at(base->node->spec, time, &fill->now);
    fill->box = view->box;
    const rfx_frame_geometry *frame = &base->worker->clip->graph->frame;
    const double own_width =
        base->node->size.width *
        (base->node->traits.fits_frame ? frame->pixel / frame->magnification : 1);
    fill->corner =
        fmin(rfx_frame_length(frame, fill->now.corner, RFX_DOWN) * view->box.width / own_width,
             fmin(view->box.width, view->box.height) / 2);
    fill->last_plain_y = INT_MIN;
    fill->gradient =
        rfx_gradient_make(view->box.width, view->box.height, fill->now.angle, fill->now.radial);
    rfx_pixels_fill(fill->from, width, fill->now.from.color);
    rfx_pixels_fill(fill->to, width, fill->now.to.color);
    return true;
}

static void draw_gradient(const fill_renderer *fill, double y, rfx_pixel *out)
{
    const int left = fill->base.bounds.left;
    rfx_gradient_draw(&fill->gradient, fill->base.worker->clip->kernels,
                      left + 0.5 - fill->box.left - fill->box.width / 2, y,
                      (rfx_gradient_rows){fill->from, fill->to, fill->shares}, out + left,
                      fill->base.bounds.right - left);
}

/* `depth` is how far the row lies beyond the centres of its two corners' circles. */
static void round_corners(const fill_renderer *fill, double depth, rfx_pixel *out)
{
    const double centre = fill->box.left + fill->box.width / 2,
                 inner = fill->box.width / 2 - fill->corner;
    for (int x = fill->base.bounds.left; x < fill->base.bounds.right; x++) {
        const double beyond = fabs(x + 0.5 - centre) - inner;
        if (beyond <= 0)
            continue;
        const double covered = fill->corner + 0.5 - sqrt(beyond * beyond + depth * depth);
        const uint32_t alpha = (uint32_t)(rfx_alpha(out[x]) * RFX_CLAMP(covered, 0, 1) + 0.5);
        out[x] = alpha ? (out[x] & ~RFX_BLACK) | alpha << 24 : RFX_TRANSPARENT;
    }
}

static rfx_sampler_result row(rfx_renderer *base, int y, rfx_pixel *out)
{
    fill_renderer *fill = (fill_renderer *)base;
    const rfx_rect bounds = base->bounds;
    if (y < bounds.top || y >= bounds.bottom || bounds.left >= bounds.right)
        return RFX_SPAN_MISSED;
    const double from_centre = y + 0.5 - fill->box.top - fill->box.height / 2;
    const double depth = fabs(from_centre) - (fill->box.height / 2 - fill->corner);
    const rfx_color_option flat = fill->now.fill;
    if (flat.given)
        rfx_pixels_fill(out + bounds.left, bounds.right - bounds.left,
                        rfx_alpha(flat.color) ? flat.color : RFX_TRANSPARENT);
    else
        draw_gradient(fill, from_centre, out);
    if (fill->corner > 0 && depth > 0)
        round_corners(fill, depth, out);
    const bool repeats = flat.given && depth <= 0 && fill->last_plain_y == y - 1;
    fill->last_plain_y = depth <= 0 ? y : INT_MIN;
    return repeats ? RFX_SPAN_REPEATED : RFX_SPAN_DRAWN;
}

static const rfx_node_ops OPS = {sizeof(fill_renderer), .close = close_fill, .seek = seek,
                                 .row = row, .summarize = rfx_node_summarize_child};

static bool check(const void *given, rfx_error *error)
{
    const values *fill = given;
    return fill->fill.given || (fill->from.given && fill->to.given) ||
           rfx_fail(error, RFX_GRADIENT_ADVICE);
}

static bool is_always_opaque(const rfx_spec *spec, const rfx_param *color)
{
    const rfx_value value = rfx_settings_value(&spec->settings, color);
    return rfx_value_is_opaque(&value);
}

static int side_of(const rfx_frame_geometry *frame, rfx_length length, rfx_axis axis)
{
    return (int)fmax(round(rfx_frame_length(frame, length, axis)), 1);
}

static rfx_node *create(const rfx_spec *spec, rfx_node *child, const rfx_inherited *in,
                        rfx_error *error)
{
    const values *asked = spec->values;
    rfx_node *node = rfx_node_alloc(in, &OPS, sizeof *node, child, error);
    if (!node || !rfx_node_add_motion(node, rfx_settings_end(&spec->settings), in, error))
        return NULL;
    const rfx_frame_geometry *frame = &in->graph->frame;
    const bool opaque = rfx_frame_length(frame, asked->corner, RFX_DOWN) == 0 &&
                        (asked->fill.given ? is_always_opaque(spec, PARAMS)
                                           : is_always_opaque(spec, &GRADIENT[0]) &&
                                                 is_always_opaque(spec, &GRADIENT[1]));
    node->size = asked->size.given ? (rfx_size){side_of(frame, asked->size.x, RFX_ACROSS),
                                                side_of(frame, asked->size.y, RFX_DOWN)}
                                   : frame->canvas;
    node->traits = (rfx_node_traits){.opaque = opaque,
                                     .hard_edged = opaque,
                                     .has_alpha = !opaque,
                                     .fits_frame = !asked->size.given};
    in->layer->name = "a fill";
    in->layer->features[RFX_FEATURE_FIT] = true;
    return node;
}

const rfx_node_kind rfx_fill_source = {
    .info = {.name = "fill", .params = PARAMS},
    .values_size = sizeof(values),
    .create = create,
    .check = check,
    .mapping_params = GRADIENT,
    .default_fit = "none",
};
