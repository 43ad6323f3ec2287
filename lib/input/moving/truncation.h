/* Detects truncated files. Most of FFmpeg's demuxers report truncation as a normal end of file. */
#ifndef RFX_INPUT_MOVING_TRUNCATION_H
#define RFX_INPUT_MOVING_TRUNCATION_H

#include "input/moving/demuxer.h"

/* `status` is the result of the read after the last packet. Trailing bytes are allowed. */
bool rfx_demuxer_is_complete(const rfx_demuxer *demuxer, int status);

/* The end time of the whole file by its header, in seconds; or 0 if that is unreliable. */
double rfx_demuxer_stated_end(const rfx_demuxer *demuxer);

#endif
