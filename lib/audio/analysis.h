/* A sound track's length, loudness and tempo, from one pass over it. */
#ifndef RFX_AUDIO_ANALYSIS_H
#define RFX_AUDIO_ANALYSIS_H

#include "audio/reader.h"

/* Reads all of the selected track, and fills in all but its names. */
bool rfx_sound_reader_analyze(rfx_sound_reader *reader, rfx_sound_info *sound, rfx_error *error);

#endif
