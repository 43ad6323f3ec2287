/* What a picture's file says about its pixels, which its decoder passes over. */
#ifndef RFX_INPUT_METADATA_H
#define RFX_INPUT_METADATA_H

#include "base/color.h"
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

/* An indexed file's colours, in its own order and with no alpha. */
typedef struct rfx_stored_palette {
    int count;
    rfx_pixel colors[256];
} rfx_stored_palette;

/* Empty unless it is an indexed PNG, GIF or BMP. */
rfx_stored_palette rfx_stored_palette_of(rfx_bytes file);

/* Damaged metadata is left out, as viewers do. */
rfx_metadata rfx_png_metadata(rfx_bytes file);
rfx_metadata rfx_jpeg_metadata(rfx_bytes file);
rfx_metadata rfx_webp_metadata(rfx_bytes file);
rfx_metadata rfx_bmp_metadata(rfx_bytes file);
rfx_metadata rfx_psd_metadata(rfx_bytes file);
rfx_metadata rfx_tga_metadata(rfx_bytes file);

#endif
