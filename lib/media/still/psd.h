/* Parses the sections of a Photoshop file: PSD, or its large form PSB. */
#ifndef RFX_MEDIA_STILL_PSD_H
#define RFX_MEDIA_STILL_PSD_H

#include "media/bytes.h"

typedef enum rfx_psd_mode {
    RFX_PSD_BITMAP = 0,
    RFX_PSD_GREY = 1,
    RFX_PSD_INDEXED = 2,
    RFX_PSD_RGB = 3,
    RFX_PSD_CMYK = 4,
    RFX_PSD_DUOTONE = 8,
} rfx_psd_mode;

typedef enum rfx_psd_compression { RFX_PSD_RAW, RFX_PSD_RUN_LENGTH } rfx_psd_compression;

typedef struct rfx_psd {
    bool is_large;
    uint32_t channels, width, height, depth;
    rfx_psd_mode mode;
    rfx_psd_compression compression;
    rfx_bytes palette, profile, layers;
    rfx_bytes merged;  /* the composite picture, one channel after another */
    bool lacks_merged; /* `merged` is only a placeholder */
    /* The channel after the colours is transparency, and not a saved selection or a spot colour. */
    bool has_transparency;
    int transparent_index; /* or -1 */
} rfx_psd;

/* False if the file is truncated. The sections point into `file`. */
bool rfx_psd_init(rfx_psd *psd, rfx_bytes file);

#endif
