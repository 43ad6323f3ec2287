#include "audio/voice.h"

enum {
    /* Decoding this much costs about what a seek does. */
    SHORTEST_SEEK_SECONDS = 5,
    /* The most that a part of a render decodes before its first sample. */
    SEEK_INTERVAL_SECONDS = 60,
    /* A longer loop is not decoded to its end just to resample its first samples seamlessly. */
    LONGEST_WRAPPED_SECONDS = 30,
};

int64_t rfx_seconds_to_samples(rfx_rational seconds)
{
    return (int64_t)rfx_rational_round(
        rfx_rational_mul(rfx_rational_or_zero(seconds), rfx_rational_int(RFX_SAMPLE_RATE)));
}

/* At the film's rate. */
static int64_t resampled_length(const rfx_voice *voice)
{
    return voice->length == RFX_NO_END || (voice->loops && voice->length > 0)
               ? RFX_NO_END
               : av_rescale_rnd(voice->length, RFX_SAMPLE_RATE, voice->rate, AV_ROUND_UP);
}

/* Maps the film's samples to those of the resampled file. Shortens `range` to where a video loops.
 */
static rfx_sample_range map_to_file(const rfx_voice *voice, rfx_sample_range *range)
{
    int64_t played = voice->skip + range->from - voice->start;
    if (voice->video_length) {
        played %= voice->video_period;
        const int64_t end =
            played < voice->video_length ? voice->video_length : voice->video_period;
        range->to = RFX_MIN(range->to, range->from + end - played);
    }
    /* Before the file's start there is silence. */
    played -=
        voice->video_length && played >= voice->video_length ? voice->video_period : voice->delay;
    return (rfx_sample_range){played, played + range->to - range->from};
}

/* The seek point that the start of `range` is decoded from. Shortens `range` to the next one. */
static int64_t seek_point_of(const rfx_voice *voice, rfx_sample_range *range)
{
    const int64_t step = voice->seek_interval, regular = step ? range->from / step * step : 0;
    if (step)
        range->to = RFX_MIN(range->to, regular + step);
    if (range->from >= voice->first_seek_point)
        return RFX_MAX(regular, voice->first_seek_point);
    range->to = RFX_MIN(range->to, voice->first_seek_point);
    return regular;
}

static bool decode_range(rfx_voice *voice, rfx_spool *spool, int64_t from, int64_t to,
                         rfx_error *error)
{
    for (rfx_sample_range run = {RFX_MAX(from, 0), to}; run.from < RFX_MIN(to, voice->length);
         run = (rfx_sample_range){run.to, to}) {
        const int64_t seek_point = seek_point_of(voice, &run);
        if (!rfx_spool_decode(spool, seek_point, run, &voice->length, error))
            return false;
    }
    return true;
}

static bool decode_loop(rfx_voice *voice, rfx_spool *spool, rfx_sample_range needed,
                        rfx_error *error)
{
    const int64_t longest = (int64_t)LONGEST_WRAPPED_SECONDS * voice->info.rate;
    if (needed.from < 0 && !decode_range(voice, spool, 0, longest, error))
        return false;
    voice->wraps_at_start = voice->length < longest;
    if (!decode_range(voice, spool, needed.from, needed.to, error))
        return false;
    if (needed.to <= voice->length || voice->length == 0)
        return true;
    const int64_t from = RFX_MAX(needed.from, 0) % voice->length;
    const int64_t to = from + needed.to - RFX_MAX(needed.from, 0);
    return decode_range(voice, spool, 0, to - voice->length, error) &&
           decode_range(voice, spool, from, to, error);
}

