/* A voice is a track as the mixer plays it: it maps the film's samples to those of the file. */
#ifndef RFX_AUDIO_VOICE_H
#define RFX_AUDIO_VOICE_H

#include "audio/spool.h"

typedef struct rfx_voice {
    const rfx_audio_track *track;
    size_t source; /* in the spool */
    rfx_sound_stream_info info;
    int rate; /* how many of the file's samples are played in a second */

    /* At the film's rate. A video's sound starts `delay` after its pictures, and loops with them.
     */
    int64_t start, stop, skip, fade_in, fade_out;
    int64_t delay, video_length, video_period;

    /* At the file's rate. */
    int64_t length;           /* or RFX_NO_END, if decoding has not reached the end */
    int64_t first_seek_point; /* where playing starts */
    int64_t seek_interval;    /* there is a seek point at each multiple of this; or 0 */
    bool loops;               /* the whole file loops */
    bool wraps_at_start;      /* the resampler sees the file's end before its first sample */
} rfx_voice;

/* Opens the track's source, and decodes what plays within `audible` into the spool. */
bool rfx_voice_init(rfx_voice *voice, const rfx_audio_track *track, rfx_spool *spool,
                    rfx_sample_range audible, const rfx_monitor *monitor, rfx_error *error);

/* The film's sample at which it ends; or RFX_NO_END. */
int64_t rfx_voice_end(const rfx_voice *voice);

/* Reads from the start of `range`, before any gain or fade. Shortens the range to one continuous
 * run, and gives no samples if that run is silence. */
bool rfx_voice_read(const rfx_voice *voice, const rfx_spool *spool, rfx_resampler *resampler,
                    rfx_sample_range *range, rfx_stereo_floats *samples, rfx_error *error);

int64_t rfx_seconds_to_samples(rfx_rational seconds);

#endif
