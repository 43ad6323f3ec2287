#include "audio/soundtrack.h"

#include "base/path.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int64_t rfx_samples_in(rfx_rational seconds)
{
    return (int64_t)rfx_round(rfx_times(rfx_or_zero(seconds), rfx_whole(RFX_SAMPLE_RATE)));
}

static bool refuse_spool(rfx_error *error)
{
    return rfx_fail(error, "cannot use a temporary file: %s", strerror(errno));
}

/* An effect that is heard many times is decoded once. */
static bool spool_voice(rfx_soundtrack *soundtrack, rfx_voice *voice, int64_t wanted,
                        const rfx_watch *watch, rfx_error *error)
{
    const char *path = voice->track->options.input;
    RFX_EACH (other, soundtrack->voices.items, soundtrack->voices.count) {
        if ((other->whole || other->length >= wanted) &&
            strcmp(other->track->options.input, path) == 0 &&
            other->track->video.is_of_one == voice->track->video.is_of_one) {
            voice->spooled_at = other->spooled_at;
            voice->length = other->length;
            voice->whole = other->whole;
            return true;
        }
    }
    if (!soundtrack->spool && !(soundtrack->spool = rfx_temporary_file()))
        return refuse_spool(error);
    if (!rfx_decode_sound(voice->track, wanted, soundtrack->spool, &voice->length, watch, error))
        return false;
    voice->spooled_at = soundtrack->spooled;
    voice->whole = voice->length < wanted;
    soundtrack->spooled += voice->length;
    return fflush(soundtrack->spool) == 0 || refuse_spool(error);
}

bool rfx_add_track(rfx_soundtrack *soundtrack, const rfx_audio_track *track, int64_t end,
                   const rfx_watch *watch, rfx_error *error)
{
    const rfx_track_options *options = &track->options;
    rfx_voice voice = {
        .track = track,
        .start = rfx_samples_in(options->offset),
        .stop = rfx_is_given(options->to) ? rfx_samples_in(options->to) : INT64_MAX,
        .skip = rfx_samples_in(options->skip),
        .fade_in = rfx_samples_in(options->fade_in),
        .fade_out = rfx_samples_in(options->fade_out),
    };
    const int64_t heard = RFX_MIN(end, voice.stop) - voice.start;
    const int64_t video_length = rfx_samples_in(track->video.length),
                  wanted = voice.skip + RFX_MAX(heard, 1);
    if (!spool_voice(soundtrack, &voice, video_length ? RFX_MIN(wanted, video_length) : wanted,
                     watch, error)) {
        if (track->video.is_of_one)
            rfx_extend_error(error, "; --mute leaves its sound out");
        return rfx_blame(error, track->place);
    }
    voice.lap = options->loop ? (video_length ? video_length : voice.length) : 0;
    if (!options->loop && voice.skip >= voice.length) {
        rfx_set_error(error, "%s: it lasts %g s, so skipping %g s leaves nothing", options->input,
                      (double)voice.length / RFX_SAMPLE_RATE, rfx_to_double(options->skip));
        return rfx_blame(error, track->place);
    }
    return RFX_APPEND(soundtrack->voices, voice) || rfx_out_of_memory(error);
}

void rfx_soundtrack_free(rfx_soundtrack *soundtrack)
{
    if (soundtrack->spool)
        fclose(soundtrack->spool);
    free(soundtrack->voices.items);
}

static double faded(int64_t samples, int64_t fade)
{
    return samples < fade ? (double)samples / (double)fade : 1;
}

static void add_samples(const rfx_voice *voice, int64_t first, int64_t stop,
                        const rfx_sample_pair *samples, int count, double (*sums)[RFX_CHANNELS])
{
    const rfx_setting *gain = rfx_settings_find(&voice->track->settings, "audio-gain");
    for (int i = 0; i < count; i++) {
        const int64_t now = first + i;
        const double level =
            (gain && !gain->text
                 ? rfx_keyframes_at(&gain->keys, (double)now / RFX_SAMPLE_RATE).values[0]
                 : voice->track->options.gain) *
            faded(now - voice->start, voice->fade_in) * faded(stop - 1 - now, voice->fade_out);
        for (int c = 0; c < RFX_CHANNELS; c++)
            sums[i][c] += level * samples[i].channels[c];
    }
}

static bool add_voice(const rfx_sound *sound, const rfx_voice *voice, int64_t first, int count,
                      double (*sums)[RFX_CHANNELS], rfx_error *error)
{
    const int64_t stop = RFX_MIN(voice->stop, sound->end), end = RFX_MIN(first + count, stop);
    for (int64_t now = RFX_MAX(first, voice->start); now < end;) {
        const int64_t played = voice->skip + now - voice->start;
        const int64_t place = voice->lap ? played % voice->lap : played;
        const int64_t sounding = voice->lap ? RFX_MIN(voice->lap, voice->length) : voice->length;
        if (place >= sounding) {
            now = voice->lap ? now + voice->lap - place : end;
            continue;
        }
        const int run = (int)RFX_MIN(sounding - place, end - now);
        rfx_sample_pair samples[RFX_MOST_MIXED];
        const ssize_t size = run * (ssize_t)sizeof *samples;
        if (pread(fileno(sound->soundtrack->spool), samples, (size_t)size,
                  (voice->spooled_at + place) * (int64_t)sizeof *samples) != size)
            return refuse_spool(error);
        add_samples(voice, now, stop, samples, run, sums + (now - first));
        now += run;
    }
    return true;
}

bool rfx_mix(const rfx_sound *sound, int64_t at, int count, rfx_sample_pair *out, rfx_error *error)
{
    double sums[RFX_MOST_MIXED][RFX_CHANNELS];
    memset(sums, 0, (size_t)count * sizeof *sums);
    for (int done = 0, run; done < count; done += run) {
        int64_t now = sound->first + at + done;
        if (sound->pass)
            now = sound->end - sound->pass + (now - (sound->end - sound->pass)) % sound->pass;
        run = (int)RFX_MIN(count - done, sound->pass ? sound->end - now : count);
        RFX_EACH (voice, sound->soundtrack->voices.items, sound->soundtrack->voices.count)
            if (!add_voice(sound, voice, now, run, sums + done, error))
                return false;
    }
    for (int i = 0; i < count; i++)
        for (int c = 0; c < RFX_CHANNELS; c++)
            out[i].channels[c] = (int16_t)floor(RFX_CLAMP(sums[i][c], INT16_MIN, INT16_MAX) + 0.5);
    return true;
}
