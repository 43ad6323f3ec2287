#include "audio/mixer.h"

enum { MAX_SUMS = RFX_LIMITER_HISTORY + RFX_LIMITER_MAX_COUNT + RFX_LIMITER_LOOKAHEAD };

enum { FORMULA_STEP = 16 };

/* Floating-point sums depend on their order, so ties go by the tracks' order in the film. */
static int compare_starts(const void *first, const void *second)
{
    const rfx_voice *a = *(const rfx_voice *const *)first, *b = *(const rfx_voice *const *)second;
    const int by_kind = a->track->video.is_embedded - b->track->video.is_embedded;
    return a->start != b->start ? RFX_COMPARE(a->start, b->start)
           : by_kind            ? by_kind
                                : RFX_COMPARE(a->track, b->track);
}

bool rfx_mixer_init(rfx_mixer *mixer, const rfx_sound *sound, rfx_error *error)
{
    *mixer = (rfx_mixer){.sound = sound, .position = INT64_MAX};
    return (mixer->voices = (const rfx_voice **)rfx_alloc(sound->soundtrack->voices.count + 1,
                                                          sizeof(const rfx_voice *), error)) &&
           (mixer->sums = rfx_alloc(MAX_SUMS, sizeof *mixer->sums, error));
}

void rfx_mixer_free(rfx_mixer *mixer)
{
    RFX_EACH (resampler, mixer->resamplers.items, mixer->resamplers.count)
        rfx_resampler_free(resampler);
    free(mixer->resamplers.items);
    free(mixer->samples.items);
    free(mixer->sums);
    free((void *)mixer->voices);
    *mixer = (rfx_mixer){0};
}

/* Finds the voices that play in `range`, so that the others cost nothing. */
static void find_playing(rfx_mixer *mixer, rfx_sample_range range)
{
    const rfx_soundtrack *soundtrack = mixer->sound->soundtrack;
    const rfx_voice **voices = mixer->voices;
    if (range.from < mixer->position) {
        for (size_t i = 0; i < soundtrack->voices.count; i++)
            voices[i] = &soundtrack->voices.items[i];
        qsort((void *)voices, soundtrack->voices.count, sizeof(const rfx_voice *), compare_starts);
        mixer->first_playing = mixer->next_voice = 0;
    }

    mixer->position = range.from;
    while (mixer->next_voice < soundtrack->voices.count &&
           voices[mixer->next_voice]->start < range.to)
        mixer->next_voice++;
    size_t kept = mixer->next_voice;
    for (size_t i = kept; i-- > mixer->first_playing;)
        if (rfx_voice_end(voices[i]) > range.from)
            voices[--kept] = voices[i];
    mixer->first_playing = kept;
}

static rfx_resampler *resampler_for(rfx_mixer *mixer, int rate, rfx_error *error)
{
    RFX_EACH (resampler, mixer->resamplers.items, mixer->resamplers.count)
        if (resampler->rate == rate)
            return resampler;
    if (RFX_APPEND(mixer->resamplers, rfx_resampler_init(rate)) || rfx_out_of_memory(error))
        return &mixer->resamplers.items[mixer->resamplers.count - 1];
    return NULL;
}

static double fade_gain(int64_t samples, int64_t fade)
{
    return samples < fade ? (double)samples / (double)fade : 1;
}

static double gain_at(const rfx_value *gain, int64_t sample)
{
    return rfx_value_at(gain, (double)sample / RFX_SAMPLE_RATE).values[0];
}

/* A formula is worked out at each multiple of FORMULA_STEP samples, and joined by straight lines.
 */
typedef struct gain_line {
    int64_t end;
    double from, to;
} gain_line;

static double formula_gain_at(const rfx_value *gain, int64_t sample, gain_line *line)
{
    if (sample >= line->end) {
        const int64_t start = sample - sample % FORMULA_STEP;
        line->from = start > 0 && start == line->end ? line->to : gain_at(gain, start);
        line->end = start + FORMULA_STEP;
        line->to = gain_at(gain, line->end);
    }
    return line->to + (line->from - line->to) * (double)(line->end - sample) / FORMULA_STEP;
}

static void add_samples(const rfx_voice *voice, int64_t first, int64_t stop,
                        const rfx_stereo_floats *samples, double (*sums)[RFX_CHANNELS])
{
    const rfx_setting *setting = rfx_settings_find(&voice->track->settings, "audio-gain");
    const rfx_value *gain = setting && !setting->text ? &setting->value : NULL;
    gain_line line = {0};
    for (size_t i = 0; i < samples->count; i++) {
        const int64_t now = first + (int64_t)i;
        const double level = (!gain                        ? voice->track->options.gain
                              : rfx_value_is_formula(gain) ? formula_gain_at(gain, now, &line)
                                                           : gain_at(gain, now)) *
                             fade_gain(now - voice->start, voice->fade_in) *
                             fade_gain(stop - 1 - now, voice->fade_out);
        for (int c = 0; c < RFX_CHANNELS; c++)
            sums[i][c] += level * samples->items[i].channels[c];
    }
}

