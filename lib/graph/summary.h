/* What a frame would be, found without drawing it. Frames whose keys are equal have equal pixels,
 * so holds and loops are found, and shared, by comparing keys. */
#ifndef RFX_GRAPH_SUMMARY_H
#define RFX_GRAPH_SUMMARY_H

#include "base/hash.h"
#include "base/rational.h"

/* Bits, for what is in motion. An encoder's settings follow from them. */
typedef enum rfx_movement {
    RFX_MOVES_SLIDING = 1 << 0, /* a whole picture scrolls */
    RFX_MOVES_WARPING = 1 << 1, /* any other effect that cycles */
    RFX_MOVES_KEYED = 1 << 2,   /* a layer has keyframes or a formula */
    RFX_MOVES_SPRITE = 1 << 3,
    RFX_MOVES_VIDEO = 1 << 4,
    RFX_MOVES_SCENE = 1 << 5,
    RFX_MOVES_TRANSITION = 1 << 6,
    RFX_MOVES_NOISE = 1 << 7,
    RFX_MOVES_STRETCHING = 1 << 8, /* a warp that also scales, as in perspective */
} rfx_movement;

/* Where a picture that scrolls has got to. */
typedef struct rfx_slide {
    double lap;
    double pixels; /* in one lap */
    bool is_vertical;
} rfx_slide;

enum { RFX_MOST_SLIDES = 8 };

typedef struct rfx_summary {
    uint64_t key;
    /* These two only tell one frame of a clip from the next. */
    uint64_t shots;  /* those that show */
    uint64_t layers; /* likewise */
    unsigned movements;
    double cost; /* of drawing it, where encoding a frame that moves costs 1 */
    rfx_slide slides[RFX_MOST_SLIDES]; /* the frontmost */
    int slide_count;
    double layer_width, layer_height; /* in pixels, of the layer being summarized */
} rfx_summary;

/* Rough costs, which only balance the parts of a film. */
#define RFX_LAYER_COST 0.05
#define RFX_SCREEN_EFFECT_COST 0.25
#define RFX_VIDEO_COST 0.5
#define RFX_SCENE_COST 2.0 /* for each sample of a pixel */

/* The value must have no padding. */
#define RFX_SUMMARY_ADD(summary, value) \
    ((summary)->key = rfx_hash_bytes((summary)->key, &(value), sizeof(value)))

struct rfx_node;
struct rfx_worker;

/* The worker gives the clip and the frame's rounding, and is not drawn with. */
void rfx_node_summarize(const struct rfx_node *node, const struct rfx_worker *worker,
                        rfx_rational time, rfx_summary *summary);

/* Adds the value, at that time, of each of its settings that changes. */
void rfx_node_summarize_values(const struct rfx_node *node, rfx_rational time,
                               rfx_summary *summary);

/* The `summarize` of a node whose pixels follow from its child's, if it has one, and from its
 * settings. */
void rfx_node_summarize_child(const struct rfx_node *node, const struct rfx_worker *worker,
                              rfx_rational time, rfx_summary *summary);

#endif
