#include "effect/scanline.h"

typedef enum mode { HORIZONTAL, INTERLACED, VERTICAL } mode;

enum { MOST_LINES = 480, CONSOLE_LINES = 224 };

typedef struct values {
    rfx_speed speed;
    mode mode;
    double depth, waves;
} values;

static const rfx_param PARAMS[] = {
    RFX_SPEED_PARAM("0.5"),
    RFX_CHOICE_PARAM(mode, "interlaced",
                     "horizontal sways all rows together, interlaced sways alternate rows apart, "
                     "and vertical squeezes and stretches them",
                     "horizontal", "interlaced", "vertical"),
    RFX_NUMBER_PARAM(depth, 0.05, -100, 100, "picture widths or heights", "How far rows move"),
    RFX_NUMBER_PARAM(waves, 2, -10000, 10000, NULL, "How many waves fit from top to bottom"),
    {0},
};

static int row(const void *given, const rfx_moment *moment, double v, rfx_span *span)
{
    const values *wave = given;
    const double shift = wave->depth * rfx_sin(wave->waves * v + moment->t);
    *span = wave->mode == VERTICAL ? (rfx_span){.du = 1, .v = v + shift}
                                   : (rfx_span){.u = shift, .du = 1, .v = v};
    if (wave->mode != INTERLACED)
        return 1;
    /* A photo's rows are too fine to see, so use a console's row count. */
    const double lines =
        moment->source.height <= MOST_LINES ? moment->source.height : CONSOLE_LINES;
    const double line = floor(v * lines + RFX_TIE_BREAK);
    span->u = fmod(line, 2) == 0 ? shift : -shift;
    span->lane_top = line / lines;
    span->lane_bottom = (line + 1) / lines;
    return 1;
}

const rfx_node_kind rfx_earthbound_effect = {
    .info = {.name = "earthbound",
             .summary = "Warp the picture like a battle background",
             .description =
                 "Warps the picture as EarthBound does behind its battles. It suits bold patterns, "
                 "and looks good on top of cycle. One lap is one wave passing.",
             .edge = "mirror",
             .params = PARAMS},
    RFX_SCANLINE(.traits = {.moves = true}, .row = row, .overflows = true),
};
