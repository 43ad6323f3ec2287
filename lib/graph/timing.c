#include "graph/timing.h"

#include "graph/default_length.h"
#include "graph/retiming.h"

enum { FASTEST_RATE = 1000 };

static rfx_rational choose_rate(const rfx_timing_plan *plan)
{
    const int fastest = plan->output->fastest_rate;
    const rfx_rational asked = plan->options->fps;
    const rfx_rational usual = rfx_rational_is_set(plan->motion->rate)
                                   ? plan->motion->rate
                                   : rfx_rational_int(RFX_USUAL_RATE);
    const int most = fastest ? fastest : FASTEST_RATE;
    if (rfx_rational_is_set(plan->motion->tick_rate))
        return plan->motion->tick_rate;
    if (!rfx_rational_is_set(asked))
        return rfx_rational_exceeds(usual, most) ? rfx_rational_int(most) : usual;
    if (!fastest || !rfx_rational_exceeds(asked, fastest))
        return asked;
    RFX_TIMING_NOTE(plan, "using %d frames/s, because browsers slow a faster one down", fastest);
    return rfx_rational_int(fastest);
}

static bool video_sets_length(const rfx_timing_plan *plan)
{
    return rfx_rational_is_set(plan->motion->video_end) && !plan->retimes_animations;
}

/* From the start to the end of a film whose shots have durations. */
static rfx_int128 frames_left(const rfx_timing_plan *plan)
{
    return rfx_frames_in(plan, rfx_rational_sub(plan->motion->running_time,
                                                rfx_rational_or_zero(plan->options->start)));
}

/* From the start to a source's end; or one whole play, if the start is past that. */
static rfx_int128 frames_until(const rfx_timing_plan *plan, rfx_rational end)
{
    const rfx_rational rest = rfx_rational_sub(end, rfx_rational_or_zero(plan->options->start));
    return rfx_frames_in(plan, rest.num > 0 ? rest : end);
}

static rfx_int128 default_frames(rfx_timing_plan *plan)
{
    const rfx_motion *motion = plan->motion;
    if (rfx_rational_is_set(motion->running_time))
        return frames_left(plan);
    rfx_int128 played =
        rfx_rational_is_set(motion->scene_length) ? rfx_frames_in(plan, motion->scene_length) : 0;
    if (video_sets_length(plan)) {
        const rfx_int128 video = frames_until(plan, motion->video_end);
        played = RFX_MAX(played, video);
    }
    const bool has_play_end = rfx_rational_is_set(motion->play_end);
    if (!played && (!has_play_end || rfx_loop_seconds(plan).num))
        played = rfx_loop_choose_default(plan);
    const rfx_int128 ended = has_play_end ? frames_until(plan, motion->play_end) : 0;
    played = RFX_MAX(played, ended);
    const rfx_int128 settled =
        rfx_frames_in(plan, rfx_rational_from_double(motion->last_key_time, RFX_MAX_DENOMINATOR));
    return RFX_MAX(played, settled);
}

static rfx_int128 choose_frames(rfx_timing_plan *plan)
{
    const rfx_time_options *options = plan->options;
    if (options->frames)
        return options->frames;
    if (rfx_rational_is_set(options->duration))
        return rfx_frames_in(plan, options->duration);
    if (options->loops && video_sets_length(plan) &&
        !rfx_rational_is_set(plan->motion->running_time))
        return rfx_frames_in(
            plan, rfx_rational_mul(plan->motion->video_end, rfx_rational_int(options->loops)));
    if (options->loops)
        return options->loops * (rfx_rational_is_set(plan->motion->running_time)
                                     ? rfx_frames_in(plan, plan->motion->running_time)
                                     : rfx_loop_choose_whole(plan));
    return plan->output->one_frame ? 1 : default_frames(plan);
}

static bool is_length_given(const rfx_timing_plan *plan)
{
    return plan->options->frames || rfx_rational_is_set(plan->options->duration) ||
           rfx_rational_is_set(plan->motion->running_time);
}

static rfx_rational choose_start(const rfx_timing_plan *plan)
{
    if (rfx_rational_is_set(plan->options->start))
        return plan->options->start;
    if (!plan->output->one_frame || !rfx_rational_is_set(plan->motion->best_moment) ||
        rfx_rational_is_set(plan->motion->running_time))
        return rfx_rational_int(0);
    RFX_TIMING_NOTE(plan, "this is the half-formed moment, at %g s; --start picks another",
                    rfx_rational_to_double(plan->motion->best_moment));
    return plan->motion->best_moment;
}

