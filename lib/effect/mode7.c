#include "effect/scanline.h"

typedef enum move { TURN, FLY, SPIN } move;

typedef struct values {
    rfx_speed speed;
    move move;
    double line, height, lens, radius, heading, fade;
    rfx_color_option zenith, color;
} values;

static const rfx_param PARAMS[] = {
    RFX_SPEED_PARAM("0.125"),
    RFX_CHOICE_PARAM(
        move, "turn",
        "turn circles the picture's centre, fly goes straight ahead, and spin rotates on the spot",
        "turn", "fly", "spin"),
    RFX_NUMBER_PARAM(line, 0.3, -100, 1, "visible heights", "The horizon, from the top"),
    RFX_NUMBER_PARAM(height, 0.045, 0.001, 100, "picture widths", "How high the camera is"),
    RFX_NUMBER_PARAM(lens, 70, 1, 170, "degrees", "The horizontal field of view"),
    RFX_NUMBER_PARAM(radius, 0.3, 0, 100, "picture widths",
                     "The radius of the circle that --move turn drives"),
    RFX_NUMBER_PARAM(heading, 0, -3600, 3600, "degrees",
                     "How far the camera looks to the right of its direction of travel"),
    RFX_NUMBER_PARAM(fade, 0.15, 0, 100, "visible heights",
                     "How far below the horizon the fog reaches"),
    RFX_COLOR_PARAM(zenith, "#1848b8",
                    "The colour at the top of the sky; transparent removes the sky"),
    RFX_COLOR_PARAM(color, "#c8e8ff", "The colour of the horizon and of the fog"),
    {0},
};

static rfx_scanline_traits traits_of(const void *given)
{
    const values *view = given;
    return (rfx_scanline_traits){.moves = true,
                                 .scrolls_down = view->move == FLY,
                                 .leaves_gaps =
                                     rfx_alpha(view->zenith.color & view->color.color) < 255,
                                 .adds_colors = true,
                                 .enlarges = true};
}

static int row(const void *given, const rfx_moment *moment, double v, rfx_span *span)
{
    const values *view = given;
    const rfx_box seen = moment->visible;
    const double below = (v - rfx_v_at(moment, view->line)) / seen.height;
    if (below <= 0)
        return rfx_sky_row(view->zenith.color, view->color.color, 1 + below / view->line, span);

    /* Lengths are in picture widths, from its centre. */
    const double turns = view->move == FLY ? 0 : moment->t, facing = turns + view->heading / 360;
    const double radius = view->move == TURN ? view->radius : 0,
                 tall = (double)moment->source.height / moment->source.width;
    const double across = view->height * seen.width / (tall * below * seen.height);
    const double ahead = across / 2 * rfx_cos(view->lens / 720) / rfx_sin(view->lens / 720);
    const double sine = rfx_sin(facing), cosine = rfx_cos(facing), middle = rfx_u_at(moment, 0.5);
    const double dx = across / seen.width * cosine, dy = across / seen.width * sine;
    const double x = ahead * sine - radius * rfx_cos(turns) - dx * middle;
    const double y = -ahead * cosine - radius * rfx_sin(turns) - dy * middle;
    const double fog = fmax(1 - below / view->fade, 0);
    *span = (rfx_span){
        .u = 0.5 + x,
        .du = dx,
        .v = 0.5 + y / tall - (view->move == FLY ? moment->t : 0),
        .dv = dy / tall,
        .tint = rfx_faded(view->color.color, fog * fog),
    };
    return 1;
}

const rfx_node_kind rfx_mode7_effect = {
    .info =
        {.name = "mode7",
         .summary = "Race over the picture as a ground plane",
         .description =
             "Lays the picture down as endless ground, as the Super NES's Mode 7 does in F-Zero. A "
             "map that tiles suits it. One lap is one turn, or one picture's height of flight.",
         .edge = "wrap",
         .params = PARAMS},
    RFX_SCANLINE(.traits_of = traits_of, .row = row),
};
