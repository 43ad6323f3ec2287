#include "graph/playback.h"

#include <math.h>

/* A finer rate is rounded, which keeps the planner's arithmetic inside 128 bits. */
enum { FINEST_RATE = 1000000 };

#define NANOSECOND ((rfx_rational){1, RFX_MAX_DENOMINATOR})

/* How far into the source it is, from the end that it is moving away from. */
typedef struct position {
    rfx_rational seconds;
    bool is_from_end;
    bool is_outside; /* it does not repeat, and has passed an end */
} position;

const rfx_rational *rfx_even_frame_times(size_t count, rfx_rational fps, rfx_arena *arena,
                                         rfx_error *error)
{
    rfx_rational *times;
    if (!RFX_NEW(arena, times, count + 1, error))
        return NULL;
    for (size_t i = 0; i <= count; i++)
        times[i] = rfx_rational_div(rfx_rational_int(i), fps);
    return times;
}

/* A rate that starts at 0 goes the way of its next key. */
static bool starts_backwards(const rfx_value *rate, double from)
{
    double first = rfx_value_at(rate, from).values[0];
    if (first == 0 && rfx_value_is_formula(rate))
        return rfx_value_integral(rate, from + 1).values[0] <
               rfx_value_integral(rate, from).values[0];
    RFX_EACH (key, rate->keys, rate->count)
        first = first == 0 && key->seconds > from ? key->values[0] : first;
    return first < 0;
}

void rfx_playback_init_without_rate(rfx_playback *playback, const rfx_layer *layer)
{
    *playback = (rfx_playback){
        .play = layer->options->play,
        .from = rfx_rational_or_zero(layer->options->from),
        .skip = rfx_rational_or_zero(layer->options->skip),
        .speed = rfx_rational_int(1),
        .rate.constant.values = {1},
        .cycle = {.layer = layer, .speed = rfx_rational_int(0)},
    };
}

void rfx_playback_init(rfx_playback *playback, const rfx_layer *layer)
{
    const rfx_layer_options *options = layer->options;
    const rfx_settings *settings = &layer->spec->settings;
    const rfx_setting *given = rfx_settings_find(settings, "rate");
    rfx_playback_init_without_rate(playback, layer);
    playback->rate = rfx_settings_value(settings, rfx_param_find(rfx_layer_params, "rate"));
    playback->speed = (rfx_rational){0};
    playback->is_reversed =
        starts_backwards(&playback->rate, rfx_rational_to_double(playback->from));
    if (given && !given->text)
        return;
    const rfx_rational speed = {options->rate.num * (playback->is_reversed ? -1 : 1),
                                options->rate.den};
    playback->speed = speed.den <= FINEST_RATE
                          ? speed
                          : rfx_rational_from_double(rfx_rational_to_double(speed), FINEST_RATE);
}

static double signed_for(const rfx_playback *playback, double value)
{
    return playback->is_reversed ? -value : value;
}

static double integrate(const rfx_playback *playback, double seconds)
{
    const double from = rfx_rational_to_double(playback->from);
    return rfx_rational_to_double(playback->skip) +
           signed_for(playback, rfx_value_integral(&playback->rate, seconds).values[0] -
                                    rfx_value_integral(&playback->rate, from).values[0]);
}

/* Under an aligned transition, a looping animation runs before its shot's 0, as an effect does. */
static bool runs_early(const rfx_playback *playback, rfx_rational time)
{
    return time.num < 0 && playback->cycle.kind == RFX_ANIMATION_CYCLE && playback->cycle.laps;
}

rfx_rational rfx_playback_played(const rfx_playback *playback, rfx_rational time)
{
    if (!rfx_rational_less(playback->from, time) && !runs_early(playback, time))
        return playback->skip;
    /* It is rounded up, so that a time on a frame's start does not fall into the frame before. */
    if (!rfx_rational_is_set(playback->speed))
        return rfx_rational_from_double(integrate(playback, rfx_rational_to_double(time)) +
                                            rfx_rational_to_double(NANOSECOND),
                                        RFX_MAX_DENOMINATOR);
    if (playback->from.num)
        time = rfx_rational_sub(time, playback->from);
    if (playback->speed.num != playback->speed.den)
        time = rfx_rational_mul(rfx_rational_limit(time), playback->speed);
    return rfx_rational_limit(playback->skip.num ? rfx_rational_add(time, playback->skip) : time);
}

