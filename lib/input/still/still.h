/* Decoding a still picture. */
#ifndef RFX_INPUT_STILL_STILL_H
#define RFX_INPUT_STILL_STILL_H

#include "input/bytes.h"
#include "kernel/picture.h"

enum { RFX_MOST_PIXELS = 1 << 27, RFX_LONGEST_INPUT_SIDE = 65535 };

typedef enum rfx_still_use {
    RFX_AS_SHOWN,  /* upright and in sRGB, with nothing hidden under zero alpha */
    RFX_AS_STORED, /* for textures, whose coordinates and materials count on the stored pixels */
} rfx_still_use;

/* Whether a file that starts so is of a still format that has a row in the table. */
bool rfx_is_still_format(rfx_bytes head);

/* Whether a whole file of such a format holds more frames than one. */
bool rfx_is_animated(rfx_bytes file);

/* The format follows from the bytes; `name` is for errors. */
bool rfx_decode_still(rfx_bytes file, const char *name, rfx_still_use use, rfx_picture *picture,
                      rfx_error *error);

bool rfx_check_picture_size(int64_t width, int64_t height, const char *name, rfx_error *error);

#endif
