#include "graph/delays.h"

#include "graph/layer.h"

/* A length that is no whole number of loops has all of its frames listed, so it is limited. */
enum { COARSEST_TICK_RATE = 1000, FINEST_TICK_RATE = 1000000, LONGEST_LISTED_SECONDS = 3600 };

static bool asks_for_even_frames(const rfx_time_options *options, const rfx_motion *motion)
{
    return rfx_rational_is_set(options->fps) || options->frames ||
           (options->loops && rfx_rational_or_zero(options->start).num &&
            rfx_rational_is_set(motion->running_time)) ||
           rfx_rational_double_or(options->duration,
                                  rfx_rational_double_or(motion->running_time, 0)) >
               LONGEST_LISTED_SECONDS;
}

/* 0 if a delay is too short for the format, or the ticks would be too fine. */
static rfx_int128 refine(rfx_int128 rate, const rfx_cycle *cycle, int fastest_rate)
{
    for (size_t i = 1; rate && i <= cycle->frame_count; i++) {
        const rfx_rational delay =
            rfx_rational_sub(cycle->frame_times[i], cycle->frame_times[i - 1]);
        rate *= rfx_rational_mul(delay, rfx_rational_int(rate)).den;
        if (rate > FINEST_TICK_RATE || rfx_rational_less(delay, rfx_rational_make(1, fastest_rate)))
            rate = 0;
    }
    return rate;
}

void rfx_delays_choose_tick_rate(rfx_motion *motion, const rfx_timing_params *params)
{
    const rfx_time_options *options = params->options;
    if (!params->loops || !rfx_rational_is_set(motion->video_end) || motion->has_open_pipe ||
        rfx_motion_plays_once(motion) || asks_for_even_frames(options, motion))
        return;
    rfx_int128 rate = COARSEST_TICK_RATE;
    RFX_EACH (cycle, motion->cycles, motion->cycle_count) {
        if (cycle->kind == RFX_ANIMATION_CYCLE && !(options->loops && cycle->layer->lead.num))
            rate = refine(rate, cycle, params->fastest_rate);
        else if (rfx_cycle_moves(cycle) || cycle->keyed_speed.count)
            return;
    }
    if (rate)
        motion->tick_rate = rfx_rational_int(rate);
}

/* How long the layer's frame still shows, from a time in the shot. */
static rfx_rational time_to_change(const rfx_cycle *cycle, rfx_rational time)
{
    const rfx_layer *layer = cycle->layer;
    const rfx_rational now = rfx_rational_mod(rfx_layer_play_time(cycle, time), layer->play_length);
    size_t shown = 0, next = cycle->frame_count;
    while (shown + 1 < next) {
        const size_t middle = (shown + next) / 2;
        *(rfx_rational_less(now, cycle->frame_times[middle]) ? &next : &shown) = middle;
    }
    return rfx_rational_div(rfx_rational_sub(cycle->frame_times[next], now),
                            rfx_rational_mul(cycle->speed, layer->play_length));
}

static int64_t ticks_to_change(const rfx_timing *timing, const rfx_motion *motion, int64_t tick)
{
    rfx_int128 fewest = INT64_MAX / 2;
    RFX_EACH (cycle, motion->cycles, motion->cycle_count) {
        if (cycle->kind != RFX_ANIMATION_CYCLE)
            continue;
        const rfx_rational ticks =
            rfx_rational_mul(time_to_change(cycle, rfx_timing_time_of(timing, tick)), timing->fps);
        fewest = RFX_MIN(fewest, RFX_CEIL_DIV(ticks.num, ticks.den));
    }
    return (int64_t)fewest;
}

/* Where two animations change close together, the second waits for the format's shortest delay. */
bool rfx_delays_merge_ticks(rfx_timing *timing, const rfx_motion *motion, int fastest_rate,
                            rfx_error *error)
{
    const int64_t listed = timing->frames % timing->period ? timing->frames : timing->period;
    const int64_t shortest = RFX_CEIL_DIV((int64_t)timing->fps.num, fastest_rate);
    RFX_LIST(rfx_rational) times = {0};
    bool going = true;
    for (int64_t tick = 0; going && (tick == 0 || tick + shortest <= listed);) {
        going = RFX_APPEND(times, rfx_rational_make(tick, timing->fps.num));
        const int64_t ticks = ticks_to_change(timing, motion, tick);
        tick += RFX_MAX(ticks, shortest);
    }
    const int64_t period = (int64_t)times.count;
    const rfx_rational seconds = rfx_rational_make(RFX_MAX(listed, shortest), timing->fps.num);
    going = going && RFX_APPEND(times, seconds);
    timing->times = times.items;
    timing->frames = timing->frames / listed * period;
    timing->period = period;
    timing->pass = timing->pass ? period : 0;
    timing->fps = rfx_rational_div(rfx_rational_int(period), seconds);
    return going || rfx_out_of_memory(error);
}
