/* Converts a picture as it is stored to upright sRGB with straight alpha. */
#ifndef RFX_MEDIA_CONVERT_NORMALIZE_H
#define RFX_MEDIA_CONVERT_NORMALIZE_H

#include "image/picture.h"
#include "media/convert/metadata.h"

/* Converts in place, and sets `opaque`. Fully transparent pixels become all zero unless
 * `keep_hidden_color` is set. */
void rfx_normalize_colors(rfx_picture *picture, const rfx_metadata *metadata,
                          bool keep_hidden_color);

/* Undoes an EXIF orientation. `upright` is allocated unless it already has pixels. */
bool rfx_normalize_orientation(const rfx_picture *stored, int orientation, rfx_picture *upright,
                               rfx_error *error);

/* Whether it is SDR with known primaries and transfer, so an ICC profile can represent it. */
bool rfx_cicp_fits_profile(rfx_cicp cicp);

/* The caller frees the profile. It is empty if the primaries are unknown. An unknown transfer is
 * treated as sRGB's. */
rfx_bytes rfx_cicp_make_profile(rfx_cicp cicp);

/* Whether converting by this ICC profile, which is not empty, would change no colour. */
bool rfx_profile_is_srgb(rfx_bytes icc);

#endif
