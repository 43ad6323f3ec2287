#include "effect/scanline.h"

typedef struct values {
    rfx_speed speed;
    double line, curve, width, stripes, fade;
    int pace;
    rfx_color_option zenith, color;
} values;

static const rfx_param PARAMS[] = {
    RFX_SPEED_PARAM("0.25"),
    RFX_NUMBER_PARAM(line, 0.45, -100, 1, "visible heights", "The horizon, from the top"),
    RFX_NUMBER_PARAM(curve, 0.35, -100, 100, "visible widths",
                     "How far the road bends to each side"),
    RFX_NUMBER_PARAM(width, 2, 0.001, 100, "visible widths",
                     "The picture's width at the bottom of the frame"),
    RFX_NUMBER_PARAM(
        stripes, 1.5, 0, 1000, NULL,
        "How densely the picture repeats along the road; higher gives shorter stripes"),
    {.name = "pace",
     .steady = true,
     .type = RFX_TYPE_INTEGER,
     .placeholder = "N",
     .min = -1000,
     .max = 1000,
     .initial = "16",
     .help = "How many repeats of the picture pass in one lap",
     .offset = offsetof(values, pace)},
    RFX_NUMBER_PARAM(fade, 0.08, 0, 100, "visible heights",
                     "How far below the horizon the fog reaches"),
    RFX_COLOR_PARAM(zenith, "#0878f0",
                    "The colour at the top of the sky; transparent removes the sky"),
    RFX_COLOR_PARAM(color, "#d8f0ff", "The colour of the horizon and of the fog"),
    {0},
};

static rfx_scanline_traits traits_of(const void *given)
{
    const values *road = given;
    return (rfx_scanline_traits){
        .moves = true,
        .scrolls_down = road->pace % 2 != 0, /* so a mirrored road takes two laps */
        .leaves_gaps = rfx_alpha(road->zenith.color & road->color.color) < 255,
        .adds_colors = true,
        .enlarges = true};
}

static int row(const void *given, const rfx_moment *moment, double v, rfx_span *span)
{
    const values *road = given;
    const double below = (v - rfx_v_at(moment, road->line)) / moment->visible.height;
    if (below <= 0)
        return rfx_sky_row(road->zenith.color, road->color.color, 1 + below / road->line, span);
    const double near = below / (1 - road->line), far = 1 - near,
                 fog = fmax(1 - below / road->fade, 0);
    const double centre =
        rfx_u_at(moment, 0.5 + road->curve * rfx_sin(moment->t) * far * far * far);
    const double du = 1 / (road->width * near * moment->visible.width);
    *span = (rfx_span){
        .u = 0.5 - centre * du,
        .du = du,
        .v = -(road->stripes / near + road->pace * moment->t),
        .tint = rfx_faded(road->color.color, fog * fog),
    };
    return 1;
}

const rfx_node_kind rfx_road_effect = {
    .info = {.name = "road",
             .summary = "Drive down a winding road",
             .description =
                 "Stretches a strip of road, seen from above, to a horizon and bends it, as OutRun "
                 "does. samples/road.png is such a strip. One lap bends right and then left.",
             .edge = "clamp,wrap",
             .params = PARAMS},
    RFX_SCANLINE(.traits_of = traits_of, .row = row),
};