static bool decode_audible(rfx_voice *voice, rfx_spool *spool, rfx_sample_range audible,
                           rfx_error *error)
{
    audible.from = RFX_MAX(audible.from, voice->start);
    audible.to = RFX_MIN(audible.to, voice->video_length
                                         ? RFX_MIN(voice->stop, audible.from + voice->video_period)
                                         : voice->stop);
    for (rfx_sample_range run = audible; run.from < audible.to;
         run = (rfx_sample_range){run.to, audible.to}) {
        const rfx_sample_range needed =
            rfx_resampler_support(voice->rate, map_to_file(voice, &run));
        if (!(voice->loops ? decode_loop(voice, spool, needed, error)
                           : decode_range(voice, spool, needed.from, needed.to, error)))
            return false;
    }
    return true;
}

static rfx_sample_range first_needed(const rfx_voice *voice)
{
    rfx_sample_range first = {voice->start, voice->start + 1};
    return rfx_resampler_support(voice->rate, map_to_file(voice, &first));
}

/* Seek points depend only on the track, so that any part of a film gets the same samples. A loop is
 * read from its start, since only decoding it all gives its exact length. */
static void choose_seek_points(rfx_voice *voice)
{
    const rfx_sound_stream_info *info = &voice->info;
    if (!info->can_seek || voice->loops)
        return;
    const int64_t first = first_needed(voice).from;
    voice->first_seek_point = first > (int64_t)SHORTEST_SEEK_SECONDS * info->rate ? first : 0;
    if (voice->track->video.is_embedded ? info->has_exact_times || info->has_even_frames
                                        : info->has_exact_times && !info->is_lossy)
        voice->seek_interval = (int64_t)SEEK_INTERVAL_SECONDS * info->rate;
}

/* Refuses a track with no samples after its skip, even if this part of the film does not play it.
 */
static bool refuse_silent_track(rfx_voice *voice, rfx_spool *spool, rfx_error *error)
{
    const rfx_track_options *options = &voice->track->options;
    const rfx_sample_range first = options->loop ? (rfx_sample_range){0, 1} : first_needed(voice);
    if (!decode_range(voice, spool, first.from, first.to, error))
        return false;
    if (voice->skip < resampled_length(voice))
        return true;
    const char *name = rfx_input_name_for_path(options->input);
    int64_t length = RFX_NO_END;
    if (!rfx_spool_decode(spool, 0, (rfx_sample_range){first.to, first.to + 1}, &length, error))
        return false;
    length = RFX_MIN(length, first.to);
    return length == 0 ? rfx_fail(error, "%s: it holds no sound", name)
                       : rfx_fail(error, "%s: it lasts %g s, so skipping %g s leaves nothing", name,
                                  (double)length / voice->info.rate,
                                  rfx_rational_double_or(options->skip, 0));
}

/* How many samples after the pictures the sound starts. A first frame that ends before the
 * pictures is encoder priming, so the second frame gives the time. Version 0.1 left half the
 * resampler's filter out of the priming, and doing the same keeps its references valid. */
static double delay_of(const rfx_sound_stream_info *info, const rfx_video_sync *video)
{
    const int half_filter = info->rate < RFX_SAMPLE_RATE ? 16 : 0;
    const double first = (info->start - video->origin) * RFX_SAMPLE_RATE,
                 second = (info->second_start - video->origin) * RFX_SAMPLE_RATE;
    const double priming = (double)av_rescale_rnd(info->first_frame_size - half_filter,
                                                  RFX_SAMPLE_RATE, info->rate, AV_ROUND_UP);
    const bool is_primed =
        round(first) + priming <= 0 && fabs(second) < priming && !video->is_exact;
    return is_primed && second - first < 2 * priming ? second - priming : first;
}

/* How many of the film's samples it takes to play so much of the file. */
static int64_t samples_to_play(const rfx_audio_track *track, rfx_rational seconds)
{
    return rfx_seconds_to_samples(
        rfx_rational_is_set(track->speed)
            ? rfx_rational_div(rfx_rational_or_zero(seconds), track->speed)
            : seconds);
}

