/* What a picture's file says about its pixels, which its decoder passes over. */
#ifndef RFX_INPUT_METADATA_H
#define RFX_INPUT_METADATA_H

#include "input/bytes.h"

/* What a pixel's four bytes hold. */
typedef enum rfx_channels {
    RFX_STRAIGHT,
    RFX_PREMULTIPLIED,
    RFX_NO_ALPHA,
    RFX_ALPHA_IF_ANY,
    RFX_CMYK
} rfx_channels;

typedef struct rfx_metadata {
    rfx_channels channels;
    int orientation;   /* EXIF's 1 to 8, or 0 if the file has none */
    rfx_bytes profile; /* ICC; the caller frees it */
    bool animated;
} rfx_metadata;

/* Damaged metadata is left out, as viewers do. */
rfx_metadata rfx_png_metadata(rfx_bytes file);
rfx_metadata rfx_jpeg_metadata(rfx_bytes file);
rfx_metadata rfx_webp_metadata(rfx_bytes file);
rfx_metadata rfx_psd_metadata(rfx_bytes file);
rfx_metadata rfx_tga_metadata(rfx_bytes file);

#endif
