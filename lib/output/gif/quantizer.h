/* Maps many colours to one palette, with ordered dithering. A pixel's index depends only on its
 * colour and position, so nothing flickers and frames can be mapped in any order. */
#ifndef RFX_OUTPUT_GIF_QUANTIZER_H
#define RFX_OUTPUT_GIF_QUANTIZER_H

#include "image/picture.h"
#include "output/common/encoding.h"
#include "output/gif/palette_choice.h"

#include <stdatomic.h>

typedef struct rfx_quantizer {
    rfx_palette palette;     /* opaque colours, then transparent */
    _Atomic uint32_t *mixes; /* how to dither each 24-bit colour; 0 until the colour is met */
    int dither_percent;
} rfx_quantizer;

/* Chooses the palette. After a failure too, free it. */
bool rfx_quantizer_init(rfx_quantizer *quantizer, const rfx_color_survey *survey,
                        const rfx_encoding *encoding, rfx_error *error);
void rfx_quantizer_free(rfx_quantizer *quantizer);

/* Maps row `y`, where alpha under a half is transparent. From any thread. */
void rfx_quantizer_map_row(const rfx_quantizer *quantizer, const rfx_pixel *row, int count, int y,
                           uint8_t *indices);

/* Gives the colours that a lossy encoder measures its errors from, in a mapped row: its own, but
 * the palette's where the dither chose the further of two. */
void rfx_quantizer_target_row(const rfx_quantizer *quantizer, const rfx_pixel *row, int count,
                              const uint8_t *indices, rfx_pixel *colors);

#endif