static double keyed_time_of(const rfx_playback *playback, double played)
{
    enum { STEPS = 256, HALVINGS = 48, LONGEST_SEARCH_SECONDS = 4096 };
    const bool is_formula = rfx_value_is_formula(&playback->rate);
    const double from = rfx_rational_to_double(playback->from),
                 end = fmax(rfx_value_end(&playback->rate), from);
    double early = from, late = from;
    for (int i = 1; !is_formula && i <= STEPS && integrate(playback, late) < played; i++) {
        early = late;
        late = from + (end - from) * i / STEPS;
    }
    /* A formula has no last key, so the search widens. */
    for (int seconds = 1; is_formula && integrate(playback, late) < played; seconds *= 2) {
        if (seconds > LONGEST_SEARCH_SECONDS)
            return INFINITY;
        early = late;
        late = from + seconds;
    }
    const double rest = played - integrate(playback, late),
                 last_rate = signed_for(playback, rfx_value_at(&playback->rate, end).values[0]);
    if (rest > 0)
        return last_rate > 0 ? end + rest / last_rate : INFINITY;
    for (int i = 0; i < HALVINGS; i++) {
        const double middle = (early + late) / 2;
        *(integrate(playback, middle) < played ? &early : &late) = middle;
    }
    return late;
}

rfx_rational rfx_playback_reaches(const rfx_playback *playback, rfx_rational played)
{
    if (playback->speed.num)
        return rfx_rational_limit(rfx_rational_add(
            playback->from, rfx_rational_limit(rfx_rational_div(
                                rfx_rational_sub(played, playback->skip), playback->speed))));
    const double time = rfx_playback_is_frozen(playback)
                            ? INFINITY
                            : keyed_time_of(playback, rfx_rational_to_double(played));
    return time <= RFX_MAX_SECONDS ? rfx_rational_from_double(time, FINEST_RATE)
                                   : (rfx_rational){0};
}

static bool repeats(const rfx_playback *playback)
{
    return playback->play == RFX_PLAY_LOOP || playback->play == RFX_PLAY_PING_PONG;
}

static rfx_rational end_frame_length(const rfx_playback_source *source, bool is_last)
{
    if (!source->frame_count)
        return rfx_rational_or_zero(source->frame_length);
    const rfx_rational *start = &source->frame_times[is_last ? source->frame_count - 1 : 0];
    return rfx_rational_sub(start[1], start[0]);
}

static void set_source(rfx_playback *playback, const rfx_playback_source *given)
{
    rfx_playback_source *source = &playback->source;
    *source = *given;
    if (source->frame_count)
        source->length = source->frame_times[source->frame_count];
    if (!rfx_rational_is_set(source->margin))
        source->margin = NANOSECOND;
    playback->period = source->length;
    playback->cycle.kind = source->kind;
    if (playback->play != RFX_PLAY_PING_PONG)
        return;
    playback->turn = end_frame_length(source, !playback->is_reversed);
    const rfx_rational back = rfx_rational_sub(rfx_rational_sub(source->length, playback->turn),
                                               end_frame_length(source, playback->is_reversed));
    if (back.num > 0)
        playback->period = rfx_rational_add(source->length, back);
}

bool rfx_playback_check_skip(const rfx_playback *playback, rfx_rational length, rfx_error *error)
{
    return !rfx_rational_is_set(length) || rfx_rational_less(playback->skip, length) ||
           rfx_fail(error, "%s: it lasts %g s, so skipping %g s leaves nothing",
                    playback->cycle.layer->name, rfx_rational_to_double(length),
                    rfx_rational_to_double(playback->skip));
}

rfx_motion *rfx_playback_plan(rfx_playback *playback, const rfx_playback_source *source,
                              rfx_node *node, const rfx_inherited *in, rfx_error *error)
{
    rfx_playback_init(playback, in->layer);
    set_source(playback, source);
    if (playback->play == RFX_PLAY_ONCE &&
        !rfx_playback_check_skip(playback, playback->source.length, error))
        return NULL;
    in->layer->playback = playback;
    in->layer->features[RFX_FEATURE_CLOCK] = in->layer->features[RFX_FEATURE_PLAY] = true;
    in->layer->features[RFX_FEATURE_RATE] = true;
    node->traits.opaque &= playback->play != RFX_PLAY_ONCE;
    rfx_motion *motion = rfx_node_add_motion(node, 0, in, error);
    if (!motion || rfx_playback_is_frozen(playback) || !rfx_rational_is_set(playback->period))
        return motion;

    motion->cycles = &playback->cycle;
    motion->cycle_count = 1;
    rfx_rational end = rfx_playback_reaches(playback, playback->period);
    if (playback->speed.num && repeats(playback)) {
        playback->cycle.speed = rfx_rational_div(playback->speed, playback->period);
        playback->cycle.laps = 1;
        if (end.num <= 0)
            end = rfx_rational_div(playback->period, playback->speed);
    }
    if (end.num > 0 && (playback->cycle.laps || source->kind == RFX_VIDEO_CYCLE))
        motion->video_end = end;
    if (end.num > 0 && !playback->cycle.laps)
        motion->play_end = end;
    return motion;
}

