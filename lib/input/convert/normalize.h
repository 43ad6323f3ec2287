/* From pixels as a file stores them to the picture that a viewer would show. */
#ifndef RFX_INPUT_CONVERT_NORMALIZE_H
#define RFX_INPUT_CONVERT_NORMALIZE_H

#include "input/convert/metadata.h"
#include "kernel/picture.h"

/* Makes it straight sRGB, in place, and finds whether it is opaque. */
void rfx_normalize_colors(rfx_picture *picture, const rfx_metadata *metadata,
                          bool keep_hidden_color);

/* `upright` is allocated, unless it has pixels already. */
bool rfx_normalize_orientation(const rfx_picture *stored, int orientation, rfx_picture *upright,
                               rfx_error *error);

/* Whether it is SDR, with primaries and a curve that we know. */
bool rfx_cicp_fits_profile(rfx_cicp cicp);

/* An ICC profile, for free(). Empty if the primaries are unknown; an unknown curve is sRGB's. */
rfx_bytes rfx_cicp_make_profile(rfx_cicp cicp);

/* Whether converting by this ICC profile, which is not empty, would change no colour. */
bool rfx_profile_is_srgb(rfx_bytes icc);

#endif
