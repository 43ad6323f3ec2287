/* Joins the parts' sound: each is a track that starts where the one before ends. */
#include "render/join/join.h"

bool rfx_join_load_sound(rfx_join *join, rfx_soundtrack *soundtrack, int64_t *samples,
                         rfx_error *error)
{
    RFX_EACH (part, join->parts.items, join->parts.count) {
        if (part->info.samples == 0)
            continue;
        rfx_audio_track *track;
        if (!RFX_NEW(&join->arena, track, 1, error))
            return false;
        track->options = (rfx_track_options){
            .input = (char *)part->name,
            .gain = 1,
            .offset = rfx_rational_make(*samples, RFX_SAMPLE_RATE),
            .to = rfx_rational_make(*samples + part->info.samples, RFX_SAMPLE_RATE),
        };
        *samples += part->info.samples;
        if (!rfx_soundtrack_add(soundtrack, track, (rfx_sample_range){0, *samples}, &join->monitor,
                                error))
            return false;
        if (soundtrack->voices.items[soundtrack->voices.count - 1].length < part->info.samples)
            return rfx_fail(error, "%s: it is cut short or damaged", part->name);
    }
    return true;
}