/* How many times faster the planner has made it, to close a loop. */
static rfx_rational retiming(const rfx_playback *playback, const rfx_motion *gathered)
{
    const rfx_rational own = playback->cycle.speed,
                       now = rfx_motion_find(gathered, &playback->cycle)->speed;
    return now.num == own.num && now.den == own.den ? rfx_rational_int(1)
                                                    : rfx_rational_div(now, own);
}

rfx_rational rfx_playback_speed(const rfx_playback *playback, const rfx_motion *gathered)
{
    return rfx_rational_mul(playback->speed, retiming(playback, gathered));
}

static bool is_outside(const rfx_playback *playback, rfx_rational played)
{
    return played.num < 0 || !rfx_rational_less(played, playback->source.length);
}

static position position_at(const rfx_playback *playback, const rfx_motion *gathered,
                            rfx_rational time)
{
    const rfx_rational length = playback->source.length, faster = retiming(playback, gathered);
    rfx_rational played = rfx_playback_played(playback, time);
    if (faster.num != faster.den)
        played = rfx_rational_mul(played, faster);
    if (!rfx_rational_is_set(length))
        return (position){.seconds = played};
    if (repeats(playback))
        played = rfx_rational_mod(played, playback->period);
    if (!is_outside(playback, played))
        return (position){played, .is_from_end = playback->is_reversed};
    if (!repeats(playback))
        return (position){rfx_rational_int(0), playback->is_reversed == (played.num < 0), true};
    return (position){rfx_rational_add(rfx_rational_sub(played, length), playback->turn),
                      .is_from_end = !playback->is_reversed};
}

static rfx_rational from_start(const rfx_playback *playback, position at)
{
    return at.is_from_end ? rfx_rational_sub(playback->source.length, at.seconds) : at.seconds;
}

rfx_rational rfx_playback_time(const rfx_playback *playback, const rfx_motion *gathered,
                               rfx_rational time)
{
    const position at = position_at(playback, gathered, time);
    if (!at.is_from_end)
        return at.seconds;
    const rfx_rational shown =
        rfx_rational_limit(rfx_rational_sub(from_start(playback, at), playback->source.margin));
    return shown.num > 0 ? shown : rfx_rational_int(0);
}

double rfx_playback_velocity(const rfx_playback *playback, const rfx_motion *gathered,
                             rfx_rational time)
{
    const position at = position_at(playback, gathered, time);
    const double speed =
        signed_for(playback, rfx_value_at(&playback->rate, rfx_rational_to_double(time)).values[0]);
    return at.is_outside ? 0 : at.is_from_end ? -speed : speed;
}

/* A time between two frames belongs to the one that is coming. */
static size_t frame_at(const rfx_playback *playback, position at)
{
    const rfx_rational *times = playback->source.frame_times, now = from_start(playback, at);
    size_t shown = 0, next = playback->source.frame_count;
    while (shown + 1 < next) {
        const size_t middle = (shown + next) / 2;
        const bool is_earlier = at.is_from_end ? !rfx_rational_less(times[middle], now)
                                               : rfx_rational_less(now, times[middle]);
        *(is_earlier ? &next : &shown) = middle;
    }
    return shown;
}

size_t rfx_playback_frame(const rfx_playback *playback, const rfx_motion *gathered,
                          rfx_rational time)
{
    return frame_at(playback, position_at(playback, gathered, time));
}

rfx_rational rfx_playback_time_to_change(const rfx_playback *playback, const rfx_motion *gathered,
                                         rfx_rational time)
{
    const position at = position_at(playback, gathered, time);
    if (at.is_outside)
        return (rfx_rational){0};
    const rfx_rational *start = &playback->source.frame_times[frame_at(playback, at)],
                       now = from_start(playback, at);
    return rfx_rational_div(at.is_from_end ? rfx_rational_sub(now, start[0])
                                           : rfx_rational_sub(start[1], now),
                            rfx_playback_speed(playback, gathered));
}

bool rfx_layer_is_played_out(const rfx_layer *layer, rfx_rational time)
{
    const rfx_playback *playback = layer->playback;
    return playback && playback->play == RFX_PLAY_ONCE &&
           is_outside(playback, rfx_playback_played(playback, time));
}
