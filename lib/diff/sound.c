/* Comparing the sound of two sides. */
#include "diff/comparison.h"

#include "diff/sound_metrics.h"

/* The sound of a file, timed from its first picture. */
typedef struct stored_sound {
    rfx_audio_track track;
    rfx_soundtrack soundtrack;
} stored_sound;

/* How long after the pictures the sound starts. Matroska rounds that to milliseconds, so snap it
 * to 0 or to AAC's priming. FFmpeg 5 also counts Opus's priming twice. */
static double unrounded_delay(rfx_sound_stream_info info, double origin)
{
    const double rounding = 0.001001, aac_priming = 1024.0 / info.rate, opus_priming = 0.0065;
    const double delay = info.start - origin;
    if (info.has_exact_times)
        return delay;
    if (fabs(delay) < rounding || (info.is_lossy && fabs(delay + opus_priming) < rounding))
        return 0;
    return info.is_lossy && fabs(delay + aac_priming) < rounding ? -aac_priming : delay;
}

static bool load_sound(const rfx_side *side, stored_sound *stored,
                       const rfx_comparison_params *params, rfx_sound *sound, rfx_error *error)
{
    if (side->clip) {
        *sound = *params->sound;
        return true;
    }
    const rfx_monitor *monitor = params->task.monitor;
    const int64_t longest = (int64_t)RFX_MAX_SECONDS * RFX_SAMPLE_RATE;
    const rfx_monitor without_notes = {.parent = monitor};
    rfx_audio_track *track = &stored->track;
    rfx_spool *spool = &stored->soundtrack.spool;
    *track = (rfx_audio_track){.options = {.input = (char *)side->name, .gain = 1},
                               .video = {.is_embedded = true, .is_exact = true}};
    bool loaded = rfx_spool_open_source(spool, track, &without_notes, error);
    if (loaded) {
        const rfx_sound_stream_info info = spool->reader.info;
        track->video.origin =
            info.start - unrounded_delay(info, rfx_video_decoder_get_info(side->video).origin);
        loaded = rfx_soundtrack_add(&stored->soundtrack, track, (rfx_sample_range){0, longest},
                                    &without_notes, error);
    }
    rfx_spool_close_source(spool);
    if (!loaded)
        return false;
    *sound =
        (rfx_sound){.soundtrack = &stored->soundtrack,
                    .count = RFX_CLAMP(rfx_voice_end(stored->soundtrack.voices.items), 0, longest),
                    .end = RFX_NO_END,
                    .overload = RFX_OVERLOAD_KEPT};
    return true;
}

/* A render counts as lossy only if it seeks in a lossy file, since a decoder's noise depends on
 * where it started. */
static bool is_lossy(const rfx_side *side, const rfx_sound *sound)
{
    const rfx_spool *spool = &sound->soundtrack->spool;
    RFX_EACH (source, spool->sources.items, spool->sources.count)
        RFX_EACH (chunk, source->chunks.items, source->chunks.count)
            if (source->info.is_lossy && (!side->clip || chunk->seek_point > 0))
                return true;
    return false;
}

static bool compare_sounds(rfx_comparison *comparison, rfx_sound sounds[RFX_SIDES],
                           rfx_error *error)
{
    const rfx_side *sides = comparison->sides;
    const bool lossy = is_lossy(&sides[0], &sounds[0]) || is_lossy(&sides[1], &sounds[1]);
    const int64_t shorter = RFX_MIN(sounds[0].count, sounds[1].count),
                  longer = RFX_MAX(sounds[0].count, sounds[1].count);
    const bool is_padded = lossy && longer - shorter <= RFX_MAX_PADDING / 4;
    const int64_t count = is_padded || comparison->verdict.lengths_differ ? shorter : longer;
    rfx_sound_tolerance tolerance = {.is_lossy = lossy};
    const rfx_soundtrack *mixed = sounds[RFX_CANDIDATE].soundtrack;
    RFX_EACH (voice, mixed->voices.items, mixed->voices.count) {
        tolerance.gain = fmax(tolerance.gain, voice->track->options.gain);
        /* Version 0.1 lost the first few samples after a video's priming. */
        if (voice->delay < 0)
            tolerance.ignored = RFX_SAMPLE_RATE / 1000;
    }
    tolerance.gain *= fmax(sounds[RFX_CANDIDATE].gain, 1);
    rfx_sample_range found, clipped = {0, 1};
    if (!rfx_sound_find_difference(sounds, count, tolerance, comparison->params.task.monitor,
                                   &found, error))
        return false;
    /* Version 0.1 clipped a loud mix, and its references still hold. */
    sounds[RFX_CANDIDATE].overload = RFX_OVERLOAD_CLIPPED;
    if (found.to && sides[RFX_CANDIDATE].clip &&
        !rfx_sound_find_difference(sounds, count, tolerance, comparison->params.task.monitor,
                                   &clipped, error))
        return false;
    comparison->verdict.sound = found.to && clipped.to ? RFX_SOUND_DIFFERENT : RFX_SOUND_SAME;
    comparison->verdict.sound_from = (double)found.from / RFX_SAMPLE_RATE;
    comparison->verdict.sound_to = (double)found.to / RFX_SAMPLE_RATE;
    return true;
}

bool rfx_comparison_compare_sound(rfx_comparison *comparison, rfx_error *error)
{
    const rfx_side *sides = comparison->sides, *candidate = &sides[RFX_CANDIDATE];
    if (comparison->params.mute || !rfx_side_has_sound(&sides[RFX_REFERENCE]))
        return true;
    if (!rfx_side_has_sound(candidate)) {
        if (candidate->can_hold_sound)
            comparison->verdict.sound = RFX_SOUND_MISSING;
        else
            rfx_monitor_note(comparison->params.task.monitor,
                             "%s: its format holds no sound, so only the pictures are compared",
                             candidate->name);
        return true;
    }
    stored_sound stored[RFX_SIDES] = {0};
    rfx_sound sounds[RFX_SIDES];
    const bool compared =
        load_sound(&sides[0], &stored[0], &comparison->params, &sounds[0], error) &&
        load_sound(&sides[1], &stored[1], &comparison->params, &sounds[1], error) &&
        compare_sounds(comparison, sounds, error);
    for (int i = 0; i < RFX_SIDES; i++)
        rfx_soundtrack_free(&stored[i].soundtrack);
    return compared;
}
