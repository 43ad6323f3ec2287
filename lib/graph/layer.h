/* What the nodes of one layer share: its options, its clock, and where it lies on the frame. */
#ifndef RFX_GRAPH_LAYER_H
#define RFX_GRAPH_LAYER_H

#include "graph/spec.h"

typedef enum rfx_fit {
    RFX_FIT_COVER,
    RFX_FIT_CONTAIN,
    RFX_FIT_STRETCH,
    RFX_FIT_NONE,
    RFX_FIT_WIDTH,
    RFX_FIT_HEIGHT
} rfx_fit;
typedef enum rfx_sky { RFX_SKY_AUTO, RFX_SKY_SHOWN, RFX_SKY_HIDDEN } rfx_sky;
typedef enum rfx_play { RFX_PLAY_LOOP, RFX_PLAY_ONCE, RFX_PLAY_HOLD, RFX_PLAY_PING_PONG } rfx_play;

/* Bits. */
typedef enum rfx_tiling { RFX_TILE_ACROSS = 1, RFX_TILE_DOWN = 2 } rfx_tiling;

typedef enum rfx_flip { RFX_FLIP_ACROSS = 1, RFX_FLIP_DOWN = 2 } rfx_flip;

/* Anchors run across and then down the frame, three by three. */
enum { RFX_ANCHORS_A_SIDE = 3, RFX_ANCHOR_BOTTOM = 7 };

typedef struct rfx_layer_options {
    rfx_fit fit;
    rfx_filter filter;
    rfx_choice_pair edge;
    int anchor;
    rfx_pair zoom;
    double rotate, opacity;
    rfx_lengths_option crop, offset;
    rfx_flip flip;
    rfx_tiling tile;
    rfx_blend blend;
    rfx_rational from, to, skip;
    rfx_size cells; /* columns and rows; or 0x0 */
    char *cell, *tag;
    rfx_play play;
    rfx_rational rate;
    rfx_sky sky;
    rfx_rational sequence_fps;
    double gain;
    char *track;

    /* The rest is computed, and not set by the user. */
    rfx_size scaled_like;         /* a picture of its width, whose scale it shares; or 0x0 */
    const rfx_param *needs_scene; /* an option for a scene that the film gives this very layer */
} rfx_layer_options;

extern const char *const rfx_filter_names[], *const rfx_anchor_names[];
extern const rfx_param rfx_layer_params[];

typedef struct rfx_shot {
    rfx_rational start;
    rfx_rational duration; /* until it is gone, even under a transition that outlasts it; a film's
                              only shot may have none */
    rfx_rational fade_in;  /* the part of its transition that comes after its start */
    rfx_rational fade_out; /* not given for the last shot */
    rfx_value background;
    double background_offset; /* how far that value's clock is ahead of the shot's */
} rfx_shot;

typedef struct rfx_layer {
    const rfx_spec *spec;
    const rfx_layer_options *options;
    const rfx_shot *shot;
    rfx_rational clock_offset; /* how far its source's clock is ahead of the shot's */

    /* Its nodes fill in the rest as they are planned. */
    const char *name; /* its input's */
    bool features[RFX_FEATURE_COUNT];
    const struct rfx_playback *playback; /* if its source has a length; else NULL */
    bool plays_once;                     /* a video, which users do not expect to start again */
    rfx_filter filter;                   /* its first effect's */
    const rfx_cycle *cycle;              /* that effect's */
    double speed_unit; /* the user's speed for one lap a second; or 0 if that is 1 */
} rfx_layer;

static inline bool rfx_layer_shows(const rfx_layer_options *options, rfx_rational time)
{
    return !(rfx_rational_is_set(options->from) && rfx_rational_less(time, options->from)) &&
           (!rfx_rational_is_set(options->to) || rfx_rational_less(time, options->to));
}

/* Where these options put a node on the frame. */
rfx_view rfx_layer_place(const rfx_layer_options *options, const rfx_node *node,
                         const rfx_frame_geometry *frame);

/* The same, for a stack whose own view is `parent`. */
rfx_view rfx_layer_nest(rfx_view view, rfx_tiling tile, const rfx_view *parent);

/* The pixels whose centres lie in the box, or along a tiled axis, within `limit`. */
rfx_rect rfx_box_pixels(rfx_box box, rfx_tiling tile, rfx_rect limit);

static inline bool rfx_layer_rotates(const rfx_layer *layer)
{
    return layer->options->rotate != 0;
}

/* Cuts a source down to its layer's `crop`, if that has one. */
rfx_node *rfx_node_crop(rfx_node *source, const rfx_inherited *in, rfx_error *error);

/* The node's box at the layer's largest zoom, which is the size that it is meant to be seen at. */
rfx_box rfx_layer_largest_box(const rfx_inherited *in, const rfx_node *node);

/* Whether the node's rectangle covers the whole frame for as long as the layer shows. */
bool rfx_layer_fills_frame(const rfx_inherited *in, const rfx_node *node);

/* The layer's filter, with `auto` settled for this node. */
rfx_filter rfx_layer_filter(const rfx_inherited *in, const rfx_node *node);

/* Sets the error for a scene's option on a layer that shows none, and returns false. */
bool rfx_layer_refuse_scene_option(const rfx_layer *layer, const rfx_param *option,
                                   rfx_error *error);

#endif
