/* The look's parameter table, whose defaults are the preset dusk, and the other presets. */
#include "scene/options/options.h"

#define AT(field) .offset = offsetof(rfx_scene_options, look.field)
#define COLOR(option, field, value, text)                                                     \
    {                                                                                         \
        .name = (option), .type = RFX_TYPE_COLOR, .placeholder = "COLOR", .initial = (value), \
        .help = (text), AT(field)                                                             \
    }
#define NUMBER(option, field, low, high, value, measure, text)                            \
    {                                                                                     \
        .name = (option), .type = RFX_TYPE_NUMBER, .placeholder = "N", .unit = (measure), \
        .min = (low), .max = (high), .initial = (value), .help = (text), AT(field)        \
    }
#define RANGE(option, field, value, text)                                                    \
    {                                                                                        \
        .name = (option), .type = RFX_TYPE_RANGE, .placeholder = "FROM,TO", .unit = "units", \
        .min = -1000000, .max = 1000000, .initial = (value), .help = (text), AT(field)       \
    }

const rfx_param rfx_look_params[] = {
    {.name = "look",
     .type = RFX_TYPE_CHOICE,
     .placeholder = "NAME",
     .choices = RFX_CHOICES("dusk", "day", "night", "toon", "silhouette", "studio", "plain"),
     .initial = "dusk",
     .help = "A preset for the options below, whose defaults are dusk's. plain ignores them all, "
             "and shows a model's own colours",
     AT(name)},
    {.name = "antialias",
     .steady = true,
     .type = RFX_TYPE_INTEGER,
     .placeholder = "N",
     .min = 0,
     .max = 4,
     .initial = "1",
     .help = "0 leaves edges hard, 1 smooths them with four coverage samples, and more shades N by "
             "N samples a pixel",
     AT(antialias)},
    NUMBER("bloom", bloom, 0, 10, "0.7", NULL, "The strength of the glow round bright things"),
    NUMBER("bloom-threshold", bloom_threshold, 0, 1, "0.9", "sRGB",
           "The brightness at which bloom starts"),
    NUMBER("sun-azimuth", sun_azimuth, -360, 360, "-32", "degrees",
           "Where the sun stands: 0 is +Z, and 90 is +X"),
    NUMBER("sun-elevation", sun_elevation, -90, 90, "30", "degrees",
           "The sun's height above the horizon"),
    COLOR("sun-color", sun_color, "#ffe2c0", "The sunlight's colour"),
    NUMBER("sun-strength", sun_strength, 0, 10, "1.15", NULL, "The brightness of the sunlight"),
    NUMBER("sun-size", sun_size, 0, 90, "0", "degrees", "The width of the sun's disc in the sky"),
    NUMBER("halo", halo, 0, 10, "0", NULL, "The brightness of the sky round the sun"),
    NUMBER("halo-size", halo_size, 0.1, 180, "25", "degrees", "How far the halo spreads"),
    COLOR("ambient", ambient, "#747ca4", "The light from above"),
    COLOR("bounce", bounce, "#5c4050", "The light from below"),
    {.name = "toon",
     .type = RFX_TYPE_INTEGER,
     .placeholder = "N",
     .min = 0,
     .max = 16,
     .initial = "0",
     .help = "The steps in which sunlight falls off; 0 is smooth",
     AT(toon)},
    COLOR("shadow-color", shadow_color, "#6c5c9c", "What is left of the sunlight in a shadow"),
    NUMBER("shadow-distance", shadow_distance, 0, 1000, "150", "units",
           "How deep into the view shadows reach; 0 turns them off"),
    NUMBER("floor-shadow", floor_shadow, 0, 1, "0", NULL,
           "The darkness of a soft shadow on an unseen floor beneath the scene"),
    NUMBER("occlusion", occlusion, 0, 4, "1", NULL,
           "How much creases, and the ground under feet, are darkened"),
    COLOR("rim", rim, "#6c4850", "The light on surfaces that turn away from the eye"),
    COLOR("tint", tint, "white", "Multiplies every lit surface's colour"),
    NUMBER("saturation", saturation, 0, 4, "1", NULL, "The saturation of lit surfaces; 0 is grey"),
    NUMBER("glow", glow, 0, 20, "4", NULL, "The strength of the mirage's glowing edges"),
    COLOR("glow-color", glow_color, "#ffc48c", "The colour of the mirage's glowing edges"),
    COLOR("sky-top", sky_top, "#2a2350", "The sky overhead"),
    COLOR("sky-horizon", sky_horizon, "#d87c5c", "The sky at the horizon"),
    COLOR("sky-bottom", sky_bottom, "#2c1f40", "The sky underfoot"),
    NUMBER("sky-height", sky_height, 0.5, 90, "19", "degrees",
           "How far the horizon's colour reaches"),
    RANGE("fog", fog, "30,60", "The depths, from --mirage-start on, over which fog thickens"),
    COLOR("fog-color", fog_color, "#9c6478", "The fog's colour"),
    NUMBER("fog-strength", fog_strength, 0, 1, "0", NULL, "How much the fog hides at its thickest"),
    {.name = "far-fog",
     .type = RFX_TYPE_RANGE,
     .placeholder = "FROM,TO",
     .unit = "units",
     .min = -1000000,
     .max = 1000000,
     .automatic = "none",
     .help = "The depths over which a second fog thickens until it hides everything",
     AT(far_fog)},
    {.name = "far-fog-color",
     .type = RFX_TYPE_COLOR,
     .placeholder = "COLOR",
     .automatic = "the sky's",
     .help = "The far fog's colour",
     AT(far_fog_color)},
    RANGE("mist", mist, "0,2", "The heights over which a low mist thins out"),
    COLOR("mist-color", mist_color, "#c89ca0", "The mist's colour"),
    NUMBER("mist-strength", mist_strength, 0, 1, "0", NULL,
           "How much the mist hides at its thickest"),
    NUMBER("scene-glow", glow, 0, 20, NULL, NULL,
           "A scene's --glow, for use with an effect that has its own"),
    NUMBER("scene-saturation", saturation, 0, 4, NULL, NULL,
           "A scene's --saturation, for use with an effect that has its own"),
    COLOR("scene-tint", tint, NULL, "A scene's --tint, for use with an effect that has its own"),
    {0},
};

