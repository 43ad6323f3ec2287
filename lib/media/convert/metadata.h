/* Reads the orientation and colour space of a picture's file, which its decoder ignores. */
#ifndef RFX_MEDIA_CONVERT_METADATA_H
#define RFX_MEDIA_CONVERT_METADATA_H

#include "image/palette.h"
#include "media/bytes.h"

#include <libavutil/pixfmt.h>

/* What a pixel's four bytes hold. */
typedef enum rfx_channel_layout {
    RFX_STRAIGHT,
    RFX_PREMULTIPLIED,
    RFX_NO_ALPHA,
    RFX_ALPHA_IF_ANY, /* straight, but opaque if every alpha is 0 */
    RFX_CMYK
} rfx_channel_layout;

/* A colour space in ITU-T H.273's code points, which FFmpeg uses too. All zero means none. */
typedef struct rfx_cicp {
    enum AVColorPrimaries primaries;
    enum AVColorTransferCharacteristic transfer;
    bool is_narrow; /* black is 16 and white 235 */
} rfx_cicp;

/* Whether it is HDR or linear, which 8 bits and an ICC profile cannot represent. */
static inline bool rfx_cicp_needs_tone_map(rfx_cicp cicp)
{
    return cicp.transfer == AVCOL_TRC_SMPTE2084 || cicp.transfer == AVCOL_TRC_ARIB_STD_B67 ||
           cicp.transfer == AVCOL_TRC_LINEAR;
}

typedef struct rfx_metadata {
    rfx_channel_layout channels;
    int orientation;   /* EXIF's 1 to 8, or 0 if the file has none */
    rfx_bytes profile; /* ICC; the caller frees it */
    rfx_cicp cicp;     /* overrides the profile */
    bool is_bgr;
} rfx_metadata;

/* Empty unless it is an indexed PNG, GIF or BMP. */
rfx_stored_palette rfx_stored_palette_read(rfx_bytes file);

/* Damaged metadata is ignored, as it is by viewers. A PNG's signature may be left off. */
rfx_metadata rfx_metadata_read_png(rfx_bytes file);
rfx_metadata rfx_metadata_read_jpeg(rfx_bytes file);
rfx_metadata rfx_metadata_read_webp(rfx_bytes file);
rfx_metadata rfx_metadata_read_bmp(rfx_bytes file);
rfx_metadata rfx_metadata_read_tga(rfx_bytes file);

/* Whether the file holds more than one frame. For a WebP, its first bytes are enough. */
bool rfx_png_is_animated(rfx_bytes file);
bool rfx_jpeg_is_animated(rfx_bytes file);
bool rfx_webp_is_animated(rfx_bytes file);

#endif
