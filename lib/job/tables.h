/* The parameters of a film's parts: its shots, transitions and layers. */
#ifndef RFX_JOB_TABLES_H
#define RFX_JOB_TABLES_H

#include "base/param.h"
#include "kernel/sampler.h"

typedef enum rfx_fit { RFX_FIT_COVER, RFX_FIT_CONTAIN, RFX_FIT_STRETCH, RFX_FIT_NONE } rfx_fit;
typedef enum rfx_sky { RFX_SKY_AUTO, RFX_SKY_SHOWN, RFX_SKY_HIDDEN } rfx_sky;

/* Bits. */
typedef enum rfx_tiling { RFX_TILE_ACROSS = 1, RFX_TILE_DOWN = 2 } rfx_tiling;

/* Anchors run across and then down the frame, three by three. */
enum { RFX_ANCHORS_A_SIDE = 3, RFX_ANCHOR_BOTTOM = 7 };

typedef struct rfx_layer_options {
    rfx_fit fit;
    rfx_filter filter;
    rfx_choice_pair edge;
    int anchor;
    double zoom, opacity;
    rfx_point_option offset;
    rfx_tiling tile;
    rfx_blend blend;
    rfx_rational from, to, skip;
    rfx_sky sky;
    rfx_rational sequence_fps;
    double gain;
    char *track;
    rfx_size scaled_like; /* no option: a picture of its width, whose scale it shares; or 0x0 */
} rfx_layer_options;

typedef struct rfx_shot_options {
    rfx_rational duration;
    rfx_color_option background;
} rfx_shot_options;

typedef enum rfx_transition_kind {
    RFX_CUT,
    RFX_FADE,
    RFX_WIPE,
    RFX_WAVE,
    RFX_DISSOLVE
} rfx_transition_kind;

typedef enum rfx_direction { RFX_LEFTWARD, RFX_RIGHTWARD, RFX_UPWARD, RFX_DOWNWARD } rfx_direction;

typedef struct rfx_transition {
    rfx_transition_kind kind;
    rfx_rational duration;
    rfx_color_option color;
    rfx_direction direction;
    double softness, depth, waves;
} rfx_transition;

extern const char *const rfx_filter_names[];
extern const rfx_param rfx_layer_params[], rfx_shot_params[], rfx_transition_params[];

/* Whether a key of rfx_transition_params means anything to this kind. */
bool rfx_transition_takes(rfx_transition_kind kind, const char *key);

#endif
