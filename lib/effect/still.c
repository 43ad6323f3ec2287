#include "effect/effect.h"

rfx_traits rfx_no_traits(const void *values)
{
    (void)values;
    return (rfx_traits){0};
}

bool rfx_unmoved_row(const void *values, const rfx_moment *moment, double v, rfx_span *span)
{
    (void)values;
    (void)moment;
    *span = (rfx_span){.du = 1, .v = v};
    return true;
}

const rfx_effect rfx_still = {
    .info = {.name = "still",
             .summary = "Show the input as it is",
             .description = "Moves nothing. It is the effect of a film's layer that names none.",
             .edge = "clamp",
             .params = (const rfx_param[]){{0}}},
    .values_size = 1,
    .traits = rfx_no_traits,
    .row = rfx_unmoved_row,
};
