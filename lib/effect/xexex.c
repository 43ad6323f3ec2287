#include "effect/effect.h"

#include <math.h>

typedef struct xexex_values {
    rfx_speed speed;
    double xo, yo, horizon;
    bool diverge;
} xexex_values;

static const rfx_param PARAMS[] = {
    RFX_SPEED_PARAM("0.5"),
    {.name = "xo",
     .type = RFX_TYPE_NUMBER,
     .placeholder = "N",
     .unit = "visible widths",
     .min = -100,
     .max = 100,
     .initial = "0.33",
     .help = "The vanishing point, from the left",
     .offset = offsetof(xexex_values, xo)},
    {.name = "yo",
     .type = RFX_TYPE_NUMBER,
     .placeholder = "N",
     .unit = "visible heights",
     .min = -100,
     .max = 100,
     .initial = "0.5",
     .help = "The horizon, from the top",
     .offset = offsetof(xexex_values, yo)},
    {.name = "horizon",
     .type = RFX_TYPE_NUMBER,
     .placeholder = "N",
     .unit = "picture heights",
     .min = 0,
     .max = 100,
     .initial = "0.05",
     .help = "The transparent gap between ceiling and floor",
     .offset = offsetof(xexex_values, horizon)},
    {.name = "diverge",
     .type = RFX_TYPE_FLAG,
     .help = "Let both halves flow out of the horizon",
     .offset = offsetof(xexex_values, diverge)},
    {0},
};

static rfx_traits traits(const void *values)
{
    (void)values;
    return (rfx_traits){
        .moves = true, .scrolls_across = true, .scrolls_down = true, .leaves_gaps = true};
}

static bool row(const void *values, const rfx_moment *moment, double v, rfx_span *span)
{
    const xexex_values *xexex = values;
    const double xo = moment->visible.left + xexex->xo * moment->visible.width;
    const double yo = moment->visible.top + xexex->yo * moment->visible.height;
    const double y = 2 * (v - yo), nearness = fabs(y);
    if (nearness < xexex->horizon || nearness == 0)
        return false;
    *span = (rfx_span){
        .u = moment->t - xo / nearness,
        .du = 1 / nearness,
        .v = xexex->diverge && y > 0 ? v - moment->t : v + moment->t,
    };
    return true;
}

const rfx_effect rfx_xexex = {
    .info = {.name = "xexex",
             .summary = "Fly between a ceiling and a floor",
             .description = "Turns the picture into a ceiling and a floor that rush past a "
                            "horizon. It looks best on a picture that tiles both ways.",
             .edge = "wrap",
             .params = PARAMS},
    .values_size = sizeof(xexex_values),
    .traits = traits,
    .row = row,
};
