#include "effect/scanline.h"

typedef struct values {
    rfx_speed speed;
    double width, twist, sway, shade;
} values;

static const rfx_param PARAMS[] = {
    RFX_SPEED_PARAM("0.25"),
    RFX_NUMBER_PARAM(width, 0.5, 0, 100, "visible widths",
                     "The column's width, from corner to corner"),
    RFX_NUMBER_PARAM(twist, 0.5, -100, 100, "turns",
                     "How far its foot twists ahead of its top, at most"),
    RFX_NUMBER_PARAM(sway, 0.08, -100, 100, "turns",
                     "The size of a smaller twist that travels along the column"),
    RFX_NUMBER_PARAM(shade, 0.8, 0, 1, NULL, "How dark a face is when seen edge-on"),
    {0},
};

static int row(const void *given, const rfx_moment *moment, double v, rfx_span *span)
{
    const values *column = given;
    const double t = moment->t, radius = column->width / 2 * moment->visible.width,
                 centre = rfx_u_at(moment, 0.5);
    const double turns = t + column->twist * v * rfx_sin(t) + column->sway * rfx_sin(v + t);
    /* The two faces in front, from the corner that is furthest left. */
    const double first = floor(-4 * turns - 1.5) + 1;
    for (int i = 0; i < RFX_MOST_SPANS; i++) {
        const double face = first + i, left = centre + radius * rfx_sin(turns + face / 4),
                     right = centre + radius * rfx_sin(turns + (face + 1) / 4);
        const double du = 1 / (4 * (right - left));
        span[i] = (rfx_span){
            .is_part = true,
            .left = left,
            .right = right,
            .u = (face - 4 * floor(face / 4)) / 4 - left * du,
            .du = du,
            .v = v,
            .tint = rfx_faded(RFX_BLACK, column->shade * (1 - (right - left) / (M_SQRT2 * radius))),
        };
    }
    return RFX_MOST_SPANS;
}

const rfx_node_kind rfx_twister_effect = {
    .info = {.name = "twister",
             .summary = "Wrap the picture round a twisting column",
             .description = "Wraps the picture round a square column that turns and twists, as in "
                            "Amiga demos. One lap is one turn.",
             .edge = "wrap",
             .params = PARAMS},
    RFX_SCANLINE(
            .traits = {.moves = true, .leaves_gaps = true, .adds_colors = true, .enlarges = true},
            .row = row),
};
