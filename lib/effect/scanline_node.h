/* The node that every scanline effect becomes. */
#ifndef RFX_EFFECT_SCANLINE_NODE_H
#define RFX_EFFECT_SCANLINE_NODE_H

#include "effect/scanline.h"

typedef struct rfx_scanline_node {
    rfx_node node;
    const rfx_scanline *effect;
    rfx_scanline_traits traits;
    rfx_filter filter;
    bool averages_if_shrunk; /* its parent may draw it smaller than the filter was chosen for */
    rfx_edges edges;
    rfx_pair border; /* the share of its child's picture on each side that is past the rectangle */
    rfx_cycle cycle;
} rfx_scanline_node;

extern const rfx_node_ops rfx_scanline_ops;

#endif
