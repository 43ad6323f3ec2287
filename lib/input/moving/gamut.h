/* HDR and wide-gamut video into sRGB. */
#ifndef RFX_INPUT_MOVING_GAMUT_H
#define RFX_INPUT_MOVING_GAMUT_H

#include "codec/ffmpeg.h"
#include "kernel/picture.h"

typedef struct rfx_gamut rfx_gamut;

/* Otherwise its values are taken as sRGB, as browsers take them. */
bool rfx_needs_mapping(const AVFrame *frame);

/* `deep` is the frame that `tagged` describes, in RGBA64. *gamut starts NULL, is kept for later
 * frames, and is for free(). */
bool rfx_map_to_srgb(rfx_gamut **gamut, const AVFrame *tagged, const AVFrame *deep,
                     const rfx_picture *picture, rfx_error *error);

#endif
