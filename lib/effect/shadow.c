/* The picture's alpha, moved, blurred and drawn behind it. */
#include "effect/spread.h"

#include <math.h>

typedef struct values {
    rfx_lengths_option shift;
    rfx_length radius;
    rfx_color_option color;
} values;

static const rfx_param PARAMS[] = {
    {.name = "shift",
     .type = RFX_TYPE_OFFSET,
     .placeholder = "X,Y",
     .unit = "pixels, or % of the frame",
     .min = -1000,
     .max = 1000,
     .automatic = "1% of the frame's height each way",
     .help = "How far right and down it falls",
     .offset = offsetof(values, shift)},
    RFX_LENGTH_PARAM(radius, "0.5%", 1000, "How soft it is, as a Gaussian's sigma"),
    RFX_COLOR_PARAM(color, "#000000b0", "Its colour and opacity"),
    {0},
};

typedef struct shadow_renderer {
    rfx_spread_renderer spread;
    rfx_pair shift;
} shadow_renderer;

/* Pixel art moves by whole pixels, so a hard shadow stays hard. */
static rfx_pair shift_of(const values *shadow, rfx_spread_scale scale)
{
    const double usual = rfx_spread_length(scale, (rfx_length){.share = 0.01}, RFX_DOWN);
    const rfx_pair shift = shadow->shift.given
                               ? (rfx_pair){rfx_spread_length(scale, shadow->shift.x, RFX_ACROSS),
                                            rfx_spread_length(scale, shadow->shift.y, RFX_DOWN)}
                               : (rfx_pair){ceil(usual), ceil(usual)};
    return scale.texel > 0 ? (rfx_pair){round(shift.x), round(shift.y)} : shift;
}

static double sigma_of(const values *shadow, rfx_spread_scale scale)
{
    return rfx_spread_length(scale, shadow->radius, RFX_DOWN);
}

static int reach(const void *given, rfx_spread_scale scale)
{
    const rfx_pair shift = shift_of(given, scale);
    const double far = fmax(fabs(shift.x), fabs(shift.y));
    return 1 + (int)fmin(far + rfx_gaussian_reach(sigma_of(given, scale)), RFX_LONGEST_SIDE);
}

/* A shift by part of a pixel is a bilinear blend. */
static void read_row(void *context, int y, rfx_planar_row out)
{
    rfx_spread_renderer *renderer = context;
    const rfx_pair shift = ((const shadow_renderer *)renderer)->shift;
    const rfx_rect window = renderer->window;
    const int width = window.right - window.left;
    const double left = window.left - shift.x, top = window.top + y - shift.y;
    const float across = (float)(left - floor(left)), down = (float)(top - floor(top));
    memset(out.values, 0, ((size_t)width + RFX_ROW_PADDING) * sizeof *out.values);
    for (int line = 0; line <= (down > 0); line++) {
        const float weight = line ? down : 1 - down;
        renderer->kernels->add_alpha(
            out.values,
            rfx_spread_read(renderer, (int)floor(left), (int)floor(top) + line, width + 1),
            (const float[]){weight * (1 - across), weight * across}, width);
    }
}

static bool start(rfx_spread_renderer *renderer, rfx_spread_scale scale, rfx_error *error)
{
    ((shadow_renderer *)renderer)->shift = shift_of(renderer->values, scale);
    return rfx_spread_start_blur(renderer, sigma_of(renderer->values, scale), 1, read_row, error);
}

static void row(rfx_spread_renderer *renderer, int y, rfx_pixel *out)
{
    const int width = renderer->area.right - renderer->area.left;
    const rfx_planar_row shadow = rfx_spread_blurred_row(renderer, y);
    renderer->kernels->over_shadow(out, rfx_spread_read(renderer, renderer->area.left, y, width),
                                   shadow.values, ((const values *)renderer->values)->color.color,
                                   width);
}

const rfx_node_kind rfx_shadow_effect = {
    .info = {.name = "shadow",
             .summary = "Cast a drop shadow",
             .description = "Draws the shape of a sprite, a title or any other layer behind it, "
                            "moved and softened. It shows only where the picture is transparent.",
             .edge = "transparent",
             .params = PARAMS},
    RFX_SPREAD(sizeof(shadow_renderer), reach, start, row, .lies_behind = true),
};
