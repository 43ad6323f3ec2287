/* Which stretch of the soundtrack each output holds, and what is measured in the whole of it. */
#include "render/render.h"

#include <math.h>

static int64_t sample_at(const rfx_clip *film, int64_t frame)
{
    const rfx_timing *timing = &film->timing;
    return rfx_seconds_to_samples(
               rfx_rational_limit(rfx_rational_add(film->origin, timing->start))) +
           rfx_seconds_to_samples(rfx_rational_div(rfx_rational_int(frame), timing->fps));
}

/* One shot is heard as it is in the whole film. */
static rfx_sound sound_of(const rfx_render *render, const rfx_clip *film)
{
    const int64_t first = sample_at(film, film->first);
    const rfx_timing *timing = &film->timing;
    const int64_t pass = rfx_seconds_to_samples(
        rfx_rational_div(rfx_rational_int(timing->loop_frames), timing->fps));
    const int64_t end = sample_at(film, timing->frames);
    const int64_t films_end = render->project.options.part.shot
                                  ? rfx_seconds_to_samples(render->project.sequence->running_time)
                                  : 0;
    return (rfx_sound){
        .soundtrack = &render->soundtrack,
        .first = first,
        .count = sample_at(film, film->first + film->frames) - first,
        .end = pass ? rfx_seconds_to_samples(film->origin) + pass : RFX_MAX(end, films_end),
        .loop_length = pass,
        .ceiling = rfx_rational_is_set(render->project.options.output.loudness)
                       ? RFX_CEILING_TRUE_PEAK
                       : RFX_CEILING_FULL_SCALE,
    };
}

/* A reference in a format that we do not write may hold sound too. */
bool rfx_target_takes_sound(const rfx_target *target)
{
    return target->plan.checked
               ? target->planned_as->open_muxer || target->planned_as == &rfx_null_format
               : target->output.format->open_muxer != NULL;
}

bool rfx_render_may_hold_sound(const rfx_render *render)
{
    bool may = render->project.options.output.check != NULL;
    RFX_EACH (target, render->targets, may ? 0 : render->target_count)
        may |= target->output.format->open_muxer != NULL;
    return may;
}

static rfx_tracks videos_of(const rfx_report *report)
{
    return (rfx_tracks){report->sounds.items, report->sounds.count};
}

/* A film with no duration may be previewed at any length, so the sound's own length counts. */
enum { MOST_UNTIMED_SAMPLES = 600 * RFX_SAMPLE_RATE };

bool rfx_render_measure_levels(rfx_render *render, rfx_sound_levels *levels, rfx_error *error)
{
    const rfx_project *project = &render->project;
    rfx_film_mix *mix = &render->whole_mix;
    *levels = (rfx_sound_levels){0};
    if (!rfx_film_mix_plan(mix, project, &render->graph, error))
        return false;
    const rfx_tracks own = {project->tracks, rfx_project_count_all_tracks(project)};
    if (own.count + mix->report.sounds.count == 0)
        return true;
    const int64_t most =
        rfx_rational_is_set(project->sequence->running_time) ? 0 : MOST_UNTIMED_SAMPLES;
    /* A lone shot may be played past its end. */
    int64_t played = 0;
    RFX_EACH (target, render->targets, render->target_count)
        played = RFX_MAX(played, sound_of(render, &target->film).end);
    const rfx_mix whole = {own,
                           videos_of(&mix->report),
                           {rfx_rational_int(0), mix->length},
                           &render->soundtrack,
                           &mix->monitor};
    return rfx_mix_measure_levels(&whole, most, played, &mix->graph, levels, error);
}