rfx_rational rfx_timing_time_at(const rfx_timing *timing, rfx_rational elapsed)
{
    const rfx_rational time = rfx_rational_add(timing->start, elapsed);
    return timing->loop_frames
               ? rfx_rational_mod(
                     time, rfx_rational_div(rfx_rational_int(timing->loop_frames), timing->fps))
               : time;
}

rfx_rational rfx_timing_time_of(const rfx_timing *timing, int64_t frame)
{
    return rfx_timing_time_at(timing,
                              rfx_frame_start(timing->times, timing->period, timing->fps, frame));
}

static bool check_options(const rfx_time_options *options, const rfx_motion *motion,
                          rfx_error *error)
{
    const bool is_timed = rfx_rational_is_set(motion->running_time);
    if ((options->frames != 0) + (options->loops != 0) + rfx_rational_is_set(options->duration) > 1)
        return rfx_fail(error, "--duration, --frames and --loops each set the length; give one");
    const char *cause = rfx_motion_what_does_not_loop(motion);
    if (cause && (options->seamless || (options->loops && !is_timed)))
        return rfx_fail(error, "%s does not loop, so --%s cannot apply", cause,
                        options->seamless ? "seamless" : "loops");
    return !is_timed ||
           rfx_rational_less(rfx_rational_or_zero(options->start), motion->running_time) ||
           (!motion->has_several_shots &&
            (options->frames || rfx_rational_is_set(options->duration))) ||
           rfx_fail(error, "--start: the film ends at %g s",
                    rfx_rational_to_double(motion->running_time));
}

bool rfx_timing_init(rfx_timing *timing, rfx_motion *motion, const rfx_timing_params *params,
                     rfx_error *error)
{
    const rfx_time_options *options = params->options;
    const char *name = params->name;
    if (!check_options(options, motion, error))
        return false;
    rfx_timing_plan plan = {.options = options, .output = params, .motion = motion};
    plan.retimes_animations = rfx_loop_includes_animations(&plan);
    plan.fps = choose_rate(&plan);

    const rfx_int128 frames = choose_frames(&plan);
    if (rfx_rational_exceeds(rfx_seconds_in(&plan, frames), RFX_MAX_SECONDS))
        return rfx_fail(error, "%s: the length is over the limit of %d s%s", name, RFX_MAX_SECONDS,
                        options->loops == 1 && rfx_motion_can_close(motion)
                            ? "; --seamless, in place of --loops, makes a short loop"
                            : "");
    if (motion->has_several_shots && !options->loops && frames > frames_left(&plan))
        return rfx_fail(error, "%s: the film ends at %g s, after %lld frames; --loops repeats it",
                        name, rfx_rational_to_double(motion->running_time),
                        (long long)frames_left(&plan));
    if (params->most_frames && frames > params->most_frames)
        return rfx_fail(error, "%s: the length is over this format's limit of %d frames", name,
                        params->most_frames);
    if (params->one_frame && frames > 1)
        return rfx_fail(error,
                        "%s: a PNG holds one frame, not %lld; write f%%04d.png or folder/ for a "
                        "PNG per frame",
                        name, (long long)frames);
    const rfx_int128 loop_frames = options->loops && rfx_rational_is_set(motion->running_time)
                                       ? rfx_frames_in(&plan, motion->running_time)
                                       : 0;
    const rfx_int128 one_play = loop_frames ? loop_frames : frames;
    if (options->seamless && !params->one_frame)
        rfx_loop_close(&plan, one_play);
    if (motion->has_noise)
        plan.noise_loop = rfx_loop_choose_for_noise(&plan, one_play);

    const rfx_int128 period = rfx_loop_period(&plan, frames);
    *timing = (rfx_timing){
        .fps = plan.fps,
        .start = choose_start(&plan),
        .frames = (int64_t)frames,
        .period = (int64_t)(loop_frames ? loop_frames : RFX_MIN(period, frames)),
        .loop_frames = (int64_t)loop_frames,
        .seamless = one_play % period == 0 && !rfx_motion_jumps(motion),
        .is_cut_mid_lap = is_length_given(&plan) && !video_sets_length(&plan) &&
                          rfx_loop_is_cut_mid_lap(&plan, one_play),
        .noise_loop = plan.noise_loop,
    };
    return true;
}
