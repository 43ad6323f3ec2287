/* A Gaussian blur, over the pixels that its child draws on the frame. */
#include "effect/spread.h"

typedef struct values {
    rfx_length radius;
} values;

static const rfx_param PARAMS[] = {
    RFX_LENGTH_PARAM(radius, "1%", 1000, "The Gaussian's sigma"),
    {0},
};

static double sigma_of(const values *blur, rfx_spread_scale scale)
{
    return rfx_spread_length(scale, blur->radius, RFX_DOWN);
}

static int reach(const void *given, rfx_spread_scale scale)
{
    return rfx_gaussian_reach(sigma_of(given, scale));
}

static void read_row(void *context, int y, rfx_planar_row out)
{
    rfx_spread_renderer *renderer = context;
    const rfx_gaussian *gaussian = &renderer->gaussian;
    const int width = gaussian->params.width;
    const rfx_pixel *pixels =
        rfx_spread_read(renderer, renderer->window.left, renderer->window.top + y, width);
    gaussian->kernels->to_planes(out, pixels, gaussian->params.planes, width);
}

static bool start(rfx_spread_renderer *renderer, rfx_spread_scale scale, rfx_error *error)
{
    const bool is_opaque = renderer->base.node->child->traits.opaque &&
                           renderer->edges.across != RFX_EDGE_TRANSPARENT &&
                           renderer->edges.down != RFX_EDGE_TRANSPARENT;
    return rfx_spread_start_blur(renderer, sigma_of(renderer->values, scale), is_opaque ? 3 : 4,
                                 read_row, error);
}

static void row(rfx_spread_renderer *renderer, int y, rfx_pixel *out)
{
    const rfx_gaussian *gaussian = &renderer->gaussian;
    gaussian->kernels->to_pixels(out, rfx_spread_blurred_row(renderer, y), gaussian->params.planes,
                                 renderer->area.right - renderer->area.left);
}

const rfx_node_kind rfx_blur_effect = {
    .info = {.name = "blur",
             .summary = "Put the picture out of focus",
             .description = "Blurs the picture after it has been fitted to the frame. A large "
                            "radius costs no more than "
                            "a small one, and a transparent edge does not darken.",
             .edge = "clamp",
             .params = PARAMS},
    RFX_SPREAD(sizeof(rfx_spread_renderer), reach, start, row, .replaces_picture = true),
};
