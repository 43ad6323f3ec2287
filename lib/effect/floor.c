#include "effect/scanline.h"

typedef struct values {
    rfx_speed speed;
    double depth, line, vanish;
} values;

static const rfx_param PARAMS[] = {
    RFX_SPEED_PARAM("0.25"),
    RFX_NUMBER_PARAM(depth, 0.15, -100, 100, "picture widths",
                     "How far the nearest row slides to each side"),
    RFX_NUMBER_PARAM(line, 0.62, 0, 1, "visible heights",
                     "Where the floor meets the wall, from the top"),
    RFX_NUMBER_PARAM(vanish, 0.17, 0.001, 100, "visible heights",
                     "How far above --line the floor's vanishing point is"),
    {0},
};

static int row(const void *given, const rfx_moment *moment, double v, rfx_span *span)
{
    const values *stage = given;
    const double line = rfx_v_at(moment, stage->line),
                 vanishing = rfx_v_at(moment, stage->line - stage->vanish);
    const double nearness = (fmax(v, line) - vanishing) / (rfx_v_at(moment, 1) - vanishing);
    *span = (rfx_span){.u = stage->depth * rfx_sin(moment->t) * nearness, .du = 1, .v = v};
    return 1;
}

const rfx_node_kind rfx_floor_effect = {
    .info =
        {.name = "floor",
         .summary = "Pan across a fighting game's stage",
         .description =
             "Slides each row of the floor further than the one behind it, so that a flat stage "
             "gains depth as the camera pans, as in Street Fighter II. One lap pans to one side, "
             "to the other, and back.",
         .edge = "mirror",
         .params = PARAMS},
    RFX_SCANLINE(.traits = {.moves = true}, .row = row, .stretches = true, .overflows = true),
};
