/* The parts of files' sound that are played, decoded once and kept on disk, so that memory does not
 * grow with their length. */
#ifndef RFX_AUDIO_SPOOL_H
#define RFX_AUDIO_SPOOL_H

#include "audio/reader.h"
#include "audio/resampler.h"
#include "audio/track.h"

#include <stdio.h>

/* Consecutive samples that were decoded from one seek point. */
typedef struct rfx_spool_chunk {
    int64_t seek_point;
    rfx_sample_range range;
    int64_t offset; /* in the spool's file, in samples */
    int64_t end;    /* of the source, if decoding reached it; else RFX_NO_END */
} rfx_spool_chunk;

/* One stream of one file. */
typedef struct rfx_sound_source {
    const rfx_audio_track *track; /* the first to play it */
    rfx_input *pipe;              /* if it was the first to open one; else NULL */
    rfx_sound_stream_info info;
    RFX_LIST(rfx_spool_chunk) chunks;
} rfx_sound_source;

/* All zero is an empty one. It must not move until it is finished. */
typedef struct rfx_spool {
    FILE *file;
    int64_t size; /* in samples */
    RFX_LIST(rfx_sound_source) sources;
    size_t open; /* the source that is being decoded */
    rfx_input *own_input;
    rfx_sound_reader reader; /* of the open source */
} rfx_spool;

/* Makes the track's stream the open source, unless it already is. */
bool rfx_spool_open_source(rfx_spool *spool, const rfx_audio_track *track,
                           const rfx_monitor *monitor, rfx_error *error);

/* Decodes these samples of the open source, unless they are stored already. Lowers `end` to the
 * source's end, if decoding reaches it. */
bool rfx_spool_decode(rfx_spool *spool, int64_t seek_point, rfx_sample_range range, int64_t *end,
                      rfx_error *error);

/* Closes the open source's file. */
void rfx_spool_close_source(rfx_spool *spool);
void rfx_spool_free(rfx_spool *spool);

/* Samples that were not decoded read as silence. */
bool rfx_spool_read(const rfx_spool *spool, size_t source, int64_t seek_point,
                    rfx_sample_range range, rfx_stereo_float *out, rfx_error *error);

#endif
