/* Some rows of a title, which are painted again only when they change. */
#ifndef RFX_SOURCE_TEXT_BAND_H
#define RFX_SOURCE_TEXT_BAND_H

#include "graph/clip.h"
#include "text/painter.h"

/* It starts all zero. */
typedef struct rfx_text_band {
    rfx_text_paint paint;
    rfx_picture picture; /* which is the asset's, if there is one */
    rfx_asset *asset;
} rfx_text_band;

/* With a key, which stands for the layout, every thread and frame shares the picture. */
bool rfx_text_band_paint(rfx_text_band *band, const rfx_text_layout *layout,
                         const rfx_text_paint *paint, const uint64_t *key, const rfx_clip *clip,
                         rfx_error *error);

void rfx_text_band_free(rfx_text_band *band);

#endif
