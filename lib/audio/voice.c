#include "audio/voice.h"

enum {
    /* Decoding this much costs about what a seek does. */
    SHORTEST_SEEK_SECONDS = 5,
    /* The most that a part of a render decodes before its first sample. */
    ANCHOR_SECONDS = 60,
    /* A longer loop is not decoded to its end just to lead into its first sample. */
    LONGEST_WRAPPED_SECONDS = 30,
};

int64_t rfx_samples_in(rfx_rational seconds)
{
    return (int64_t)rfx_round(rfx_times(rfx_or_zero(seconds), rfx_whole(RFX_SAMPLE_RATE)));
}

/* At the film's rate. */
static int64_t resampled_length(const rfx_voice *voice)
{
    return voice->length == RFX_NO_END || (voice->repeats && voice->length > 0)
               ? RFX_NO_END
               : av_rescale_rnd(voice->length, RFX_SAMPLE_RATE, voice->facts.rate, AV_ROUND_UP);
}

/* The place in the resampled file of the start of `range`, which is shortened to a video's lap. */
static rfx_sample_range place_of(const rfx_voice *voice, rfx_sample_range *range)
{
    int64_t played = voice->skip + range->from - voice->start;
    if (voice->video_length) {
        played %= voice->video_length;
        range->to = RFX_MIN(range->to, range->from + voice->video_length - played);
    }
    played -= voice->lead;
    return (rfx_sample_range){played, played + range->to - range->from};
}

/* The anchor for the start of `range`, which is shortened to the next. */
static int64_t anchor_of(const rfx_voice *voice, rfx_sample_range *range)
{
    const int64_t step = voice->anchor_step, regular = step ? range->from / step * step : 0;
    if (step)
        range->to = RFX_MIN(range->to, regular + step);
    if (range->from >= voice->entry)
        return RFX_MAX(regular, voice->entry);
    range->to = RFX_MIN(range->to, voice->entry);
    return regular;
}

static bool keep_from_file(rfx_voice *voice, rfx_spool *spool, int64_t from, int64_t to,
                           rfx_error *error)
{
    for (rfx_sample_range run = {RFX_MAX(from, 0), to}; run.from < RFX_MIN(to, voice->length);
         run = (rfx_sample_range){run.to, to}) {
        const int64_t anchor = anchor_of(voice, &run);
        if (!rfx_spool_keep(spool, anchor, run, &voice->length, error))
            return false;
    }
    return true;
}

static bool keep_laps(rfx_voice *voice, rfx_spool *spool, rfx_sample_range needed, rfx_error *error)
{
    const int64_t longest = (int64_t)LONGEST_WRAPPED_SECONDS * voice->facts.rate;
    if (needed.from < 0 && !keep_from_file(voice, spool, 0, longest, error))
        return false;
    voice->wraps_at_start = voice->length < longest;
    if (!keep_from_file(voice, spool, needed.from, needed.to, error))
        return false;
    if (needed.to <= voice->length || voice->length == 0)
        return true;
    const int64_t from = RFX_MAX(needed.from, 0) % voice->length;
    const int64_t to = from + needed.to - RFX_MAX(needed.from, 0);
    return keep_from_file(voice, spool, 0, to - voice->length, error) &&
           keep_from_file(voice, spool, from, to, error);
}

static bool keep_heard(rfx_voice *voice, rfx_spool *spool, rfx_sample_range heard, rfx_error *error)
{
    heard.from = RFX_MAX(heard.from, voice->start);
    heard.to = RFX_MIN(heard.to, voice->video_length
                                     ? RFX_MIN(voice->stop, heard.from + voice->video_length)
                                     : voice->stop);
    for (rfx_sample_range run = heard; run.from < heard.to;
         run = (rfx_sample_range){run.to, heard.to}) {
        const rfx_sample_range needed =
            rfx_resampler_reach(voice->facts.rate, place_of(voice, &run));
        if (!(voice->repeats ? keep_laps(voice, spool, needed, error)
                             : keep_from_file(voice, spool, needed.from, needed.to, error)))
            return false;
    }
    return true;
}

static rfx_sample_range first_needed(const rfx_voice *voice)
{
    rfx_sample_range first = {voice->start, voice->start + 1};
    return rfx_resampler_reach(voice->facts.rate, place_of(voice, &first));
}

/* Anchors follow from the track alone, so that any part of a film gets the same samples. A loop is
 * read from its start, since only a count of its samples gives its exact length. */
static void choose_anchors(rfx_voice *voice)
{
    const rfx_sound_facts *facts = &voice->facts;
    if (!facts->can_seek || voice->repeats)
        return;
    const int64_t first = first_needed(voice).from;
    voice->entry = first > (int64_t)SHORTEST_SEEK_SECONDS * facts->rate ? first : 0;
    if (voice->track->video.is_of_one ? facts->has_exact_times || facts->has_even_frames
                                      : facts->has_exact_times && !facts->is_lossy)
        voice->anchor_step = (int64_t)ANCHOR_SECONDS * facts->rate;
}