/* A voice with no fade-out plays on past the last frame, so that the limiter sees the same samples
 * as in a longer render. */
static bool add_voice(rfx_mixer *mixer, const rfx_voice *voice, rfx_sample_range range,
                      double (*sums)[RFX_CHANNELS], rfx_error *error)
{
    const int64_t stop = voice->fade_out ? RFX_MIN(voice->stop, mixer->sound->end) : voice->stop;
    const int64_t end = RFX_MIN(range.to, stop);
    rfx_resampler *resampler = resampler_for(mixer, voice->rate, error);
    for (rfx_sample_range run = {RFX_MAX(range.from, voice->start), end};
         resampler && run.from < end; run = (rfx_sample_range){run.to, end}) {
        if (!rfx_voice_read(voice, &mixer->sound->soundtrack->spool, resampler, &run,
                            &mixer->samples, error))
            return false;
        add_samples(voice, run.from, stop, &mixer->samples, sums + (run.from - range.from));
    }
    return resampler != NULL;
}

/* A looping film is silent before its first loop. */
static bool add_voices(rfx_mixer *mixer, rfx_sample_range range, rfx_error *error)
{
    const rfx_sound *sound = mixer->sound;
    const int64_t origin = sound->loop_length ? sound->end - sound->loop_length : 0;
    for (int64_t now = RFX_MAX(range.from, origin); now < range.to;) {
        const int64_t from =
            sound->loop_length ? origin + (now - origin) % sound->loop_length : now;
        const int64_t to = from + range.to - now;
        const rfx_sample_range run = {from, sound->loop_length ? RFX_MIN(to, sound->end) : to};
        find_playing(mixer, run);
        for (size_t i = mixer->first_playing; i < mixer->next_voice; i++)
            if (!add_voice(mixer, mixer->voices[i], run, mixer->sums + (now - range.from), error))
                return false;
        now += run.to - run.from;
    }
    return true;
}

static void amplify(double (*samples)[RFX_CHANNELS], int64_t count, double gain)
{
    for (int64_t i = 0; i < count; i++)
        for (int c = 0; c < RFX_CHANNELS; c++)
            samples[i][c] *= gain;
}

/* The limiter's blocks count from `from`, and hold until `to`. With a loudness they start afresh in
 * each loop of the film, so that all loops are limited alike. */
static rfx_sample_range pass_at(const rfx_sound *sound, int64_t sample)
{
    const int64_t length = sound->loop_length;
    if (!length || sound->ceiling != RFX_CEILING_TRUE_PEAK)
        return (rfx_sample_range){0, RFX_NO_END};
    const int64_t repeated = RFX_MAX(sample - (sound->end - length), 0) / length * length;
    return (rfx_sample_range){repeated, sound->end + repeated};
}

static bool mix_from(rfx_mixer *mixer, int64_t sample, rfx_error *error)
{
    const rfx_sound *sound = mixer->sound;
    const rfx_sample_range pass = pass_at(sound, sample);
    const int64_t from = sample - (sample - pass.from) % RFX_LIMITER_BLOCK;
    const int64_t left = RFX_CLAMP(sound->first + sound->count, sample + 1, pass.to) - from;
    const int count = (int)RFX_MIN(RFX_CEIL_DIV(left, RFX_LIMITER_BLOCK) * RFX_LIMITER_BLOCK,
                                   RFX_LIMITER_MAX_COUNT);
    const rfx_sample_range range = {from - RFX_LIMITER_HISTORY,
                                    from + count + RFX_LIMITER_LOOKAHEAD};
    mixer->mixed = (rfx_sample_range){0};
    memset(mixer->sums, 0, (size_t)(range.to - range.from) * sizeof *mixer->sums);
    if (!add_voices(mixer, range, error))
        return false;
    if (sound->gain != 0)
        amplify(mixer->sums, range.to - range.from, sound->gain);
    if (sound->overload == RFX_OVERLOAD_LIMITED)
        rfx_limiter_apply(mixer->sums + RFX_LIMITER_HISTORY, count, sound->ceiling);
    mixer->mixed = (rfx_sample_range){from, RFX_MIN(from + count, pass.to)};
    return true;
}

bool rfx_mixer_read(rfx_mixer *mixer, int64_t at, int count, double (*out)[RFX_CHANNELS],
                    rfx_error *error)
{
    const double most = mixer->sound->overload == RFX_OVERLOAD_KEPT ? INFINITY : 1;
    for (int i = 0; i < count; i++) {
        const int64_t now = mixer->sound->first + at + i;
        if ((now < mixer->mixed.from || now >= mixer->mixed.to) && !mix_from(mixer, now, error))
            return false;
        const double *sums = mixer->sums[RFX_LIMITER_HISTORY + now - mixer->mixed.from];
        for (int c = 0; c < RFX_CHANNELS; c++)
            out[i][c] = RFX_CLAMP(sums[c], -most, most);
    }
    return true;
}
