/* The parts of files' sound that are played, decoded once and kept on disk, so that memory does not
 * grow with their length. */
#ifndef RFX_AUDIO_SPOOL_H
#define RFX_AUDIO_SPOOL_H

#include "audio/reader.h"
#include "audio/resampler.h"
#include "audio/track.h"

#include <stdio.h>

/* Samples that were decoded from one anchor. */
typedef struct rfx_excerpt {
    int64_t anchor;
    rfx_sample_range range;
    int64_t spooled_at;
    int64_t end; /* of the file, if it was met here; else RFX_NO_END */
} rfx_excerpt;

/* One stream of one file. */
typedef struct rfx_sound_source {
    const rfx_audio_track *track; /* the first to play it */
    rfx_sound_facts facts;
    RFX_LIST(rfx_excerpt) excerpts;
} rfx_sound_source;

/* All zero is an empty one. It must not move until it is finished. */
typedef struct rfx_spool {
    FILE *file;
    int64_t size; /* in samples */
    RFX_LIST(rfx_sound_source) sources;
    rfx_input *own_input;
    rfx_sound_reader reader; /* of the last source */
} rfx_spool;

/* Makes the last source this track's. Tracks that share one must come in a row. */
bool rfx_spool_open_source(rfx_spool *spool, const rfx_audio_track *track, const rfx_watch *watch,
                           rfx_error *error);

/* Keeps these samples of the last source, and lowers `end` to the file's if that comes first. */
bool rfx_spool_keep(rfx_spool *spool, int64_t anchor, rfx_sample_range range, int64_t *end,
                    rfx_error *error);

/* Closes the last source's file. */
void rfx_spool_finish(rfx_spool *spool);
void rfx_spool_free(rfx_spool *spool);

/* What was not kept reads as silence. */
bool rfx_spool_read(const rfx_spool *spool, size_t source, int64_t anchor, rfx_sample_range range,
                    rfx_float_pair *out, rfx_error *error);

#endif
