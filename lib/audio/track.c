#include "audio/track.h"

#include "base/hash.h"

#include <string.h>

#define AT(field) .offset = offsetof(rfx_track_options, field)
#define PREFIX "audio-"

#define TIME(key, field, otherwise, text)                                               \
    {                                                                                   \
        RFX_TIME_PARAM(PREFIX key), .automatic = (otherwise), .help = (text), AT(field) \
    }

const rfx_param rfx_track_params[] = {
    {.name = "audio",
     .type = RFX_TYPE_PATH,
     .placeholder = "FILE",
     .help = "Sound for a video, in place of a film's own. May be repeated, to mix several",
     AT(input)},
    {.name = PREFIX "gain",
     .type = RFX_TYPE_GAIN,
     .placeholder = "GAIN",
     .min = 0,
     .max = 100,
     .initial = "1",
     .help = "How loud it is, such as 0.5 or -6dB",
     AT(gain)},
    {.name = PREFIX "loop",
     .type = RFX_TYPE_FLAG,
     .help = "Repeat it until the picture ends",
     AT(loop)},
    TIME("offset", offset, "0", "When it starts"),
    TIME("to", to, "with the picture", "When it stops"),
    TIME("skip", skip, "0", "How much of the file's start to skip"),
    TIME("fade-in", fade_in, "0", "How long the fade in lasts"),
    TIME("fade-out", fade_out, "0", "How long the fade out lasts"),
    {.name = PREFIX "track",
     .type = RFX_TYPE_TEXT,
     .placeholder = "TRACK",
     .automatic = "the file's default, unless it is silent",
     .help = "Which of the file's sound tracks: its number from 1, its title or its language",
     AT(track)},
    {0},
};

int rfx_track_compare_sources(const rfx_audio_track *a, const rfx_audio_track *b)
{
    const char *const tracks[] = {a->options.track, b->options.track};
    int order = strcmp(a->options.input, b->options.input);
    if (order == 0)
        order = tracks[0] && tracks[1] ? strcmp(tracks[0], tracks[1]) : !tracks[1] - !tracks[0];
    return order ? order : a->video.is_embedded - b->video.is_embedded;
}

/* A formula's result depends on its clock too. */
static uint64_t hash_placed_value(const rfx_value *value, uint64_t hash)
{
    hash = rfx_value_hash(value, hash);
    if (!rfx_value_is_formula(value))
        return hash;
    const struct rfx_value_formula *formula = &value->formula;
    const rfx_clock *clock = formula->clock;
    const double numbers[] = {formula->delay, formula->speed, formula->lead, formula->factor};
    const rfx_rational times[] = {clock->start, clock->duration, clock->film->time_base.fps,
                                  clock->film->time_base.bpm};
    return rfx_hash_bytes(rfx_hash_bytes(hash, numbers, sizeof numbers), times, sizeof times);
}

uint64_t rfx_track_hash(const rfx_audio_track *track, uint64_t seed)
{
    const rfx_track_options *options = &track->options;
    const rfx_video_sync *video = &track->video;
    const double numbers[] = {options->gain, options->loop, video->is_embedded, video->origin,
                              video->is_exact};
    const rfx_rational times[] = {options->offset,   options->to,   options->skip, options->fade_in,
                                  options->fade_out, video->length, video->period, track->speed};
    uint64_t hash =
        rfx_hash_text(rfx_hash_text(seed, options->input), options->track ? options->track : "");
    hash = rfx_hash_bytes(rfx_hash_bytes(hash, numbers, sizeof numbers), times, sizeof times);
    RFX_EACH_SETTING (setting, &track->settings)
        hash = hash_placed_value(&setting->value, hash);
    return hash;
}

const char *rfx_track_param_key(const rfx_param *param)
{
    return param == rfx_track_params ? "input" : param->name + strlen(PREFIX);
}

static rfx_rational speed_of(const rfx_audio_track *track)
{
    return rfx_rational_is_set(track->speed) ? track->speed : rfx_rational_int(1);
}

bool rfx_track_trim(rfx_audio_track *track, rfx_rational from, rfx_rational to)
{
    rfx_track_options *options = &track->options;
    const rfx_rational late = rfx_rational_sub(from, rfx_rational_or_zero(options->offset));
    if (late.num > 0) {
        options->offset = from;
        options->skip = rfx_rational_limit(rfx_rational_add(
            rfx_rational_or_zero(options->skip), rfx_rational_mul(late, speed_of(track))));
        options->fade_in = rfx_rational_int(0);
    }
    if (rfx_rational_is_set(to) &&
        (!rfx_rational_is_set(options->to) || rfx_rational_less(to, options->to))) {
        options->to = to;
        options->fade_out = rfx_rational_int(0);
    }
    return !rfx_rational_is_set(options->to) ||
           rfx_rational_less(rfx_rational_or_zero(options->offset), options->to);
}

static rfx_rational retimed(rfx_rational time, rfx_rational start, rfx_rational speed)
{
    return rfx_rational_is_set(time)
               ? rfx_rational_limit(rfx_rational_add(start, rfx_rational_div(time, speed)))
               : time;
}

bool rfx_track_retime(rfx_audio_track *track, rfx_rational start, rfx_rational speed,
                      rfx_arena *arena, rfx_error *error)
{
    rfx_track_options *options = &track->options;
    options->offset = retimed(rfx_rational_or_zero(options->offset), start, speed);
    options->to = retimed(options->to, start, speed);
    options->fade_in = retimed(options->fade_in, rfx_rational_int(0), speed);
    options->fade_out = retimed(options->fade_out, rfx_rational_int(0), speed);
    track->speed = rfx_rational_limit(rfx_rational_mul(speed_of(track), speed));

    const rfx_setting *gain = rfx_settings_find(&track->settings, PREFIX "gain");
    track->settings = (rfx_settings){0};
    if (!gain || gain->text)
        return true;
    if (!rfx_settings_append(&track->settings, *gain, arena, error))
        return false;
    rfx_value_retime(&track->settings.items->value, rfx_rational_to_double(start),
                     rfx_rational_to_double(speed));
    return true;
}

void rfx_track_amplify(rfx_audio_track *track, double gain)
{
    track->options.gain *= gain;
    RFX_EACH_SETTING (setting, &track->settings)
        rfx_value_scale(&setting->value, gain);
}
