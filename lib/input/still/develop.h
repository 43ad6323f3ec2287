/* From pixels as a file stores them to the picture that a viewer would show. */
#ifndef RFX_INPUT_STILL_DEVELOP_H
#define RFX_INPUT_STILL_DEVELOP_H

#include "input/still/metadata.h"
#include "kernel/picture.h"

#include <libavutil/pixfmt.h>

/* Makes it straight sRGB, in place, and finds whether it is opaque. */
void rfx_settle_colors(rfx_picture *picture, const rfx_metadata *metadata, bool keep_hidden_color);

/* `upright` is allocated, unless it has pixels already. */
bool rfx_turn_upright(const rfx_picture *stored, int orientation, rfx_picture *upright,
                      rfx_error *error);

/* An ICC profile, for free(), of these primaries under sRGB's curve. Empty unless they are wide. */
rfx_bytes rfx_profile_for(enum AVColorPrimaries primaries);

#endif
