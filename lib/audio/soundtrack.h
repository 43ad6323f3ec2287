/* A film's tracks, mixed. Like a frame, each sample is a pure function of the film and its number.
 */
#ifndef RFX_AUDIO_SOUNDTRACK_H
#define RFX_AUDIO_SOUNDTRACK_H

#include "audio/decode.h"
#include "audio/track.h"
#include "base/list.h"

/* A track, in samples. */
typedef struct rfx_voice {
    const rfx_audio_track *track;
    int64_t start, stop, skip, fade_in, fade_out;
    int64_t spooled_at, length;
    int64_t lap; /* if it loops: its length, or that of its video */
    bool whole;  /* its file has no more */
} rfx_voice;

/* All zero is silence. Decoded tracks wait on disk, so memory does not grow with their length. */
typedef struct rfx_soundtrack {
    FILE *spool;
    int64_t spooled;
    RFX_LIST(rfx_voice) voices;
} rfx_soundtrack;

/* The stretch of a soundtrack that one output holds. */
typedef struct rfx_sound {
    const rfx_soundtrack *soundtrack;
    int64_t first, count;
    int64_t end;  /* of the whole picture, where fades end */
    int64_t pass; /* how far back it goes from there, if the film repeats; else 0 */
} rfx_sound;

int64_t rfx_samples_in(rfx_rational seconds);

/* Decodes what is heard before sample `end`. The track must outlive the soundtrack. */
bool rfx_add_track(rfx_soundtrack *soundtrack, const rfx_audio_track *track, int64_t end,
                   const rfx_watch *watch, rfx_error *error);
void rfx_soundtrack_free(rfx_soundtrack *soundtrack);

/* `at` counts from the sound's first sample. */
enum { RFX_MOST_MIXED = 4096 };
bool rfx_mix(const rfx_sound *sound, int64_t at, int count, rfx_sample_pair *out, rfx_error *error);

#endif
