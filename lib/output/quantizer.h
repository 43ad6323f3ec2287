/* One palette for a film of many colours, and the mapping of pixels to it. A pixel's index depends
 * only on its colour and place, so nothing flickers and frames can be mapped in any order. */
#ifndef RFX_OUTPUT_QUANTIZER_H
#define RFX_OUTPUT_QUANTIZER_H

#include "kernel/palette.h"
#include "kernel/picture.h"

#include <stdatomic.h>

typedef struct rfx_quantizer {
    rfx_palette palette; /* opaque colours, then transparent */
    _Atomic uint32_t *mixes;
} rfx_quantizer;

/* Chooses the palette from opaque `samples`. The quantizer is all zero. */
bool rfx_quantizer_init(rfx_quantizer *quantizer, rfx_pixel *samples, int count, rfx_error *error);
void rfx_quantizer_free(rfx_quantizer *quantizer);

/* Maps row `y`, whose pixels are opaque or all zero. From any thread. */
void rfx_quantize_row(const rfx_quantizer *quantizer, const rfx_pixel *row, int count, int y,
                      uint8_t *indices);

#endif
