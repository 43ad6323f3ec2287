#include "effect/effect.h"

typedef enum direction { LEFT, RIGHT, UP, DOWN } direction;

typedef struct scroll_values {
    rfx_speed speed;
    direction direction;
} scroll_values;

static const rfx_param PARAMS[] = {
    RFX_SPEED_PARAM("1"),
    {.name = "direction",
     .type = RFX_TYPE_CHOICE,
     .placeholder = "WAY",
     .choices = RFX_CHOICES("left", "right", "up", "down"),
     .initial = "left",
     .help = "The way that the picture travels",
     .offset = offsetof(scroll_values, direction)},
    {0},
};

static rfx_traits traits(const void *values)
{
    const scroll_values *scroll = values;
    const bool across = scroll->direction == LEFT || scroll->direction == RIGHT;
    return (rfx_traits){.moves = true, .scrolls_across = across, .scrolls_down = !across};
}

static bool row(const void *values, const rfx_moment *moment, double v, rfx_span *span)
{
    const direction way = ((const scroll_values *)values)->direction;
    *span = (rfx_span){
        .u = moment->t * ((way == LEFT) - (way == RIGHT)),
        .du = 1,
        .v = v + moment->t * ((way == UP) - (way == DOWN)),
    };
    return true;
}

const rfx_effect rfx_scroll = {
    .info = {.name = "scroll",
             .summary = "Slide the whole picture past",
             .description = "Slides the whole picture past. One lap moves it by its own width or "
                            "height.",
             .edge = "wrap",
             .params = PARAMS},
    .values_size = sizeof(scroll_values),
    .traits = traits,
    .row = row,
};
