/* A finished frame, made smaller for one output by area averaging. */
#ifndef RFX_COMPOSE_DOWNSCALE_H
#define RFX_COMPOSE_DOWNSCALE_H

#include "graph/node.h"

/* `root` draws the graph's whole frame. The node needs no freeing, and must not move. */
void rfx_downscale_init(rfx_node *node, const rfx_node *root, rfx_size size);

#endif
