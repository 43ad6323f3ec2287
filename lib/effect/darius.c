#include "effect/scanline.h"

typedef struct values {
    rfx_speed speed;
    double depth, waves;
} values;

static const rfx_param PARAMS[] = {
    RFX_SPEED_PARAM("0.5"),
    RFX_NUMBER_PARAM(depth, 0.1, -100, 100, "picture widths", "How far rows sway to each side"),
    RFX_NUMBER_PARAM(waves, 1, -10000, 10000, NULL, "How many waves fit from top to bottom"),
    {0},
};

static rfx_scanline_traits traits_of(const void *given)
{
    const values *darius = given;
    return (rfx_scanline_traits){.moves = darius->depth != 0};
}

static int row(const void *given, const rfx_moment *moment, double v, rfx_span *span)
{
    const values *darius = given;
    *span =
        (rfx_span){.u = darius->depth * rfx_sin(darius->waves * v - moment->t), .du = 1, .v = v};
    return 1;
}

const rfx_node_kind rfx_darius_effect = {
    .info = {.name = "darius",
             .summary = "Sway the rows on a travelling sine wave",
             .description = "Sways each row sideways on a sine wave that travels down the picture, "
                            "like heat or deep water. One lap is one wave passing.",
             .edge = "clamp",
             .params = PARAMS},
    RFX_SCANLINE(.traits_of = traits_of, .row = row, .overflows = true),
};
