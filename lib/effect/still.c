#include "effect/scanline.h"

typedef char values; /* it has none */

int rfx_unmoved_row(const void *given, const rfx_moment *moment, double v, rfx_span *span)
{
    (void)given;
    (void)moment;
    *span = (rfx_span){.du = 1, .v = v};
    return 1;
}

const rfx_node_kind rfx_still_effect = {
    .info = {.name = "still",
             .summary = "Show the input as it is",
             .description = "Moves nothing. It is the effect of a film's layer that names none.",
             .edge = "clamp",
             .params = (const rfx_param[]){{0}}},
    RFX_SCANLINE(.row = rfx_unmoved_row),
};
