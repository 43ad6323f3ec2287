#include "effect/effect.h"

#include <sleef.h>

typedef struct darius_values {
    rfx_speed speed;
    double depth, waves;
} darius_values;

static const rfx_param PARAMS[] = {
    RFX_SPEED_PARAM("0.5"),
    {.name = "depth",
     .type = RFX_TYPE_NUMBER,
     .placeholder = "N",
     .unit = "picture widths",
     .min = -100,
     .max = 100,
     .initial = "0.1",
     .help = "How far rows sway to each side",
     .offset = offsetof(darius_values, depth)},
    {.name = "waves",
     .type = RFX_TYPE_NUMBER,
     .placeholder = "N",
     .min = -10000,
     .max = 10000,
     .initial = "1",
     .help = "How many waves fit from top to bottom",
     .offset = offsetof(darius_values, waves)},
    {0},
};

static rfx_traits traits(const void *values)
{
    return (rfx_traits){.moves = ((const darius_values *)values)->depth != 0};
}

static bool row(const void *values, const rfx_moment *moment, double v, rfx_span *span)
{
    const darius_values *darius = values;
    /* libm's sine gives different bits on different CPUs. */
    const double sway = Sleef_cinz_sinpid1_u05purec(2 * (darius->waves * v - moment->t));
    *span = (rfx_span){.u = darius->depth * sway, .du = 1, .v = v};
    return true;
}

const rfx_effect rfx_darius = {
    .info = {.name = "darius",
             .summary = "Sway the rows on a travelling sine wave",
             .description = "Sways each row sideways on a sine wave that travels down the "
                            "picture, like heat or deep water. One lap is one wave passing.",
             .edge = "clamp",
             .params = PARAMS},
    .values_size = sizeof(darius_values),
    .traits = traits,
    .row = row,
};
