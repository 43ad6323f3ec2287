#include "graph/delays.h"

#include "graph/playback.h"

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

static bool is_of_playback(const rfx_cycle *cycle)
{
    return cycle->kind == RFX_ANIMATION_CYCLE || cycle->kind == RFX_VIDEO_CYCLE;
}

static bool has_own_delays(const rfx_cycle *cycle)
{
    return is_of_playback(cycle) && cycle->layer->playback->source.frame_count &&
           cycle->layer->playback->speed.num;
}

/* 0 if a delay is too short for the format, or the ticks would be too fine. */
static rfx_int128 refine(rfx_int128 rate, const rfx_cycle *cycle, const rfx_motion *motion,
                         int fastest_rate)
{
    const rfx_playback *playback = cycle->layer->playback;
    const rfx_rational *times = playback->source.frame_times;
    for (size_t i = 0; rate && i < playback->source.frame_count; i++) {
        const rfx_rational delay = rfx_rational_div(rfx_rational_sub(times[i + 1], times[i]),
                                                    rfx_playback_speed(playback, motion));
        rate *= rfx_rational_mul(delay, rfx_rational_int(rate)).den;
        if (rate > FINEST_TICK_RATE || rfx_rational_less(delay, rfx_rational_make(1, fastest_rate)))
            rate = 0;
    }
    return rate;
}

/* At the usual rate, a GIF would drop some of a sprite's cells. */
static void slow_to(rfx_motion *motion, int fastest_rate)
{
    const rfx_rational share = rfx_rational_make(fastest_rate, RFX_USUAL_RATE),
                       end = motion->video_end;
    RFX_EACH (cycle, motion->cycles, motion->cycle_count) {
        if (!has_own_delays(cycle) || !cycle->laps ||
            !cycle->layer->playback->source.has_usual_rate)
            continue;
        const rfx_playback *playback = cycle->layer->playback;
        if (rfx_rational_sub(rfx_playback_reaches(playback, playback->period), end).num == 0)
            motion->video_end =
                rfx_playback_reaches(playback, rfx_rational_div(playback->period, share));
        cycle->speed = rfx_rational_mul(cycle->speed, share);
    }
}

void rfx_delays_choose_tick_rate(rfx_motion *motion, const rfx_timing_params *params)
{
    const rfx_time_options *options = params->options;
    if (params->fastest_rate && params->fastest_rate < RFX_USUAL_RATE &&
        !rfx_rational_is_set(options->fps))
        slow_to(motion, params->fastest_rate);
    if (!params->loops ||
        !(rfx_rational_is_set(motion->video_end) || rfx_rational_is_set(motion->play_end)) ||
        motion->has_open_pipe || rfx_motion_plays_once(motion) ||
        asks_for_even_frames(options, motion))
        return;
    rfx_int128 rate = COARSEST_TICK_RATE;
    RFX_EACH (cycle, motion->cycles, motion->cycle_count) {
        if (has_own_delays(cycle) && !(options->loops && cycle->layer->clock_offset.num))
            rate = refine(rate, cycle, motion, params->fastest_rate);
        else if (rfx_cycle_moves(cycle) || cycle->keyed_speed.count || is_of_playback(cycle))
            return;
    }
    if (rate)
        motion->tick_rate = rfx_rational_int(rate);
}

static int64_t ticks_to_change(const rfx_timing *timing, const rfx_motion *motion, int64_t tick)
{
    rfx_int128 fewest = INT64_MAX / 2;
    RFX_EACH (cycle, motion->cycles, motion->cycle_count) {
        const rfx_rational seconds =
            has_own_delays(cycle) ? rfx_playback_time_to_change(cycle->layer->playback, motion,
                                                                rfx_timing_time_of(timing, tick))
                                  : (rfx_rational){0};
        if (!rfx_rational_is_set(seconds))
            continue;
        const rfx_rational ticks = rfx_rational_mul(seconds, timing->fps);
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
    timing->loop_frames = timing->loop_frames ? period : 0;
    timing->fps = rfx_rational_div(rfx_rational_int(period), seconds);
    return going || rfx_out_of_memory(error);
}
