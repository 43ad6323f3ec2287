/* A track in samples: which of its file's are heard at each of the film's. */
#ifndef RFX_AUDIO_VOICE_H
#define RFX_AUDIO_VOICE_H

#include "audio/spool.h"

typedef struct rfx_voice {
    const rfx_audio_track *track;
    size_t source; /* in the spool */
    rfx_sound_facts facts;

    /* At the film's rate. A video's sound starts `lead` after its pictures, and loops with them. */
    int64_t start, stop, skip, fade_in, fade_out;
    int64_t lead, video_length;

    /* At the file's rate. */
    int64_t length; /* or RFX_NO_END, if no more is known than that it outlasts what is heard */
    int64_t entry;  /* the anchor that it is first played from */
    int64_t anchor_step; /* there is another at each multiple of this; or 0 */
    bool repeats;        /* the whole file, end to end */
    bool wraps_at_start; /* the file's end comes before its first lap too */
} rfx_voice;

/* Opens the track's source, and keeps what is heard of it within `heard`. */
bool rfx_voice_init(rfx_voice *voice, const rfx_audio_track *track, rfx_spool *spool,
                    rfx_sample_range heard, const rfx_watch *watch, rfx_error *error);

/* The film's sample from which it is silent for good; or RFX_NO_END. */
int64_t rfx_voice_end(const rfx_voice *voice);

/* Fills `samples` from the start of `range`, before any gain or fade. It shortens the range to what
 * comes in one run, and gives no samples if that is silence. */
bool rfx_voice_read(const rfx_voice *voice, const rfx_spool *spool, rfx_resampler *resampler,
                    rfx_sample_range *range, rfx_float_pairs *samples, rfx_error *error);

int64_t rfx_samples_in(rfx_rational seconds);

#endif
