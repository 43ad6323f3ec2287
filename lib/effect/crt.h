/* What the planning of a CRT gives to its drawing. */
#ifndef RFX_EFFECT_CRT_H
#define RFX_EFFECT_CRT_H

#include "graph/layer.h"

typedef enum rfx_phosphor {
    RFX_PHOSPHOR_GRILLE,
    RFX_PHOSPHOR_SLOT,
    RFX_PHOSPHOR_NONE
} rfx_phosphor;

typedef struct rfx_crt_values {
    int lines; /* 0 if it is not given */
    double curve;
    rfx_phosphor phosphor;
    double glow, sharpness;
} rfx_crt_values;

typedef struct rfx_crt_node {
    rfx_node node;
    rfx_tiling tile;     /* its child's */
    rfx_tiling spans;    /* the axes along which the tube is the whole canvas */
    rfx_box texel;       /* any one of the signal's, in shares of the tube */
    rfx_size signal;     /* the most texels that the tube shows */
    int lines_to_a_beam; /* more than 1 if the lines are too close to tell apart */
    int triad;           /* the mask's period, in pixels */
} rfx_crt_node;

extern const rfx_node_ops rfx_crt_ops;

/* The tube is the layer's rectangle, or as much of a larger one as the canvas can show. */
rfx_box rfx_crt_tube(const rfx_crt_node *crt, rfx_box box, rfx_size canvas);

/* About the most that a renderer holds, without its child. */
size_t rfx_crt_bytes(const rfx_crt_node *crt, rfx_size canvas);

#endif
