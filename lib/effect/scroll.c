#include "effect/scanline.h"

typedef enum direction { LEFT, RIGHT, UP, DOWN } direction;

typedef struct values {
    rfx_speed speed;
    direction direction;
} values;

static const rfx_param PARAMS[] = {
    RFX_SPEED_PARAM("1"),
    RFX_CHOICE_PARAM(direction, "left", "The direction in which the picture moves", "left", "right",
                     "up", "down"),
    {0},
};

static rfx_scanline_traits traits_of(const void *given)
{
    const values *scroll = given;
    const bool across = scroll->direction == LEFT || scroll->direction == RIGHT;
    return (rfx_scanline_traits){.moves = true, .scrolls_across = across, .scrolls_down = !across};
}

static int row(const void *given, const rfx_moment *moment, double v, rfx_span *span)
{
    const values *scroll = given;
    const direction way = scroll->direction;
    *span = (rfx_span){
        .u = moment->t * ((way == LEFT) - (way == RIGHT)),
        .du = 1,
        .v = v + moment->t * ((way == UP) - (way == DOWN)),
    };
    return 1;
}

const rfx_node_kind rfx_scroll_effect = {
    .info = {.name = "scroll",
             .summary = "Slide the whole picture past",
             .description =
                 "Slides the whole picture past. One lap moves it by its own width or height.",
             .edge = "wrap",
             .params = PARAMS},
    RFX_SCANLINE(.traits_of = traits_of, .row = row, .overflows = true, .only_slides = true),
};
