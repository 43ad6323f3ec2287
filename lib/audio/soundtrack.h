/* A film's tracks, decoded and ready to mix. */
#ifndef RFX_AUDIO_SOUNDTRACK_H
#define RFX_AUDIO_SOUNDTRACK_H

#include "audio/limiter.h"
#include "audio/voice.h"

/* All zero is silence. It must not move while tracks are added. */
typedef struct rfx_soundtrack {
    rfx_spool spool;
    RFX_LIST(rfx_voice) voices;
} rfx_soundtrack;

/* How samples that exceed full scale are treated. */
typedef enum rfx_overload {
    RFX_OVERLOAD_LIMITED,
    RFX_OVERLOAD_CLIPPED,
    RFX_OVERLOAD_KEPT
} rfx_overload;

/* The part of a soundtrack that one output holds. */
typedef struct rfx_sound {
    const rfx_soundtrack *soundtrack;
    int64_t first, count;
    int64_t end;         /* of the whole film, where fades end */
    int64_t loop_length; /* if the film loops, the samples before `end` that repeat; else 0 */
    rfx_overload overload;
    rfx_ceiling ceiling; /* if it is limited */
    double gain;         /* of the whole mix, before that; or 0 for none */
} rfx_sound;

/* Decodes the part of the track that plays in `range`. The track must outlive the soundtrack.
 * Tracks of one file share a decoder if they are added consecutively. */
bool rfx_soundtrack_add(rfx_soundtrack *soundtrack, const rfx_audio_track *track,
                        rfx_sample_range range, const rfx_monitor *monitor, rfx_error *error);

/* The same for a film's tracks and its videos', which it sorts so that each file is opened once and
 * read forward. */
bool rfx_soundtrack_add_all(rfx_soundtrack *soundtrack, rfx_tracks own, rfx_tracks videos,
                            rfx_sample_range range, const rfx_monitor *monitor, rfx_error *error);
void rfx_soundtrack_free(rfx_soundtrack *soundtrack);

#endif