/* Whether or not this part of the film plays it. */
static bool refuse_silent_track(rfx_voice *voice, rfx_spool *spool, rfx_error *error)
{
    const rfx_track_options *options = &voice->track->options;
    const rfx_sample_range first = options->loop ? (rfx_sample_range){0, 1} : first_needed(voice);
    if (!keep_from_file(voice, spool, first.from, first.to, error))
        return false;
    if (voice->skip < resampled_length(voice))
        return true;
    const char *name = rfx_input_name_for_path(options->input);
    int64_t length = RFX_NO_END;
    if (!rfx_spool_keep(spool, 0, (rfx_sample_range){first.to, first.to + 1}, &length, error))
        return false;
    length = RFX_MIN(length, first.to);
    return length == 0
               ? rfx_fail(error, "%s: it holds no sound", name)
               : rfx_fail(error, "%s: it lasts %g s, so skipping %g s leaves nothing", name,
                          (double)length / voice->facts.rate, rfx_given_or(options->skip, 0));
}

/* A first frame that ends before the pictures is an encoder's priming, and the second times the
 * sound. The resampler's half filter is left out of the first as version 0.1 left it out, which
 * moves sound by a third of a millisecond and keeps that version's references. */
static double lead_of(const rfx_sound_facts *facts, const rfx_video_sync *video)
{
    const int half_filter = facts->rate < RFX_SAMPLE_RATE ? 16 : 0;
    const double first = (facts->start - video->origin) * RFX_SAMPLE_RATE,
                 second = (facts->second_start - video->origin) * RFX_SAMPLE_RATE;
    const double priming = (double)av_rescale_rnd(facts->first_frame_size - half_filter,
                                                  RFX_SAMPLE_RATE, facts->rate, AV_ROUND_UP);
    const bool is_primed =
        round(first) + priming <= 0 && fabs(second) < priming && !video->is_exact;
    return is_primed && second - first < 2 * priming ? second - priming : first;
}

bool rfx_voice_init(rfx_voice *voice, const rfx_audio_track *track, rfx_spool *spool,
                    rfx_sample_range heard, const rfx_watch *watch, rfx_error *error)
{
    if (!rfx_spool_open_source(spool, track, watch, error))
        return false;
    const rfx_track_options *options = &track->options;
    const rfx_video_sync *video = &track->video;
    const double lead = lead_of(&spool->reader.facts, video);
    *voice = (rfx_voice){
        .track = track,
        .source = spool->sources.count - 1,
        .facts = spool->reader.facts,
        .start = rfx_samples_in(options->offset),
        .stop = rfx_is_given(options->to) ? rfx_samples_in(options->to) : RFX_NO_END,
        .skip = rfx_samples_in(options->skip),
        .fade_in = rfx_samples_in(options->fade_in),
        .fade_out = rfx_samples_in(options->fade_out),
        .lead = video->is_of_one && fabs(lead) < 0x1p48 ? llround(lead) : 0,
        .video_length = rfx_samples_in(video->length),
        .length = RFX_NO_END,
        .repeats = options->loop && !rfx_samples_in(video->length),
    };
    choose_anchors(voice);
    return (video->is_of_one || refuse_silent_track(voice, spool, error)) &&
           keep_heard(voice, spool, heard, error);
}

int64_t rfx_voice_end(const rfx_voice *voice)
{
    const int64_t length = resampled_length(voice);
    return voice->video_length || length == RFX_NO_END
               ? voice->stop
               : RFX_MIN(voice->stop, voice->start + voice->lead + length - voice->skip);
}

/* The resampler looks a little past the file's ends. There a loop goes on, and other sound is
 * mirrored, so that neither clicks. */
static bool read_from_file(const rfx_voice *voice, const rfx_spool *spool, rfx_sample_range range,
                           rfx_float_pair *out, rfx_error *error)
{
    const int64_t length = voice->length;
    for (int64_t at = range.from, count; at < range.to; at += count, out += count) {
        const bool wraps =
            voice->repeats && length != RFX_NO_END && (at >= 0 || voice->wraps_at_start);
        const bool is_mirrored = !wraps && (at < 0 || at >= length);
        const int64_t place = wraps          ? (at % length + length) % length
                              : !is_mirrored ? at
                              : at < 0       ? RFX_MIN(-at, length - 1)
                                             : RFX_MAX(2 * length - 1 - at, 0);
        rfx_sample_range run = {place,
                                place + (is_mirrored ? 1 : RFX_MIN(range.to - at, length - place))};
        const int64_t anchor = anchor_of(voice, &run);
        if (!rfx_spool_read(spool, voice->source, anchor, run, out, error))
            return false;
        count = run.to - run.from;
    }
    return true;
}

bool rfx_voice_read(const rfx_voice *voice, const rfx_spool *spool, rfx_resampler *resampler,
                    rfx_sample_range *range, rfx_float_pairs *samples, rfx_error *error)
{
    rfx_sample_range place = place_of(voice, range);
    const int64_t length = resampled_length(voice);
    samples->count = 0;
    if (place.from >= length || length == 0)
        return true;
    place.to = RFX_MIN(place.to, place.from < 0 ? 0 : length);
    range->to = range->from + place.to - place.from;
    if (place.from < 0)
        return true;
    const rfx_sample_range input = rfx_resampler_input(voice->facts.rate, place),
                           reach = rfx_resampler_reach(voice->facts.rate, place);
    const size_t count = (size_t)(input.to - input.from),
                 unused = (size_t)(reach.from - input.from);
    if (!RFX_RESERVE(*samples, count))
        return rfx_out_of_memory(error);
    samples->count = count;
    memset(samples->items, 0, unused * sizeof *samples->items);
    return read_from_file(voice, spool, reach, samples->items + unused, error) &&
           rfx_resampler_run(resampler, place, samples, error);
}
