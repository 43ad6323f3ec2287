/* Whether a file ended where it should have. Most demuxers take a cut for the end. */
#ifndef RFX_INPUT_MOVING_TRUNCATION_H
#define RFX_INPUT_MOVING_TRUNCATION_H

#include "input/moving/demuxer.h"

/* `status` is what the read after the last packet gave. Bytes after the end do no harm. */
bool rfx_demuxer_is_complete(const rfx_demuxer *demuxer, int status);

/* When the header says that the whole file ends, in seconds, or 0 if it is not to be trusted. */
double rfx_demuxer_stated_end(const rfx_demuxer *demuxer);

#endif
