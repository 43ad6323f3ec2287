/* One palette for a film of many colours, and the mapping of pixels to it. A pixel's index depends
 * only on its colour and place, so nothing flickers and frames can be mapped in any order. */
#ifndef RFX_OUTPUT_GIF_QUANTIZER_H
#define RFX_OUTPUT_GIF_QUANTIZER_H

#include "kernel/picture.h"
#include "output/gif/palette_choice.h"

#include <stdatomic.h>

typedef struct rfx_quantizer {
    rfx_palette palette; /* opaque colours, then transparent */
    _Atomic uint32_t *mixes;
} rfx_quantizer;

/* Chooses the palette. The quantizer is all zero. */
bool rfx_quantizer_init(rfx_quantizer *quantizer, const rfx_color_survey *survey, rfx_error *error);
void rfx_quantizer_free(rfx_quantizer *quantizer);

/* Maps row `y`, where alpha under a half is transparent. From any thread. */
void rfx_quantize_row(const rfx_quantizer *quantizer, const rfx_pixel *row, int count, int y,
                      uint8_t *indices);

#endif
