#include "audio/mixer.h"

#include "audio/limiter.h"

enum { MOST_SUMS = RFX_LIMITER_PAST + RFX_MOST_LIMITED + RFX_LIMITER_FUTURE };

/* Sums round by their order, so ties go by the tracks' places in the film, whatever else is played.
 */
static int compare_starts(const void *first, const void *second)
{
    const rfx_voice *a = *(const rfx_voice *const *)first, *b = *(const rfx_voice *const *)second;
    const int by_kind = a->track->video.is_of_one - b->track->video.is_of_one;
    return a->start != b->start ? RFX_COMPARE(a->start, b->start)
           : by_kind            ? by_kind
                                : RFX_COMPARE(a->track, b->track);
}

static void rewind_voices(rfx_mixer *mixer)
{
    const rfx_soundtrack *soundtrack = mixer->sound->soundtrack;
    for (size_t i = 0; i < soundtrack->voices.count; i++)
        mixer->voices[i] = &soundtrack->voices.items[i];
    qsort((void *)mixer->voices, soundtrack->voices.count, sizeof(const rfx_voice *),
          compare_starts);
    mixer->first_playing = mixer->next_voice = 0;
}

bool rfx_mixer_init(rfx_mixer *mixer, const rfx_sound *sound, rfx_error *error)
{
    *mixer = (rfx_mixer){.sound = sound, .swept = INT64_MAX};
    return (mixer->voices = (const rfx_voice **)rfx_alloc(sound->soundtrack->voices.count + 1,
                                                          sizeof(const rfx_voice *), error)) &&
           (mixer->sums = rfx_alloc(MOST_SUMS, sizeof *mixer->sums, error));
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
static void sweep(rfx_mixer *mixer, rfx_sample_range range)
{
    if (range.from < mixer->swept)
        rewind_voices(mixer);
    mixer->swept = range.from;
    const rfx_voice **voices = mixer->voices;
    while (mixer->next_voice < mixer->sound->soundtrack->voices.count &&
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
    if (RFX_APPEND(mixer->resamplers, (rfx_resampler){.rate = rate}) || rfx_out_of_memory(error))
        return &mixer->resamplers.items[mixer->resamplers.count - 1];
    return NULL;
}

static double faded(int64_t samples, int64_t fade)
{
    return samples < fade ? (double)samples / (double)fade : 1;
}

static void add_samples(const rfx_voice *voice, int64_t first, int64_t stop,
                        const rfx_float_pairs *samples, double (*sums)[RFX_CHANNELS])
{
    const rfx_setting *gain = rfx_settings_find(&voice->track->settings, "audio-gain");
    for (size_t i = 0; i < samples->count; i++) {
        const int64_t now = first + (int64_t)i;
        const double level =
            (gain && !gain->text
                 ? rfx_value_at(&gain->value, (double)now / RFX_SAMPLE_RATE).values[0]
                 : voice->track->options.gain) *
            faded(now - voice->start, voice->fade_in) * faded(stop - 1 - now, voice->fade_out);
        for (int c = 0; c < RFX_CHANNELS; c++)
            sums[i][c] += level * samples->items[i].channels[c];
    }
}

/* With no fade a voice goes on past the picture's end, so that the limiter sees there what it would
 * in a longer render. */
static bool add_voice(rfx_mixer *mixer, const rfx_voice *voice, rfx_sample_range range,
                      double (*sums)[RFX_CHANNELS], rfx_error *error)
{
    const int64_t stop = voice->fade_out ? RFX_MIN(voice->stop, mixer->sound->end) : voice->stop;
    const int64_t end = RFX_MIN(range.to, stop);
    rfx_resampler *resampler = resampler_for(mixer, voice->facts.rate, error);
    for (rfx_sample_range run = {RFX_MAX(range.from, voice->start), end};
         resampler && run.from < end; run = (rfx_sample_range){run.to, end}) {
        if (!rfx_voice_read(voice, &mixer->sound->soundtrack->spool, resampler, &run,
                            &mixer->samples, error))
            return false;
        add_samples(voice, run.from, stop, &mixer->samples, sums + (run.from - range.from));
    }
    return resampler != NULL;
}

/* Before a repeating film's first pass there is silence. */
static bool add_voices(rfx_mixer *mixer, rfx_sample_range range, rfx_error *error)
{
    const rfx_sound *sound = mixer->sound;
    const int64_t origin = sound->pass ? sound->end - sound->pass : 0;
    for (int64_t now = RFX_MAX(range.from, origin); now < range.to;) {
        const int64_t from = sound->pass ? origin + (now - origin) % sound->pass : now;
        const int64_t to = from + range.to - now;
        const rfx_sample_range run = {from, sound->pass ? RFX_MIN(to, sound->end) : to};
        sweep(mixer, run);
        for (size_t i = mixer->first_playing; i < mixer->next_voice; i++)
            if (!add_voice(mixer, mixer->voices[i], run, mixer->sums + (now - range.from), error))
                return false;
        now += run.to - run.from;
    }
    return true;
}

static bool mix_from(rfx_mixer *mixer, int64_t sample, rfx_error *error)
{
    const rfx_sound *sound = mixer->sound;
    const int64_t from = sample - sample % RFX_LIMITER_BLOCK;
    const int64_t left = RFX_MAX(sound->first + sound->count, sample + 1) - from;
    const int count =
        (int)RFX_MIN(RFX_CEIL_DIV(left, RFX_LIMITER_BLOCK) * RFX_LIMITER_BLOCK, RFX_MOST_LIMITED);
    const rfx_sample_range range = {from - RFX_LIMITER_PAST, from + count + RFX_LIMITER_FUTURE};
    mixer->mixed = (rfx_sample_range){0};
    memset(mixer->sums, 0, (size_t)(range.to - range.from) * sizeof *mixer->sums);
    if (!add_voices(mixer, range, error))
        return false;
    if (sound->overload == RFX_OVERLOAD_LIMITED)
        rfx_limit(mixer->sums + RFX_LIMITER_PAST, count);
    mixer->mixed = (rfx_sample_range){from, from + count};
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
        const double *sums = mixer->sums[RFX_LIMITER_PAST + now - mixer->mixed.from];
        for (int c = 0; c < RFX_CHANNELS; c++)
            out[i][c] = RFX_CLAMP(sums[c], -most, most);
    }
    return true;
}
