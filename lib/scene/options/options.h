/* A 3D scene's camera, mirage and look options. Later sources override earlier ones: the tables'
 * defaults, a look's preset, the scene file, the user. */
#ifndef RFX_SCENE_OPTIONS_OPTIONS_H
#define RFX_SCENE_OPTIONS_OPTIONS_H

#include "param/settings.h"

/* The start of a table row for a value from `low` to `high`. */
#define RFX_RANGED_PARAM(key, kind, low, high, value) \
    .name = (key), .type = RFX_TYPE_##kind, .min = (low), .max = (high), .initial = (value)

#define RFX_TURNTABLE_NAME "turntable"

typedef enum rfx_look_name {
    RFX_LOOK_DUSK,
    RFX_LOOK_DAY,
    RFX_LOOK_NIGHT,
    RFX_LOOK_TOON,
    RFX_LOOK_SILHOUETTE,
    RFX_LOOK_STUDIO,
    RFX_LOOK_PLAIN
} rfx_look_name;
typedef enum rfx_up_axis { RFX_UP_AUTO, RFX_UP_Y, RFX_UP_Z } rfx_up_axis;

typedef struct rfx_look_options {
    rfx_look_name name;
    int antialias, toon;
    rfx_color_option tint, sun_color, ambient, bounce, shadow_color, rim, glow_color;
    rfx_color_option sky_top, sky_horizon, sky_bottom, fog_color, far_fog_color, mist_color;
    double saturation, sun_azimuth, sun_elevation, sun_strength, sun_size, halo, halo_size;
    double shadow_distance, floor_shadow, occlusion, glow, sky_height, fog_strength, mist_strength,
        bloom, bloom_threshold;
    rfx_range_option fog, far_fog, mist;
} rfx_look_options;

typedef struct rfx_scene_options {
    rfx_rational wobble, dissolve, unit, mirage_start, speed;
    char *camera;
    rfx_rational camera_time, fov, ortho, azimuth, elevation, focus;
    double aperture, wind;
    rfx_strings hidden;
    double last_object_time; /* that of the last key in the scene's objects and materials */
    rfx_point_option eye, target, camera_offset, camera_aim;
    rfx_value eye_keys, target_keys, fov_keys; /* these override the constant values */
    rfx_settings keyed;                        /* all other options that change */
    rfx_settings formulas;                     /* again, those of all these that are formulas */
    char *animation;
    rfx_up_axis up;
    rfx_look_options look;
    bool antialias_given, sun_given, duration_given; /* by the user or the scene file */
} rfx_scene_options;

/* Their offsets are into rfx_scene_options. */
extern const rfx_param rfx_scene_params[], rfx_mirage_params[], rfx_look_params[];

/* `file` may be NULL. Keyframes are copied into `arena`. Free the options even after a failure. */
bool rfx_scene_options_init(rfx_scene_options *options, const rfx_settings *settings,
                            const rfx_yaml *file, rfx_arena *arena, rfx_error *error);
void rfx_scene_options_free(rfx_scene_options *options);

/* The time of the last keyframe, or 0. */
double rfx_scene_options_last_key_time(const rfx_scene_options *options);

/* The time, and the phase from 0 up to 1 of each periodic motion. */
typedef struct rfx_scene_time {
    double seconds, mirage, orbit, clip;
    double ambient, ambient_seconds; /* the phase of the ambient motion, and its loop's length */
    double layer_seconds;  /* what `seconds` would be at a rate of 1, for the layer's keys */
    rfx_formula_vars shot; /* what the layer's formulas see */
} rfx_scene_time;

/* A value from the scene's file runs on the scene's clock, and one from its layer on the shot's. */
rfx_keyframe rfx_scene_value_at(const rfx_value *value, const rfx_scene_time *time);

/* Stores each setting's value at that time. None may be plain text. */
void rfx_scene_settings_store_at(const rfx_settings *settings, void *values,
                                 const rfx_scene_time *time);

/* For planning, before the scene has a place in any film. */
rfx_scene_time rfx_scene_time_at(double seconds);

/* A list of name, value, name, value..., ending with NULL. */
const char *const *rfx_look_preset(rfx_look_name name);

#endif
