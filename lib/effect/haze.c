#include "effect/scanline.h"

typedef struct values {
    rfx_speed speed;
    double line, spread, depth, waves;
} values;

static const rfx_param PARAMS[] = {
    RFX_SPEED_PARAM("0.5"),
    RFX_NUMBER_PARAM(line, 0.55, -100, 100, "visible heights",
                     "Where the air is hottest, from the top"),
    RFX_NUMBER_PARAM(spread, 0.25, 0.001, 100, "visible heights",
                     "How far above and below --line the shimmer reaches"),
    RFX_NUMBER_PARAM(depth, 0.004, -100, 100, "picture widths", "How far rows sway"),
    RFX_NUMBER_PARAM(waves, 18, -10000, 10000, NULL, "How many waves fit from top to bottom"),
    {0},
};

static int row(const void *given, const rfx_moment *moment, double v, rfx_span *span)
{
    const values *haze = given;
    const double away =
        (v - rfx_v_at(moment, haze->line)) / (haze->spread * moment->visible.height);
    /* Two waves of unrelated lengths, so that the ripple looks irregular. */
    const double sway = rfx_sin(haze->waves * v + 2 * moment->t) +
                        rfx_sin(haze->waves * 31 / 18 * v + 3 * moment->t) / 2;
    *span = (rfx_span){
        .u = haze->depth * Sleef_cinz_expd1_u10purec(-away * away) * sway, .du = 1, .v = v};
    return 1;
}

const rfx_node_kind rfx_haze_effect = {
    .info = {.name = "haze",
             .summary = "Shimmer like hot air",
             .description =
                 "Makes a stretch of rows shimmer, as hot air does over a desert or a fire.",
             .edge = "mirror",
             .params = PARAMS},
    RFX_SCANLINE(.traits = {.moves = true}, .row = row, .overflows = true),
};
