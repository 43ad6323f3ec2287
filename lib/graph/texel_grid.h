/* Where the texels of pixel art lie, for an effect that gives each of its rows a line. */
#ifndef RFX_GRAPH_TEXEL_GRID_H
#define RFX_GRAPH_TEXEL_GRID_H

#include "graph/layer.h"

/* The rows that the art was drawn with, before any enlargement that it was saved at. Gives 0 if the
 * node is not pixel art. */
double rfx_node_art_rows(const rfx_node *node);

/* Fills in `in->texel`, if that is wanted and still empty, and the layer's node is scenery in pixel
 * art. */
void rfx_layer_report_texel(const rfx_inherited *in, const rfx_node *node);

#endif
