#include "effect/scanline.h"

typedef struct values {
    rfx_speed speed;
    int lanes, ysize;
} values;

static const rfx_param PARAMS[] = {
    RFX_SPEED_PARAM("0.01"),
    {.name = "lanes",
     .type = RFX_TYPE_INTEGER,
     .placeholder = "N",
     .min = 1,
     .max = 1000,
     .initial = "5",
     .help =
         "How many different speeds the strips have; the fastest is that many times the slowest",
     .offset = offsetof(values, lanes)},
    {.name = "ysize",
     .type = RFX_TYPE_INTEGER,
     .placeholder = "N",
     .min = 1,
     .max = 100000,
     .automatic = "the picture's rows",
     .help = "How many strips the picture is cut into",
     .offset = offsetof(values, ysize)},
    {0},
};

static int row(const void *given, const rfx_moment *moment, double v, rfx_span *span)
{
    const values *gradius = given;
    const int strips = gradius->ysize ? gradius->ysize : moment->source.height;
    const double strip = floor(v * strips + RFX_TIE_BREAK);
    const double lane = strip - floor(strip / gradius->lanes) * gradius->lanes;
    *span = (rfx_span){.u = moment->t * (lane + 1), .du = 1, .v = v};
    if (gradius->lanes > 1) {
        span->lane_top = strip / strips;
        span->lane_bottom = (strip + 1) / strips;
    }
    return 1;
}

const rfx_node_kind rfx_gradius_effect = {
    .info = {.name = "gradius",
             .summary = "Scroll each row of a star field at its own speed",
             .description = "Scrolls each row at one of several speeds, so that a flat picture "
                            "gains depth. It is made for star fields whose stars are one row "
                            "tall: anything taller is torn into strips.",
             .edge = "wrap",
             .params = PARAMS},
    RFX_SCANLINE(.traits = {.moves = true, .scrolls_across = true}, .row = row, .overflows = true),
};
