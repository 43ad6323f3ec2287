/* A film's tracks, decoded and ready to mix. */
#ifndef RFX_AUDIO_SOUNDTRACK_H
#define RFX_AUDIO_SOUNDTRACK_H

#include "audio/voice.h"

/* All zero is silence. It must not move while tracks are added. */
typedef struct rfx_soundtrack {
    int64_t first; /* no sample before this will be asked for */
    rfx_spool spool;
    RFX_LIST(rfx_voice) voices;
} rfx_soundtrack;

/* What becomes of samples that pass full scale. */
typedef enum rfx_overload {
    RFX_OVERLOAD_LIMITED,
    RFX_OVERLOAD_CLIPPED,
    RFX_OVERLOAD_KEPT
} rfx_overload;

/* The stretch of a soundtrack that one output holds. */
typedef struct rfx_sound {
    const rfx_soundtrack *soundtrack;
    int64_t first, count;
    int64_t end;  /* of the whole picture, where fades end */
    int64_t pass; /* how far back it goes from there, if the film repeats; else 0 */
    rfx_overload overload;
} rfx_sound;

/* Decodes what is heard before sample `end`. The track must outlive the soundtrack. Tracks of one
 * file share their work if they are added in a row. */
bool rfx_add_track(rfx_soundtrack *soundtrack, const rfx_audio_track *track, int64_t end,
                   const rfx_watch *watch, rfx_error *error);

/* The same for many, which it sorts so that each file is opened once and read forward. */
bool rfx_add_tracks(rfx_soundtrack *soundtrack, const rfx_audio_track **tracks, size_t count,
                    int64_t end, const rfx_watch *watch, rfx_error *error);
void rfx_soundtrack_free(rfx_soundtrack *soundtrack);

#endif
