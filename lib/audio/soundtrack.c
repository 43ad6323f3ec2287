#include "audio/soundtrack.h"

bool rfx_soundtrack_add(rfx_soundtrack *soundtrack, const rfx_audio_track *track,
                        rfx_sample_range range, const rfx_monitor *monitor, rfx_error *error)
{
    const rfx_sample_range audible = {range.from - RFX_LIMITER_HISTORY - RFX_LIMITER_BLOCK,
                                      range.to + RFX_LIMITER_LOOKAHEAD + RFX_LIMITER_BLOCK};
    rfx_voice voice;
    if (rfx_voice_init(&voice, track, &soundtrack->spool, audible, monitor, error))
        return RFX_APPEND(soundtrack->voices, voice) || rfx_out_of_memory(error);
    if (track->video.is_embedded)
        rfx_error_append(error, "; --mute leaves its sound out");
    return rfx_error_prefix(error, track->place);
}

static int compare_for_reading(const void *first, const void *second)
{
    const rfx_audio_track *a = *(const rfx_audio_track *const *)first,
                          *b = *(const rfx_audio_track *const *)second;
    const int by_source = rfx_track_compare_sources(a, b);
    const int64_t skips[] = {rfx_seconds_to_samples(a->options.skip),
                             rfx_seconds_to_samples(b->options.skip)};
    return by_source              ? by_source
           : skips[0] != skips[1] ? RFX_COMPARE(skips[0], skips[1])
                                  : RFX_COMPARE(a, b);
}

bool rfx_soundtrack_add_all(rfx_soundtrack *soundtrack, rfx_tracks own, rfx_tracks videos,
                            rfx_sample_range range, const rfx_monitor *monitor, rfx_error *error)
{
    const size_t count = own.count + videos.count;
    const rfx_audio_track **tracks =
        (const rfx_audio_track **)rfx_alloc(count + 1, sizeof(const rfx_audio_track *), error);
    if (!tracks)
        return false;
    for (size_t i = 0; i < count; i++)
        tracks[i] = i < videos.count ? &videos.items[i] : &own.items[i - videos.count];
    qsort((void *)tracks, count, sizeof(const rfx_audio_track *), compare_for_reading);
    bool going = true;
    for (size_t i = 0; going && i < count; i++)
        going = rfx_soundtrack_add(soundtrack, tracks[i], range, monitor, error);
    rfx_spool_close_source(&soundtrack->spool);
    free((void *)tracks);
    return going;
}

void rfx_soundtrack_free(rfx_soundtrack *soundtrack)
{
    rfx_spool_free(&soundtrack->spool);
    free(soundtrack->voices.items);
}
