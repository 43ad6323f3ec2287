/* Decoding a still picture. */
#ifndef RFX_INPUT_STILL_STILL_H
#define RFX_INPUT_STILL_STILL_H

#include "input/bytes.h"
#include "kernel/picture.h"

typedef enum rfx_still_use {
    RFX_AS_SHOWN,  /* upright and in sRGB, with nothing hidden under zero alpha */
    RFX_AS_STORED, /* for textures, whose coordinates and materials count on the stored pixels */
} rfx_still_use;

/* Whether a file that starts so is of a still format that has a row in the table. */
bool rfx_still_probe(rfx_bytes head);

/* Whether a whole file of such a format holds more frames than one. */
bool rfx_still_is_animated(rfx_bytes file);

/* The format follows from the bytes; `name` is for errors. */
bool rfx_still_decode(rfx_bytes file, const char *name, rfx_still_use use, rfx_picture *picture,
                      rfx_error *error);

#endif
