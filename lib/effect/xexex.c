#include "effect/scanline.h"

/* A row this near the horizon differs from it only by rounding error. */
#define ON_THE_HORIZON 1e-9

typedef struct values {
    rfx_speed speed;
    double xo, yo, horizon;
    bool diverge;
} values;

static const rfx_param PARAMS[] = {
    RFX_SPEED_PARAM("0.5"),
    RFX_NUMBER_PARAM(xo, 0.33, -100, 100, "visible widths", "The vanishing point, from the left"),
    RFX_NUMBER_PARAM(yo, 0.5, -100, 100, "visible heights", "The horizon, from the top"),
    RFX_NUMBER_PARAM(horizon, 0.05, 0, 100, "picture heights",
                     "The transparent gap between ceiling and floor"),
    {.name = "diverge",
     .type = RFX_TYPE_FLAG,
     .help = "Let both halves flow out of the horizon",
     .offset = offsetof(values, diverge)},
    {0},
};

static int row(const void *given, const rfx_moment *moment, double v, rfx_span *span)
{
    const values *xexex = given;
    const double y = 2 * (v - rfx_v_at(moment, xexex->yo)), nearness = fabs(y);
    if (nearness < fmax(xexex->horizon, ON_THE_HORIZON))
        return 0;
    *span = (rfx_span){
        .u = moment->t - rfx_u_at(moment, xexex->xo) / nearness,
        .du = 1 / nearness,
        .v = xexex->diverge && y > 0 ? v - moment->t : v + moment->t,
    };
    return 1;
}

const rfx_node_kind rfx_xexex_effect = {
    .info = {.name = "xexex",
             .summary = "Fly between a ceiling and a floor",
             .description = "Turns the picture into a ceiling and a floor that rush past a "
                            "horizon. It looks best on a picture that tiles both ways.",
             .edge = "wrap",
             .params = PARAMS},
    RFX_SCANLINE(.traits = {.moves = true,
                            .scrolls_across = true,
                            .scrolls_down = true,
                            .leaves_gaps = true},
                 .row = row, .stretches = true),
};
