/* Reads the colours of a palette. Each function adds to an empty one, and drops their alpha. */
#ifndef RFX_EFFECT_PALETTE_COLORS_H
#define RFX_EFFECT_PALETTE_COLORS_H

#include "image/palette.h"
#include "media/input.h"

/* A palette's name, or colours with commas between them. */
bool rfx_palette_parse(rfx_palette *palette, const char *text, rfx_error *error);

/* A picture, a .gpl file or a .hex file. Its bytes say which. */
bool rfx_palette_read(rfx_palette *palette, rfx_input *input, const rfx_monitor *monitor,
                      rfx_error *error);

#endif
