/* Presents a stretch of a soundtrack to the outputs. */
#ifndef RFX_RENDER_OUTPUT_SOUND_H
#define RFX_RENDER_OUTPUT_SOUND_H

#include "audio/soundtrack.h"
#include "output/common/sound.h"

/* The sound is borrowed, and its length must be final. */
rfx_output_sound rfx_output_sound_init(const rfx_sound *sound);

#endif
