/* Joining the sound of parts: each is a track that starts where the one before ends. */
#include "join/join.h"

bool rfx_join_sound(rfx_join *join, rfx_soundtrack *soundtrack, int64_t *samples, rfx_error *error)
{
    RFX_EACH (piece, join->pieces.items, join->plan.has_sound ? join->pieces.count : 0) {
        rfx_audio_track *track;
        if (!RFX_NEW(&join->arena, track, 1, error))
            return false;
        track->options = (rfx_track_options){
            .input = (char *)piece->name,
            .gain = 1,
            .offset = rfx_ratio(*samples, RFX_SAMPLE_RATE),
            .to = rfx_ratio(*samples + piece->part.samples, RFX_SAMPLE_RATE),
        };
        *samples += piece->part.samples;
        if (!rfx_soundtrack_add(soundtrack, track, (rfx_sample_range){0, *samples}, &join->watch,
                                error))
            return false;
        if (soundtrack->voices.items[soundtrack->voices.count - 1].length < piece->part.samples)
            return rfx_fail(error, "%s: it is cut short or damaged", piece->name);
    }
    return true;
}
