/* Decoding a still picture. */
#ifndef RFX_INPUT_STILL_H
#define RFX_INPUT_STILL_H

#include "input/bytes.h"
#include "kernel/picture.h"

/* Gives the picture upright and in sRGB. The format follows from the bytes; `name` is for errors.
 */
bool rfx_decode_still(rfx_bytes file, const char *name, rfx_picture *picture, rfx_error *error);

#endif
