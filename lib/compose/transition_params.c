/* The options of a transition. */
#include "compose/compose.h"

#include <string.h>

#define AT(field) .offset = offsetof(rfx_transition_options, field)

const rfx_param rfx_transition_params[] = {
    {.name = "kind",
     .type = RFX_TYPE_CHOICE,
     .choices = RFX_CHOICES("cut", "fade", "wipe", "wave", "dissolve"),
     .initial = "fade",
     .help = "How this shot takes over from the one before",
     AT(kind)},
    {RFX_TIME_PARAM("duration"), .initial = "0.5", .help = "How long it lasts", AT(duration)},
    {.name = "align",
     .type = RFX_TYPE_CHOICE,
     .choices = RFX_CHOICES("none", "before", "center", "after"),
     .initial = "none",
     .help =
         "Where it lies against the cut, which then does not move; with none, the shots overlap",
     AT(align)},
    {.name = "color",
     .steady = true,
     .type = RFX_TYPE_COLOR,
     .help = "What a fade passes through, or a dissolve glows with",
     AT(color)},
    {.name = "direction",
     .type = RFX_TYPE_CHOICE,
     .choices = RFX_CHOICES("left", "right", "up", "down"),
     .initial = "right",
     .help = "The way that a wipe's edge travels",
     AT(direction)},
    {.name = "softness",
     .steady = true,
     .type = RFX_TYPE_NUMBER,
     .unit = "frame widths or heights",
     .min = 0,
     .max = 10,
     .initial = "0",
     .help = "How wide a wipe's edge is",
     AT(softness)},
    {.name = "depth",
     .steady = true,
     .type = RFX_TYPE_NUMBER,
     .unit = "frame widths",
     .min = 0,
     .max = 10,
     .initial = "0.15",
     .help = "How far a wave sways the rows, at its height",
     AT(depth)},
    {.name = "waves",
     .steady = true,
     .type = RFX_TYPE_NUMBER,
     .min = 0,
     .max = 1000,
     .initial = "3",
     .help = "How many waves fit from top to bottom",
     AT(waves)},
    {0},
};

bool rfx_transition_takes(rfx_transition_style style, const char *key)
{
    static const char *const keys[] = {
        [RFX_CUT] = "kind",
        [RFX_FADE] = "kind duration align color",
        [RFX_WIPE] = "kind duration align direction softness",
        [RFX_WAVE] = "kind duration align depth waves",
        [RFX_DISSOLVE] = "kind duration align color",
    };
    return strstr(keys[style], key) != NULL;
}
