/* The colours that a node is known to show, so that a GIF or a PNG needs no search for them. */
#ifndef RFX_GRAPH_COLORS_H
#define RFX_GRAPH_COLORS_H

#include "graph/clip.h"

/* Adds the opaque colours that a node shows. False if they are not known, or do not fit, or if a
 * pixel may be partly transparent. */
bool rfx_node_list_colors(const rfx_node *node, rfx_palette *colors);

/* Says that each of the node's pixels is one of these opaque colours, or is transparent. */
bool rfx_node_set_colors(rfx_node *node, const rfx_palette *colors, rfx_graph *graph,
                         rfx_error *error);

/* Gives the clip its `palette`, if its root's colours are known. */
bool rfx_clip_index_colors(rfx_clip *clip, rfx_error *error);

#endif