static void note_loudness(const rfx_render *render, double wanted, double reached, int64_t length)
{
    const rfx_monitor *monitor = &render->monitor;
    if (isinf(reached))
        rfx_monitor_note(monitor,
                         "loudness: the mix is silent, or under -70 LUFS, so it is left as it is");
    else if (fabs(reached - wanted) > 0.2)
        rfx_monitor_note(
            monitor, "loudness: the mix reaches %.1f LUFS, not %g, as %s", reached, wanted,
            reached < wanted ? "its peaks must stay under -1 dB" : "nothing under -70 LUFS counts");
    else if (length < RFX_LOUDNESS_WINDOW)
        rfx_monitor_note(
            monitor, "loudness: the mix lasts under 0.4 s, so it is measured as if it repeated");
}

/* Every output gets the gain of the whole film's mix. */
static bool set_loudness(rfx_render *render, rfx_error *error)
{
    const rfx_rational lufs = render->heard.loudness;
    const rfx_time_range range = render->heard.mix.range;
    rfx_loudness_gain found;
    if (!rfx_mix_find_gain(&render->heard.mix, RFX_OVERLOAD_LIMITED, lufs, &render->graph, &found,
                           error))
        return false;
    note_loudness(render, rfx_rational_to_double(lufs), found.lufs,
                  rfx_seconds_to_samples(rfx_rational_sub(range.to, range.from)));
    RFX_EACH (target, render->targets, render->target_count)
        target->sound.gain = found.gain;
    return true;
}

/* Gives the samples that the outputs play. It is empty if none holds sound. */
static rfx_sample_range assign_sound(rfx_render *render)
{
    int64_t first = INT64_MAX, end = 0;
    RFX_EACH (target, render->targets, render->target_count) {
        if (!rfx_target_takes_sound(target))
            continue;
        const rfx_sound sound = target->sound = sound_of(render, &target->film);
        target->output_sound = rfx_output_sound_init(&target->sound);
        target->clip.sound = &target->output_sound;
        target->plan.has_sound = !target->plan.checked;
        first = RFX_MIN(first, sound.loop_length ? sound.end - sound.loop_length : sound.first);
        end = RFX_MAX(end, sound.loop_length ? sound.end : sound.first + sound.count);
    }
    return (rfx_sample_range){RFX_MIN(first, end), end};
}

bool rfx_render_plan_sound(rfx_render *render, rfx_error *error)
{
    const rfx_project *project = &render->project;
    const rfx_output_options *options = &project->options.output;
    bool is_heard = false;
    RFX_EACH (target, render->targets, render->target_count)
        is_heard |= rfx_target_takes_sound(target);
    const bool has_loudness = is_heard && rfx_rational_is_set(options->loudness) &&
                              (project->track_count || !options->mute);
    rfx_film_mix *mix = &render->whole_mix;
    if (has_loudness && !rfx_film_mix_plan(mix, project, &render->graph, error))
        return false;
    const rfx_tracks own = {project->tracks, project->track_count};
    const rfx_tracks videos = options->mute || !is_heard
                                  ? (rfx_tracks){0}
                                  : videos_of(has_loudness ? &mix->report : &render->report);
    if (own.count + videos.count == 0) {
        if (has_loudness)
            rfx_monitor_note(&render->monitor, "loudness does nothing here: there is no sound");
        return true;
    }

    render->heard = (rfx_heard_sound){
        .mix = {own, videos, mix->loudness_range, &render->soundtrack, &mix->monitor},
        .played = assign_sound(render),
        .loudness = has_loudness ? options->loudness : (rfx_rational){0},
    };
    /* Formulas that follow it are a use too. */
    if (!is_heard && !own.items->place && !mix->graph.cache)
        rfx_monitor_note(&render->monitor,
                         "--audio: none of these outputs holds sound; a video does");
    return true;
}

bool rfx_render_decode_sound(rfx_render *render, rfx_error *error)
{
    const rfx_heard_sound *heard = &render->heard;
    return !heard->mix.soundtrack ||
           ((!rfx_rational_is_set(heard->loudness) || set_loudness(render, error)) &&
            rfx_soundtrack_add_all(&render->soundtrack, heard->mix.own, heard->mix.videos,
                                   heard->played, &render->monitor, error));
}
