#include "effect/effect.h"

int rfx_unmoved_row(const void *values, const rfx_moment *moment, double v, rfx_span *span)
{
    (void)values;
    (void)moment;
    *span = (rfx_span){.du = 1, .v = v};
    return 1;
}

const rfx_effect rfx_still_effect = {
    .info = {.name = "still",
             .summary = "Show the input as it is",
             .description = "Moves nothing. It is the effect of a film's layer that names none.",
             .edge = "clamp",
             .params = (const rfx_param[]){{0}}},
    .values_size = 1,
    .row = rfx_unmoved_row,
};