bool rfx_voice_init(rfx_voice *voice, const rfx_audio_track *track, rfx_spool *spool,
                    rfx_sample_range audible, const rfx_monitor *monitor, rfx_error *error)
{
    if (!rfx_spool_open_source(spool, track, monitor, error))
        return false;
    const rfx_track_options *options = &track->options;
    const rfx_video_sync *video = &track->video;
    const double speed = rfx_rational_double_or(track->speed, 1),
                 delay = delay_of(&spool->reader.info, video) / speed;
    const int64_t video_length = samples_to_play(track, video->length),
                  video_period = samples_to_play(track, video->period);
    *voice = (rfx_voice){
        .track = track,
        .source = spool->open,
        .info = spool->reader.info,
        .rate = (int)fmin(fmax(round(spool->reader.info.rate * speed), 1), INT_MAX),
        .start = rfx_seconds_to_samples(options->offset),
        .stop = rfx_rational_is_set(options->to) ? rfx_seconds_to_samples(options->to) : RFX_NO_END,
        .skip = samples_to_play(track, options->skip),
        .fade_in = rfx_seconds_to_samples(options->fade_in),
        .fade_out = rfx_seconds_to_samples(options->fade_out),
        .delay = video->is_embedded && fabs(delay) < 0x1p48 ? llround(delay) : 0,
        .video_length = video_length,
        .video_period = RFX_MAX(video_period, video_length),
        .length = RFX_NO_END,
        .loops = options->loop && !video_length,
    };
    choose_seek_points(voice);
    return (video->is_embedded || refuse_silent_track(voice, spool, error)) &&
           decode_audible(voice, spool, audible, error);
}

int64_t rfx_voice_end(const rfx_voice *voice)
{
    const int64_t length = resampled_length(voice);
    return voice->video_length || length == RFX_NO_END
               ? voice->stop
               : RFX_MIN(voice->stop, voice->start + voice->delay + length - voice->skip);
}

/* The resampler looks a little past the file's ends. There a loop goes on, and other sound is
 * mirrored, so that neither clicks. */
static bool read_from_file(const rfx_voice *voice, const rfx_spool *spool, rfx_sample_range range,
                           rfx_stereo_float *out, rfx_error *error)
{
    const int64_t length = voice->length;
    for (int64_t at = range.from, count; at < range.to; at += count, out += count) {
        const bool wraps =
            voice->loops && length != RFX_NO_END && (at >= 0 || voice->wraps_at_start);
        const bool is_mirrored = !wraps && (at < 0 || at >= length);
        const int64_t position = wraps          ? (at % length + length) % length
                                 : !is_mirrored ? at
                                 : at < 0       ? RFX_MIN(-at, length - 1)
                                                : RFX_MAX(2 * length - 1 - at, 0);
        rfx_sample_range run = {
            position, position + (is_mirrored ? 1 : RFX_MIN(range.to - at, length - position))};
        const int64_t seek_point = seek_point_of(voice, &run);
        if (!rfx_spool_read(spool, voice->source, seek_point, run, out, error))
            return false;
        count = run.to - run.from;
    }
    return true;
}

bool rfx_voice_read(const rfx_voice *voice, const rfx_spool *spool, rfx_resampler *resampler,
                    rfx_sample_range *range, rfx_stereo_floats *samples, rfx_error *error)
{
    rfx_sample_range position = map_to_file(voice, range);
    const int64_t length = resampled_length(voice);
    samples->count = 0;
    if (position.from >= length || length == 0)
        return true;
    position.to = RFX_MIN(position.to, position.from < 0 ? 0 : length);
    range->to = range->from + position.to - position.from;
    if (position.from < 0)
        return true;
    const rfx_sample_range input = rfx_resampler_input(voice->rate, position),
                           support = rfx_resampler_support(voice->rate, position);
    const size_t count = (size_t)(input.to - input.from),
                 unused = (size_t)(support.from - input.from);
    if (!RFX_RESERVE(*samples, count))
        return rfx_out_of_memory(error);
    samples->count = count;
    memset(samples->items, 0, unused * sizeof *samples->items);
    return read_from_file(voice, spool, support, samples->items + unused, error) &&
           rfx_resampler_run(resampler, position, samples, error);
}
