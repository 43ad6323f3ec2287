/* Decodes a still picture of any supported format. */
#ifndef RFX_MEDIA_STILL_STILL_H
#define RFX_MEDIA_STILL_STILL_H

#include "image/picture.h"
#include "media/bytes.h"

typedef enum rfx_still_use {
    RFX_AS_SHOWN,  /* upright and in sRGB; fully transparent pixels are all zero */
    RFX_AS_STORED, /* for textures, which must keep their stored orientation and values */
} rfx_still_use;

/* Whether these first bytes are those of a known still format. */
bool rfx_still_probe(rfx_bytes head);

/* Whether a whole file of such a format holds more than one frame. */
bool rfx_still_is_animated(rfx_bytes file);

/* The format follows from the bytes; `name` is for errors. */
bool rfx_still_decode(rfx_bytes file, const char *name, rfx_still_use use, rfx_picture *picture,
                      rfx_error *error);

#endif
