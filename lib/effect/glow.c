/* The picture's bright parts, blurred and screened over it. */
#include "effect/spread.h"

typedef struct values {
    rfx_length radius;
    double threshold, strength;
} values;

static const rfx_param PARAMS[] = {
    RFX_LENGTH_PARAM(radius, "2%", 1000, "How far the light spreads, as a Gaussian's sigma"),
    RFX_NUMBER_PARAM(threshold, 0.5, 0, 1, NULL, "The brightness at which a colour starts to glow"),
    RFX_NUMBER_PARAM(strength, 1, 0, 10, NULL, "How much light is added"),
    {0},
};

static double sigma_of(const values *glow, rfx_spread_scale scale)
{
    return rfx_spread_length(scale, glow->radius, RFX_DOWN);
}

/* With no radius it still brightens, and a strong glow shows further out. */
static int reach(const void *given, rfx_spread_scale scale)
{
    const values *glow = given;
    return glow->strength > 0
               ? 1 + rfx_gaussian_reach(sigma_of(glow, scale) * (1 + glow->strength / 100))
               : 0;
}

static void read_row(void *context, int y, rfx_planar_row out)
{
    rfx_spread_renderer *renderer = context;
    const rfx_rect window = renderer->window;
    const int width = window.right - window.left;
    renderer->kernels->bright_pass(out,
                                   rfx_spread_read(renderer, window.left, window.top + y, width),
                                   (float)((const values *)renderer->values)->threshold, width);
}

static bool start(rfx_spread_renderer *renderer, rfx_spread_scale scale, rfx_error *error)
{
    return rfx_spread_start_blur(renderer, sigma_of(renderer->values, scale), 3, read_row, error);
}

static void row(rfx_spread_renderer *renderer, int y, rfx_pixel *out)
{
    const int width = renderer->area.right - renderer->area.left;
    const rfx_planar_row light = rfx_spread_blurred_row(renderer, y);
    renderer->kernels->screen(out, rfx_spread_read(renderer, renderer->area.left, y, width), light,
                              (float)((const values *)renderer->values)->strength, width);
}

const rfx_node_kind rfx_glow_effect = {
    .info = {.name = "glow",
             .summary = "Let bright parts bleed light",
             .description = "Spreads the light of the picture's bright parts over what is round "
                            "them, and past the edge of a sprite or a title.",
             .edge = "clamp",
             .params = PARAMS},
    RFX_SPREAD(sizeof(rfx_spread_renderer), reach, start, .row = row),
};