const char *const *rfx_look_preset(rfx_look_name name)
{
    // clang-format off
    static const char *const day[] = {
        "sun-elevation", "48", "sun-color", "#fff6e6", "sun-strength", "0.95",
        "ambient", "#7888a8", "bounce", "#706860", "shadow-color", "#6878b4", "rim", "#485460",
        "sky-top", "#3c84dc", "sky-horizon", "#cce4ee", "sky-bottom", "#4c80b4", "sky-height", "28",
        "fog-color", "#b4d0e8", "mist-color", "#e4eef4",
        "glow-color", "#e0f4ff", "glow", "3", "bloom", "0.4", "bloom-threshold", "0.97", NULL};
    static const char *const night[] = {
        "sun-azimuth", "75", "sun-color", "#a8c4ff", "sun-strength", "0.7",
        "ambient", "#3c4470", "bounce", "#48285c", "shadow-color", "#404880", "rim", "#209cb4",
        "sky-top", "#04040e", "sky-horizon", "#242c64", "sky-bottom", "#05050e",
        "sky-height", "30", "fog-color", "#1c2450", "mist-color", "#34487c",
        "glow-color", "#50e0ff", "glow", "7", "bloom", "1", NULL};
    static const char *const toon[] = {
        "toon", "2", "occlusion", "0.4",
        "sun-elevation", "40", "sun-color", "#fff4e0", "sun-strength", "0.75",
        "ambient", "#948cb4", "bounce", "#948cb4", "shadow-color", "#50449c", "rim", "#404040",
        "saturation", "1.1", "sky-top", "#f0c878", "sky-horizon", "#f4b49c", "sky-bottom", "#58a4b0",
        "sky-height", "36", "fog-color", "#f0c0a0", "mist-color", "#fcecdc",
        "glow-color", "white", "glow", "2.5", "bloom", "0.2", "bloom-threshold", "1", NULL};
    static const char *const silhouette[] = {
        "tint", "#1c1c1c", "saturation", "0", "sun-azimuth", "-152", "sun-elevation", "-12",
        "sun-color", "white", "halo", "0.7", "halo-size", "34", "shadow-distance", "0",
        "occlusion", "0",
        "ambient", "#a0a0a0", "bounce", "#404040", "rim", "#303030",
        "sky-top", "#262626", "sky-horizon", "#484848", "sky-bottom", "#141414",
        "fog-color", "#787878", "mist-color", "#909090",
        "glow-color", "white", "glow", "3", "bloom", "0.8", "bloom-threshold", "0.8", NULL};
    static const char *const studio[] = {
        "sun-azimuth", "-12", "sun-elevation", "44", "sun-color", "#fff8ee", "sun-strength", "1.05",
        "ambient", "#8c92a0", "bounce", "#787470", "shadow-color", "#94949c", "rim", "#38383c",
        "sky-top", "#c9cdd6", "sky-horizon", "#c9cdd6", "sky-bottom", "#c9cdd6",
        "fog-color", "#c9cdd6", "mist-color", "#f0f0f0",
        "glow-color", "white", "glow", "2.5", "bloom", "0", "floor-shadow", "0.5", NULL};
    // clang-format on
    static const char *const unchanged[] = {NULL};
    static const char *const *const presets[] = {
        [RFX_LOOK_DUSK] = unchanged,        [RFX_LOOK_DAY] = day,
        [RFX_LOOK_NIGHT] = night,           [RFX_LOOK_TOON] = toon,
        [RFX_LOOK_SILHOUETTE] = silhouette, [RFX_LOOK_STUDIO] = studio,
        [RFX_LOOK_PLAIN] = unchanged,
    };
    return presets[name];
}
