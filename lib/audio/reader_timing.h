/* Finds a sound reader's sample numbers from timestamps, which may be rounded or have gaps. */
#ifndef RFX_AUDIO_READER_TIMING_H
#define RFX_AUDIO_READER_TIMING_H

#include "audio/reader.h"

/* Decodes the first frames with a new decoder, and fills in the stream's rate and timing. */
bool rfx_sound_reader_probe_timing(rfx_sound_reader *reader, rfx_error *error);
/* Restarts the decoder, so that `decoded` starts at or before that sample. */
bool rfx_sound_reader_seek(rfx_sound_reader *reader, int64_t seek_point, rfx_error *error);
/* The samples by which the latest frame's timestamp is past `first`; or 0, if that is only drift.
 */
int64_t rfx_sound_reader_gap_before_frame(const rfx_sound_reader *reader);

#endif
