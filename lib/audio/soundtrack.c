#include "audio/soundtrack.h"

#include "audio/limiter.h"

bool rfx_add_track(rfx_soundtrack *soundtrack, const rfx_audio_track *track, int64_t end,
                   const rfx_watch *watch, rfx_error *error)
{
    const rfx_sample_range heard = {soundtrack->first - RFX_LIMITER_PAST - RFX_LIMITER_BLOCK,
                                    end + RFX_LIMITER_FUTURE + RFX_LIMITER_BLOCK};
    rfx_voice voice;
    if (rfx_voice_init(&voice, track, &soundtrack->spool, heard, watch, error))
        return RFX_APPEND(soundtrack->voices, voice) || rfx_out_of_memory(error);
    if (track->video.is_of_one)
        rfx_extend_error(error, "; --mute leaves its sound out");
    return rfx_blame(error, track->place);
}

static int compare_for_reading(const void *first, const void *second)
{
    const rfx_audio_track *a = *(const rfx_audio_track *const *)first,
                          *b = *(const rfx_audio_track *const *)second;
    const int by_source = rfx_track_compare_sources(a, b);
    const int64_t skips[] = {rfx_samples_in(a->options.skip), rfx_samples_in(b->options.skip)};
    return by_source              ? by_source
           : skips[0] != skips[1] ? RFX_COMPARE(skips[0], skips[1])
                                  : RFX_COMPARE(a, b);
}

bool rfx_add_tracks(rfx_soundtrack *soundtrack, const rfx_audio_track **tracks, size_t count,
                    int64_t end, const rfx_watch *watch, rfx_error *error)
{
    qsort((void *)tracks, count, sizeof(const rfx_audio_track *), compare_for_reading);
    for (size_t i = 0; i < count; i++)
        if (!rfx_add_track(soundtrack, tracks[i], end, watch, error))
            return false;
    rfx_spool_finish(&soundtrack->spool);
    return true;
}

void rfx_soundtrack_free(rfx_soundtrack *soundtrack)
{
    rfx_spool_free(&soundtrack->spool);
    free(soundtrack->voices.items);
}
