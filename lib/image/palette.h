/* A set of at most 256 colours, numbered in the order that they were added. */
#ifndef RFX_IMAGE_PALETTE_H
#define RFX_IMAGE_PALETTE_H

#include "base/color.h"

#include <stddef.h>

enum { RFX_PALETTE_SIZE = 256, RFX_PALETTE_HASH_BITS = 11 };

/* All zero is an empty palette. */
typedef struct rfx_palette {
    int count;
    rfx_pixel colors[RFX_PALETTE_SIZE];
    uint16_t hashed[1 << RFX_PALETTE_HASH_BITS]; /* an index plus one, or 0 */
} rfx_palette;

/* Adds each colour that is new. False if they do not all fit. */
bool rfx_palette_add(rfx_palette *palette, const rfx_pixel *pixels, size_t count);

/* Replaces each pixel with its index, or with a larger number if its colour is not there. */
void rfx_palette_index(const rfx_palette *palette, rfx_pixel *pixels, size_t count);

/* An indexed file's colours, in its own order and with no alpha. */
typedef struct rfx_stored_palette {
    int count;
    rfx_pixel colors[256];
} rfx_stored_palette;

#endif
