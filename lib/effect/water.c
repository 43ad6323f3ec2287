#include "effect/scanline.h"

#define LOG_OF_5 1.6094379124341003

typedef struct values {
    rfx_speed speed;
    double line, depth, waves, squash;
    rfx_color_option color;
} values;

static const rfx_param PARAMS[] = {
    RFX_SPEED_PARAM("0.5"),
    RFX_NUMBER_PARAM(line, 0.66, 0, 1, "visible heights", "The waterline, from the top"),
    RFX_NUMBER_PARAM(depth, 0.012, -100, 100, "picture widths", "How far the nearest ripples sway"),
    RFX_NUMBER_PARAM(waves, 8, -10000, 10000, NULL,
                     "How many ripples lie between the waterline and the bottom"),
    RFX_NUMBER_PARAM(squash, 1.5, -100, 100, NULL,
                     "How much shorter a reflection is than what it reflects"),
    RFX_COLOR_PARAM(color, "#2040804d", "The water's tint; its alpha is the strength"),
    {0},
};

static int row(const void *given, const rfx_moment *moment, double v, rfx_span *span)
{
    const values *water = given;
    const double line = rfx_v_at(moment, water->line), bottom = rfx_v_at(moment, 1);
    *span = (rfx_span){.du = 1, .v = v};
    if (v < line || line >= bottom)
        return 1;
    /* Ripples are evenly spaced on the water, and so crowd together towards the far shore. */
    const double near = (v - line) / (bottom - line);
    const double phase =
        water->waves * Sleef_cinz_logd1_u10purec(1 + 4 * near) / LOG_OF_5 - moment->t;
    span->u = water->depth * (0.25 + near) * rfx_sin(phase);
    span->v = line - water->squash * (v - line) + 0.8 * water->depth * near * rfx_cos(phase);
    span->tint = water->color.color;
    return 1;
}

const rfx_node_kind rfx_water_effect = {
    .info = {.name = "water",
             .summary = "Reflect the picture in rippling water",
             .description = "Replaces what lies below a waterline with a rippling, tinted "
                            "reflection of what stands above it. One lap is one ripple passing.",
             .edge = "mirror",
             .params = PARAMS},
    RFX_SCANLINE(.traits = {.moves = true, .adds_colors = true}, .row = row, .keeps_spread = true),
};
