/* Decoding a still picture. */
#ifndef RFX_INPUT_STILL_H
#define RFX_INPUT_STILL_H

#include "input/bytes.h"
#include "kernel/picture.h"

typedef enum rfx_still_use {
    RFX_AS_SHOWN,  /* upright and in sRGB, with nothing hidden under zero alpha */
    RFX_AS_STORED, /* for textures, whose coordinates and materials count on the stored pixels */
} rfx_still_use;

/* The format follows from the bytes; `name` is for errors. */
bool rfx_decode_still(rfx_bytes file, const char *name, rfx_still_use use, rfx_picture *picture,
                      rfx_error *error);

#endif
