/* The nodes that put others together. A film's specs nest so:
 *
 *   sequence -> shot -> stack -> layer -> effects -> source
 */
#ifndef RFX_COMPOSE_COMPOSE_H
#define RFX_COMPOSE_COMPOSE_H

#include "graph/layer.h"

enum { RFX_MOST_LAYERS = 256 }; /* in one stack */

/* Puts its child on the frame, with an opacity and a blend mode. Its values are rfx_layer_options.
 */
extern const rfx_node_kind rfx_placement_kind;

/* Its children are layers, from back to front, over the shot's background. */
extern const rfx_node_kind rfx_stack_kind;

/* A stack whose one layer is a whole shot or film under effects. That has its background already,
 * so this one only fills the gaps that the effects leave. */
extern const rfx_node_kind rfx_backdrop_kind;

/* A stack on a clear frame, as a layer's source. */
extern const rfx_node_kind rfx_layers_source;

/* Stands in a stack for its first child, a layer, and cuts that by the alpha of its second. */
extern const rfx_node_kind rfx_mask_kind;

/* Its children are shots, each of which has a stack and then its transition as children. */
extern const rfx_node_kind rfx_sequence_kind, rfx_shot_kind, rfx_transition_kind;

typedef struct rfx_sequence_options {
    size_t only_shot;          /* from 1; or 0 for all */
    rfx_rational running_time; /* unless its one shot has no duration */
} rfx_sequence_options;

/* A start of 0 leaves the time exact. */
static inline rfx_rational rfx_time_since(rfx_rational start, rfx_rational time)
{
    return start.num ? rfx_rational_limit(rfx_rational_sub(time, start)) : time;
}

/* Narrows so many shots to those that are drawn. */
static inline const rfx_spec *rfx_drawn_shots(const rfx_spec *shots, size_t *count,
                                              size_t only_shot)
{
    *count = only_shot ? 1 : *count;
    return &shots[only_shot ? only_shot - 1 : 0];
}

typedef struct rfx_shot_options {
    char *name;
    rfx_rational duration;
    rfx_color_option background;
    /* The rest is computed, and not set by the user. */
    rfx_rational start;
    /* How long it shows before its 0 and after its duration, under aligned transitions. */
    rfx_rational head, tail;
    const char *place;
    size_t layer_count;
} rfx_shot_options;

typedef enum rfx_transition_style {
    RFX_CUT,
    RFX_FADE,
    RFX_WIPE,
    RFX_WAVE,
    RFX_DISSOLVE,
    RFX_SLIDE,
    RFX_IRIS,
    RFX_MOSAIC
} rfx_transition_style;

typedef enum rfx_direction { RFX_LEFTWARD, RFX_RIGHTWARD, RFX_UPWARD, RFX_DOWNWARD } rfx_direction;

/* Where a transition lies against the cut. With none, the shots overlap instead. */
typedef enum rfx_cut_alignment {
    RFX_OVERLAPPING,
    RFX_BEFORE_CUT,
    RFX_ACROSS_CUT,
    RFX_AFTER_CUT
} rfx_cut_alignment;

typedef struct rfx_transition_options {
    rfx_transition_style kind;
    rfx_rational duration;
    rfx_cut_alignment align;
    rfx_color_option color;
    rfx_direction direction;
    double softness, depth, waves;
    rfx_lengths_option offset;
    rfx_length block;
} rfx_transition_options;

extern const rfx_param rfx_shot_params[], rfx_transition_params[];

/* Whether a key of rfx_transition_params means anything to this style. */
bool rfx_transition_takes(rfx_transition_style style, const char *key);

static inline rfx_spec *rfx_shot_transition(const rfx_spec *shot)
{
    return &shot->children[1];
}

/* How long the shot shows together with the one before. */
static inline rfx_rational rfx_shot_transition_length(const rfx_spec *shot)
{
    const rfx_transition_options *transition = rfx_shot_transition(shot)->values;
    return transition->kind == RFX_CUT ? rfx_rational_int(0) : transition->duration;
}

/* Draws the film's time as `incoming` does, but over `outgoing` while the transition lasts. For the
 * first shot, `outgoing` is the bare background. */
rfx_node *rfx_transition_create(const rfx_spec *spec, rfx_rational start, const rfx_node *outgoing,
                                bool is_first, rfx_node *incoming, const rfx_inherited *in,
                                rfx_error *error);

/* Like rfx_renderer_seek, for a shot or a transition. A transition takes over the renderer of the
 * shot before it, with its decoders and buffers. */
bool rfx_transition_seek(rfx_renderer **renderer, const rfx_node *node,
                         const struct rfx_worker *worker, rfx_rational time, const rfx_view *view,
                         rfx_error *error);

/* Flips and rotates a layer's picture or rows, if its options ask for that. */
rfx_node *rfx_transform_create(rfx_node *child, const rfx_inherited *in, rfx_error *error);

/* Enlarges the canvas into the frame's blocks, under --pixel. */
rfx_node *rfx_upscale_create(rfx_node *child, const rfx_inherited *in, rfx_error *error);

/* The same picture before it is enlarged. */
rfx_node rfx_upscale_get_canvas(const rfx_node *upscale);

#endif
