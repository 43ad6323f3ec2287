/* From pixels as a file stores them to the picture that a viewer would show. */
#ifndef RFX_INPUT_DEVELOP_H
#define RFX_INPUT_DEVELOP_H

#include "input/metadata.h"
#include "kernel/picture.h"

/* Makes a new picture: upright and in sRGB. */
bool rfx_develop(const rfx_picture *stored, const rfx_metadata *metadata, bool keep_hidden_color,
                 rfx_picture *picture, rfx_error *error);

#endif
